"""The owner creates tasks, sees who holds what until when, and frees them."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext_lazy as _

from office.admin.forms import department_choices
from office.admin.pages import Action, Crumb, FormPage, Page, Text
from office.models import Event, Task
from office.tasks import DETAILS_LIMIT, TITLE_LIMIT, Status, create_task, find_tasks, release_task, status_of


def with_status(tasks: Iterable[Task]) -> list[tuple[Task, Status, Event | None]]:
    """Each task, its status, and the last note that someone left on letting go of it."""
    tasks = list(tasks)
    noted = Event.objects.filter(kind=Event.Kind.TASK, key__in=[task.id for task in tasks]).exclude(note="")
    notes = {event.key: event for event in noted.select_related("actor").order_by("id")}
    return [(task, status_of(task), notes.get(str(task.id))) for task in tasks]


class TasksPage(Page):
    template_name = "office/tasks.html"
    title = _("Tasks")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        asked = self.request.GET.get("status", "")
        status = asked if asked in Status.values else ""
        tasks = find_tasks(department=self.request.GET.get("department", ""), status=status)
        page = self.paginate(tasks if status else tasks.filter(done_at=None))
        return super().get_context_data(
            page=page,
            tasks=with_status(page),
            statuses=Status.choices,
            departments=department_choices(),
            **kwargs,
        )


class TaskForm(forms.Form):
    title = forms.CharField(label=_("What is to be done?"), max_length=TITLE_LIMIT)
    department = forms.ChoiceField(label=_("Department"), choices=department_choices)
    details = forms.CharField(
        label=_("Details"),
        help_text=_("Say how an agent will know that the task is finished."),
        max_length=DETAILS_LIMIT,
        required=False,
        widget=forms.Textarea({"rows": 5}),
    )

    def clean_details(self) -> str:
        return str(self.cleaned_data["details"]).replace("\r\n", "\n")


class NewTaskPage(FormPage):
    title = _("New task")
    form_class = TaskForm
    submit_label = _("Create the task")

    def get_crumbs(self) -> list[Crumb]:
        return [(_("Tasks"), reverse("admin:tasks"))]

    def get_initial(self) -> dict[str, Any]:
        return {"department": self.request.GET.get("department")}

    def save(self, form: TaskForm) -> HttpResponse:
        create_task(actor=self.actor, **form.cleaned_data)
        messages.success(self.request, _("The task is created. An agent can now take it."))
        return redirect("admin:tasks")


class ReleaseTask(Action):
    def perform(self) -> Text:
        done = "done" in self.request.POST
        release_task(actor=self.actor, id=self.kwargs["id"], done=done)
        return _("The task is done.") if done else _("The task is open again, for any agent to take.")

    def next_url(self) -> str:
        came_from = self.request.POST.get("next", "")
        is_ours = came_from.startswith("/") and url_has_allowed_host_and_scheme(came_from, None)
        return came_from if is_ours else reverse("admin:tasks")
