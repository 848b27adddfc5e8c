from datetime import UTC, datetime, time
from itertools import islice
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.urls import path
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from desk.activity import removals
from desk.activity.timeline import acts_in, entries_for
from office.activity import events_for
from office.admin.pages import Page
from office.models import Actor, Department, Event
from office.paging import parse_id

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


urlpatterns = [
    path("activity/", Timeline.as_view(), name="activity"),
    path("activity/group/<uuid:group>/", Timeline.as_view(), name="activity_group"),
    *removals.urlpatterns,
]
