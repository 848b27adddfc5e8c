"""A task's page: its thread, which the owner and its department's staff write in, and the owner's answer."""

from functools import cached_property
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from office.activity import NOTE_LIMIT
from office.admin.pages import Crumb, FormPage, Text
from office.admin.tasks import ScheduleForm, with_status
from office.models import Event, Task
from office.questions import answer_question
from office.screening import contact_warnings
from office.task_threads import thread_of
from office.tasks import get_task, note_task, reschedule_task


class Lines(forms.CharField):
    """A browser counts a line break as one character, and sends two."""

    def to_python(self, value: Any) -> str:
        return str(super().to_python(value)).replace("\r\n", "\n")


class NoteForm(forms.Form):
    note = Lines(
        label=_("Add a note"),
        help_text=_("The agent that takes the task will read it."),
        max_length=NOTE_LIMIT,
        widget=forms.Textarea({"rows": 3}),
    )


class AnswerForm(forms.Form):
    answer = Lines(label=_("Your answer"), max_length=NOTE_LIMIT)
    seen = forms.IntegerField(widget=forms.HiddenInput)


class AboutATask(FormPage):
    @cached_property
    def task(self) -> Task:
        [task] = with_status([get_task(self.actor, self.kwargs["id"])])
        return task

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        # Here, so that a task out of reach is a 403 or a 404 rather than an error in the form.
        self.title = self.task.title
        return super().dispatch(request, *args, **kwargs)

    def get_crumbs(self) -> list[Crumb]:
        return [(_("Tasks"), reverse("admin:tasks"))] if self.actor.is_owner else []


class TaskPage(AboutATask):
    template_name = "office/task_page.html"
    form_class: type[forms.Form] = NoteForm
    staff_allowed = True

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        thread = thread_of(self.task)
        can_answer = self.actor.is_owner and self.task.waiting_since
        return super().get_context_data(
            task=self.task,
            thread=thread,
            question=thread.last(Event.Action.ASKED) if can_answer else None,
            following=Task.objects.filter(follows=self.task).first(),
            **kwargs,
        )

    def save(self, form: forms.Form) -> HttpResponse:
        note = form.cleaned_data["note"]
        note_task(actor=self.actor, id=self.task.id, note=note)
        return self.done(_("Your note is added."), self.task, warnings=contact_warnings(note))


class AnswerPage(TaskPage):
    """Takes an answer from the home page or the task's, and shows a refused one on the task's, as typed."""

    form_class = AnswerForm
    staff_allowed = False

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect(self.task)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        refused = kwargs.pop("form")
        typed = refused.data.get("answer", "")
        # With no question left to answer, the words can still be sent as a note.
        note = NoteForm(initial={} if self.task.waiting_since else {"note": typed})
        return super().get_context_data(form=note, refused=refused, typed=typed, **kwargs)

    def save(self, form: forms.Form) -> HttpResponse:
        answer_question(actor=self.actor, id=self.task.id, **form.cleaned_data)
        message = _("Your answer is saved. The agent will find it in its next briefing.")
        page = "admin:index" if "from_home" in self.request.POST else self.task
        return self.done(message, page, warnings=contact_warnings(form["answer"].data))


class SchedulePage(AboutATask):
    form_class = ScheduleForm

    def get_title(self) -> Text:
        return _("Day and repetition")

    def get_crumbs(self) -> list[Crumb]:
        return [*super().get_crumbs(), (self.task.title, self.task.get_absolute_url())]

    def get_initial(self) -> dict[str, Any]:
        return {"due": self.task.due, "repeat": self.task.repeat}

    def save(self, form: ScheduleForm) -> HttpResponse:
        reschedule_task(actor=self.actor, id=self.task.id, **form.cleaned_data)
        return self.done(_("The task is saved."), self.task)
