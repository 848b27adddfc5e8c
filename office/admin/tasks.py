"""The owner creates tasks, sees who holds what until when, and frees them."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext, pgettext_lazy

from office.admin.access import actor_of
from office.admin.forms import department_choices
from office.admin.lists import Dropdown, ServiceAdmin, column, ids_to_change, rendered
from office.admin.pages import Action, FormPage, Text
from office.models import Task
from office.screening import contact_warnings
from office.task_threads import threads_of
from office.tasks import DETAILS_LIMIT, TITLE_LIMIT, Status, create_task, find_tasks, release_task, status_of
from office.transactions import in_turns


def with_status(tasks: Iterable[Any]) -> list[Task]:
    """Gives each task its `status`, whether it `is_late`, and as `noted` the last note of its thread."""
    tasks = list(tasks)
    threads, today = threads_of(tasks), timezone.localdate()
    for task in tasks:
        task.status, task.noted = status_of(task), next(reversed(threads[task.id]), None)
        task.is_late = bool(task.due and task.due < today and not task.done_at)
    return tasks


class StatusFilter(Dropdown):
    parameter_name, label, title = "status", _("Status"), pgettext_lazy("tasks", "Unfinished")
    options = Status

    def queryset(self, request: HttpRequest, queryset: QuerySet[Task]) -> QuerySet[Task]:
        status = str(self.value())
        return (
            queryset & find_tasks(status=status) if status in Status.values else queryset.filter(done_at=None)
        )


class DepartmentFilter(Dropdown):
    parameter_name, label, title = "department", _("Department"), _("All departments")
    options = department_choices


class TaskAdmin(ServiceAdmin):
    title = _("Tasks")
    change_list_template = "office/tasks.html"
    ordering = ["-id"]
    search_fields, search_help_text = ["title", "details"], _("Title or details")
    list_filter = [StatusFilter, DepartmentFilter]
    list_select_related = ["held_by", "department"]
    list_display_links = None
    list_display = [
        column(_("Task"), "title", rendered("office/task.html", "task")),
        column(_("Department"), "department__name"),
        column(_("Date"), Coalesce("done_at", "created_at"), lambda task: task.done_at or task.created_at),
        column(pgettext_lazy("task", "Due"), "due", rendered("office/task_due.html", "task")),
        column("", show=rendered("office/task_buttons.html", "task")),
    ]
    actions = ["finish"]

    def prepare_rows(self, rows: list[Any]) -> None:
        with_status(rows)

    @admin.action(description=_("Finish the ticked tasks"))
    def finish(self, request: HttpRequest, selection: QuerySet[Task]) -> None:
        ids = ids_to_change(selection.filter(done_at=None))
        in_turns(release_task(actor=actor_of(request), id=id, done=True) for id in ids)
        outcome = ngettext("%(count)d task finished.", "%(count)d tasks finished.", len(ids))
        messages.success(request, outcome % {"count": len(ids)})


class ScheduleForm(forms.Form):
    due = forms.DateField(
        label=_("For which day?"), required=False, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d")
    )
    repeat = forms.ChoiceField(
        label=_("How often?"),
        help_text=_("A task that repeats is offered to agents from its day. Finishing it makes the next."),
        choices=[("", _("Once")), *Task.Repeat.choices],
        required=False,
    )


class TaskForm(ScheduleForm):
    field_order = ["title", "department", "details"]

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
    parent = TaskAdmin.title, "admin:tasks"

    def get_initial(self) -> dict[str, Any]:
        return {"department": self.request.GET.get("department")}

    def save(self, form: TaskForm) -> HttpResponse:
        task = create_task(actor=self.actor, **form.cleaned_data)
        if find_tasks(status=Status.OPEN).contains(task):
            message = _("The task is created. An agent can now take it.")
        else:
            message = _("The task is created. Agents will be offered it on its day.")
        return self.done(message, "admin:tasks", warnings=contact_warnings(task.title, task.details))


class ReleaseTask(Action):
    def perform(self) -> Text:
        done = "done" in self.request.POST
        release_task(actor=self.actor, id=self.kwargs["id"], done=done)
        return _("The task is done.") if done else _("The task is open again, for any agent to take.")

    def next_url(self) -> str:
        came_from = self.request.POST.get("next", "")
        is_ours = came_from.startswith("/") and url_has_allowed_host_and_scheme(came_from, None)
        return came_from if is_ours else reverse("admin:tasks")
