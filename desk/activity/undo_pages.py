"""What an undo would do, and what it did."""

from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.utils import timezone
from django.utils.http import urlencode
from django.utils.translation import gettext_lazy as _

from desk.activity.planning import plan_undo, refused_contacts
from desk.activity.undo import UNDO, all_done_by, one_change, outcome_of, start_undo
from dossier.public_contacts import add_public_contacts
from office.admin.pages import Page, Text
from office.jobs.models import Job
from office.jobs.pages import get_job
from office.jobs.slow_pages import SlowToGet
from office.models import Agent, Event
from office.refusals import Refusal
from office.registry.subjects import Left, Step, subjects

# Of each kind of thing that an undo would change.
MOST_SHOWN = 50


class SinceForm(forms.Form):
    since = forms.DateTimeField(
        label=_("Since when?"), widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")
    )

    def clean_since(self) -> datetime:
        since: datetime = self.cleaned_data["since"]
        try:
            return since.astimezone(UTC)
        except OverflowError:
            raise forms.ValidationError(self.fields["since"].error_messages["invalid"]) from None


class UndoPage(SlowToGet, Page):
    """Shows what undoing would do, and does it on POST."""

    template_name = "desk/activity/undo.html"
    parent = (_("Activity"), "admin:activity")
    spare_approved = False

    def events(self) -> QuerySet[Event]:
        raise NotImplementedError

    def also_left(self) -> list[Left]:
        return []

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        plan = plan_undo(self.events(), spare_approved=self.spare_approved)
        plan.left += self.also_left()
        by_kind: dict[str, list[Step]] = {}
        for step in plan.steps:
            by_kind.setdefault(step.subject.kind, []).append(step)
        lists = [(steps[:MOST_SHOWN], len(steps[MOST_SHOWN:])) for steps in by_kind.values()]
        has_ticks = any(left.is_optional for left in plan.left)
        kwargs["contacts"] = refused_contacts(plan.left)
        return super().get_context_data(plan=plan, lists=lists, has_ticks=has_ticks, **kwargs)

    def post(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        if "make_public" in request.POST:
            try:
                if ticked := request.POST.getlist("contact"):
                    add_public_contacts(actor=self.actor, contacts=ticked)
            except Refusal as refusal:
                messages.error(request, refusal.message)
            return redirect(self.preview_url())
        job = start_undo(
            actor=self.actor,
            events=self.events().values_list("id", flat=True),
            seen=request.POST.get("seen", ""),
            spare_approved=self.spare_approved,
            ticked=request.POST.getlist("also"),
            page=self.for_the_outcome(),
        )
        return redirect(job)

    def preview_url(self) -> str:
        return self.request.get_full_path()

    def for_the_outcome(self) -> dict[str, Any]:
        return {"url": self.preview_url(), "title": self.get_title()}


class UndoOne(UndoPage):
    title = _("Undo this change")

    def events(self) -> QuerySet[Event]:
        return one_change(get_object_or_404(Event, pk=self.kwargs["pk"]))


class UndoGroup(UndoPage):
    title = _("Undo these changes")

    def events(self) -> QuerySet[Event]:
        return Event.objects.filter(group=self.kwargs["group"])


class UndoAgent(UndoPage):
    spare_approved = True

    @cached_property
    def agent(self) -> Agent:
        return get_object_or_404(Agent, pk=self.kwargs["pk"])

    @cached_property
    def form(self) -> SinceForm:
        an_hour_ago = timezone.localtime(timezone.now() - timedelta(hours=1))
        shown = self.request.GET.get("since", f"{an_hour_ago:%Y-%m-%dT%H:%M}")
        return SinceForm({"since": self.request.POST.get("since", shown)})

    def post(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        if "show" in request.POST or not self.form.is_valid():
            return redirect(self.preview_url())
        return super().post(request, **kwargs)

    def preview_url(self) -> str:
        return f"{self.request.path}?{urlencode(self.form.data)}"

    def for_the_outcome(self) -> dict[str, Any]:
        return super().for_the_outcome() | {
            "agent": self.agent.pk,
            "since": self.form.cleaned_data["since"].isoformat(),
            "has_a_new_time": self.request.POST.get("shown_since") not in (None, self.form.data["since"]),
        }

    def get_title(self) -> Text:
        return _("Undo what %(name)s did") % {"name": self.agent.name}

    def events(self) -> QuerySet[Event]:
        return (
            all_done_by(self.agent, self.form.cleaned_data["since"])
            if self.form.is_valid()
            else Event.objects.none()
        )

    def also_left(self) -> list[Left]:
        return (
            _left_without_events(self.agent, self.form.cleaned_data["since"]) if self.form.is_valid() else []
        )


def _left_without_events(agent: Agent, since: datetime) -> list[Left]:
    return [left for kind in subjects().values() for left in kind.left_without_events(agent, since)]


class Undone(Page):
    template_name = "desk/activity/undone.html"
    parent = (_("Activity"), "admin:activity")

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        job = get_job(self.actor, kwargs["job"], kind=UNDO.name, status=Job.Status.DONE)
        outcome, preview = outcome_of(job), job.read_arguments()["page"]
        if outcome is None:
            if preview.get("has_a_new_time"):
                messages.warning(request, _("Nothing is undone yet. Check the list for this new time first."))
            else:
                messages.error(request, _("Something has changed meanwhile. Nothing was undone: look again."))
            return redirect(preview["url"])
        left: list[Any] = outcome.left
        if "agent" in preview:
            agent = Agent.objects.get(pk=preview["agent"])
            left += _left_without_events(agent, datetime.fromisoformat(preview["since"]))
        context = self.get_context_data(
            title=preview["title"], plan=outcome, contacts=outcome.contacts, preview_url=preview["url"]
        )
        return self.render_to_response(context)


urlpatterns = [
    path("activity/<int:pk>/undo/", UndoOne.as_view(), name="undo"),
    path("activity/group/<uuid:group>/undo/", UndoGroup.as_view(), name="undo_group"),
    path("activity/agent/<int:pk>/undo/", UndoAgent.as_view(), name="undo_agent"),
    path("activity/undone/<uuid:job>/", Undone.as_view(), name="undone"),
]
