from datetime import UTC, datetime, time, timedelta
from functools import cached_property
from itertools import islice
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse
from django.utils import timezone
from django.utils.http import urlencode
from django.utils.translation import gettext_lazy as _

from desk.activity import removals
from desk.activity.planning import plan_undo
from desk.activity.timeline import acts_in, entries_for
from desk.activity.undo import all_done_by, one_change, undo
from dossier.public_contacts import add_public_contacts
from office.activity import events_for
from office.admin.pages import Crumb, Page, Text
from office.models import Actor, Agent, Department, Event
from office.paging import parse_id
from office.refusals import Refusal
from office.registry.subjects import Left, Step, subjects
from office.screening import GuardRefusal

# Of each kind of thing that an undo would change.
MOST_SHOWN = 50
ENTRIES_A_PAGE = 25
MOST_PAGES = 100_000


class Filters(forms.Form):
    actor = forms.ModelChoiceField(
        Actor.objects.order_by("kind", "name"), label=_("Who"), empty_label=_("Everyone"), required=False
    )
    department = forms.ModelChoiceField(
        Department.objects.all(), label=_("Department"), empty_label=_("All departments"), required=False
    )
    day = forms.DateField(label=_("Day"), required=False, widget=forms.DateInput({"type": "date"}))

    def clean_day(self) -> tuple[datetime, ...] | None:
        """Its first and last moments, which the index on `at` can look up, as it can't a date."""
        if (day := self.cleaned_data["day"]) is None:
            return None
        zone = timezone.get_current_timezone()
        # Where the clocks go back at midnight, a day's last hour comes twice.
        ends = (time.min, time.max.replace(fold=1))
        try:
            return tuple(datetime.combine(day, end, zone).astimezone(UTC) for end in ends)
        except OverflowError:
            raise forms.ValidationError(self.fields["day"].error_messages["invalid"]) from None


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


class Timeline(Page):
    """Each act as one entry, or the events of one `group`."""

    template_name = "desk/activity/timeline.html"
    title = _("Activity")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        filters = Filters(self.request.GET)
        filters.is_valid()
        actor, department, day = map(filters.cleaned_data.get, ("actor", "department", "day"))
        conditions = {"actor": actor, "department": department and department.id, "at__range": day}
        events = events_for(self.actor).filter(**{name: value for name, value in conditions.items() if value})
        if not actor:
            events = events.exclude(actor__kind=Actor.Kind.SYSTEM)
        if not department:
            # A move is two events, of which a department may see only one.
            events = events.exclude(kind=Event.Kind.FILE, action=Event.Action.MOVED, details__has_key="to")
        group = kwargs.get("group")
        ids = events.filter(group=group).values_list("id", flat=True) if group else self._acts_so_far(events)
        page = self.paginate(ids, ENTRIES_A_PAGE)
        shown = list(events_for(self.actor).filter(id__in=list(page)))
        entries = entries_for(shown, among=Event.objects.none() if group else events)
        kwargs["is_uncounted"] = not group
        kwargs["can_undo_group"] = all(entry.can_undo_group for entry in entries)
        return super().get_context_data(filters=filters, who=actor, page=page, entries=entries, **kwargs)

    def _acts_so_far(self, events: QuerySet[Event]) -> list[int]:
        """Up to the first of the next page. To count them all would read the whole log."""
        number = min(parse_id(self.request.GET.get("page", "")) or 1, MOST_PAGES)
        return list(islice(acts_in(events), number * ENTRIES_A_PAGE + 1))


class UndoPage(Page):
    """Shows what undoing would do, and does it on POST."""

    template_name = "desk/activity/undo.html"
    spare_approved = False

    def events(self) -> QuerySet[Event]:
        raise NotImplementedError

    def also_left(self) -> list[Left]:
        return []

    def get_crumbs(self) -> list[Crumb]:
        return [(_("Activity"), reverse("admin:activity"))]

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        plan = plan_undo(self.events(), spare_approved=self.spare_approved)
        plan.left += self.also_left()
        by_kind: dict[str, list[Step]] = {}
        for step in plan.steps:
            by_kind.setdefault(step.subject.kind, []).append(step)
        lists = [(steps[:MOST_SHOWN], len(steps[MOST_SHOWN:])) for steps in by_kind.values()]
        has_ticks = any(left.is_optional for left in plan.left)
        kwargs["contacts"] = _refused_contacts(plan.left)
        return super().get_context_data(plan=plan, lists=lists, has_ticks=has_ticks, **kwargs)

    def post(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        try:
            if "make_public" in request.POST:
                if ticked := request.POST.getlist("contact"):
                    add_public_contacts(actor=self.actor, contacts=ticked)
                return self.preview()
            outcome = undo(
                actor=self.actor,
                events=self.events(),
                seen=request.POST.get("seen", ""),
                spare_approved=self.spare_approved,
                ticked=set(request.POST.getlist("also")),
            )
        except Refusal as refusal:
            return self.refused(refusal)
        outcome.left += self.also_left()
        self.template_name = "desk/activity/undone.html"
        contacts = _refused_contacts(outcome.left)
        return self.render_to_response(Page.get_context_data(self, plan=outcome, contacts=contacts))

    def refused(self, refusal: Refusal) -> HttpResponse:
        messages.error(self.request, refusal.message)
        return self.preview()

    def preview(self) -> HttpResponse:
        return redirect(self.request.get_full_path())


def _refused_contacts(left: list[Left]) -> list[str]:
    """An old text may give the company's former phone number, which the guard takes for a customer's."""
    refusals = [each.refusal for each in left if isinstance(each.refusal, GuardRefusal)]
    return sorted({found.value for each in refusals for _part, found in each.found if not found.is_secret})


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
            return self.preview()
        return super().post(request, **kwargs)

    def refused(self, refusal: Refusal) -> HttpResponse:
        if self.request.POST.get("shown_since") in (None, self.form.data["since"]):
            messages.error(self.request, refusal.message)
        else:
            messages.warning(
                self.request, _("Nothing is undone yet. Check the list for this new time first.")
            )
        return self.preview()

    def preview(self) -> HttpResponse:
        return redirect(f"{self.request.path}?{urlencode(self.form.data)}")

    def get_title(self) -> Text:
        return _("Undo what %(name)s did") % {"name": self.agent.name}

    def events(self) -> QuerySet[Event]:
        return (
            all_done_by(self.agent, self.form.cleaned_data["since"])
            if self.form.is_valid()
            else Event.objects.none()
        )

    def also_left(self) -> list[Left]:
        if not self.form.is_valid():
            return []
        since = self.form.cleaned_data["since"]
        return [left for kind in subjects().values() for left in kind.left_without_events(self.agent, since)]


urlpatterns = [
    path("activity/", Timeline.as_view(), name="activity"),
    path("activity/<int:pk>/undo/", UndoOne.as_view(), name="undo"),
    path("activity/group/<uuid:group>/", Timeline.as_view(), name="activity_group"),
    path("activity/group/<uuid:group>/undo/", UndoGroup.as_view(), name="undo_group"),
    path("activity/agent/<int:pk>/undo/", UndoAgent.as_view(), name="undo_agent"),
    *removals.urlpatterns,
]
