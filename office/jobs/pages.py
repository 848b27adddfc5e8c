"""A job's progress, and how it ended."""

from contextlib import suppress
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path

from office.admin.pages import Page
from office.jobs.models import Job
from office.jobs.running import KINDS, take_up
from office.models import Actor
from office.refusals import Refusal

SECONDS_BETWEEN_LOOKS = 2


def get_job(actor: Actor, id: UUID, **conditions: Any) -> Job:
    """Staff see only the jobs that they started."""
    jobs = Job.objects.all() if actor.is_owner else Job.objects.filter(actor=actor)
    return get_object_or_404(jobs, id=id, kind__in=KINDS, **conditions)


class JobPage(Page):
    template_name = "jobs/job.html"
    staff_allowed = True

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        job = get_job(self.actor, kwargs["id"])
        kind = KINDS[job.kind]
        take_up(job)
        if job.status != Job.Status.RUNNING:
            with suppress(OSError):
                job.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                job.seen_file.touch()
        if job.status == Job.Status.DONE and job.result_file.exists():
            return redirect(kind.result_route, job.id)
        done, total = job.read_progress()
        context = self.get_context_data(job=job, kind=kind, title=kind.title, done=done, total=total)
        if job.status == Job.Status.STOPPED:
            with suppress(Refusal):
                context["reason"] = job.read_result()
        response = self.render_to_response(context)
        if job.status == Job.Status.RUNNING:
            response["Refresh"] = str(SECONDS_BETWEEN_LOOKS)
        return response


urlpatterns = [path("jobs/<uuid:id>/", JobPage.as_view(), name="job")]
