"""A job's progress."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path

from office.admin.pages import Page
from office.jobs.models import Job
from office.jobs.running import KINDS

SECONDS_BETWEEN_LOOKS = 2


class JobPage(Page):
    template_name = "jobs/job.html"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        job = get_object_or_404(Job, id=kwargs["id"], kind__in=KINDS)
        kind = KINDS[job.kind]
        if job.status == Job.Status.DONE and job.arguments_file.exists():
            return redirect(kind.result_route, job.id)
        response = self.render_to_response(self.get_context_data(job=job, title=kind.title))
        if job.status == Job.Status.RUNNING:
            response["Refresh"] = str(SECONDS_BETWEEN_LOOKS)
        return response


urlpatterns = [path("jobs/<uuid:id>/", JobPage.as_view(), name="job")]
