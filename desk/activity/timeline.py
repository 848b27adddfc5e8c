"""Events in the owner's words: a name and a link where the log has an id, and what changed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.db.models import Count, Min, Q, QuerySet
from django.db.models.functions import Coalesce

from office.models import Event
from office.registry.subjects import Difference, subjects


@dataclass(frozen=True)
class Entry:
    event: Event
    icon: str
    noun: str
    label: str
    url: str = ""
    difference: Difference | None = None
    can_undo: bool = False
    # How many more events its group has.
    others: int = 0

    @property
    def can_undo_group(self) -> bool:
        return self.event.action != Event.Action.PURGED


def head_of_each_group(events: QuerySet[Event]) -> QuerySet[Event]:
    """Its first event, past the module and the people that were only made for its records."""
    groundwork = Q(kind__in=[Event.Kind.MODULE, Event.Kind.PERSON]) & ~Q(action=Event.Action.MERGED)
    groups = events.exclude(group=None).order_by().values("group")
    heads = groups.annotate(head=Coalesce(Min("id", filter=~groundwork), Min("id"))).values("head")
    return events.filter(Q(group=None) | Q(id__in=heads))


def entries_for(events: Sequence[Event], *, among: QuerySet[Event]) -> list[Entry]:
    groups = among.filter(group__in={event.group for event in events} - {None}).order_by()
    sizes = dict(groups.values_list("group").annotate(Count("id")))
    return [replace(entry_for(event), others=sizes.get(event.group, 1) - 1) for event in events]


def entry_for(event: Event) -> Entry:
    kind = subjects()[event.kind]
    noun = "" if event.action == Event.Action.PROPOSED else str(kind.noun)
    if (subject := kind.find(event.key)) is None:
        return Entry(event, kind.icon, noun, str(kind.gone_label or event.target))
    changed = subject.changed_by(event)
    can_undo = bool(changed) and subject.can_be_undone
    return Entry(event, kind.icon, noun, subject.label_in(event), subject.url, changed, can_undo)
