"""Events in the owner's words: a name and a link where the log has an id, and what changed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from uuid import UUID

from django.db.models import Count, Min, Q, QuerySet
from django.db.models.functions import Coalesce

from office.models import Event
from office.registry.subjects import Difference, Subject, subjects

EVENTS_AT_A_TIME = 500


@dataclass(frozen=True)
class Entry:
    event: Event
    icon: str
    noun: str
    label: str
    url: str = ""
    difference: Difference | None = None
    can_undo: bool = False
    plain_name: str = ""
    # How many more events its group has.
    others: int = 0

    @property
    def can_undo_group(self) -> bool:
        return self.event.action != Event.Action.PURGED


def acts_in(events: QuerySet[Event]) -> Iterator[int]:
    """The id of one event for each act, newest first. It reads only as far back as it is asked to."""
    heads: dict[UUID, int] = {}
    older = events.order_by("-id").values_list("id", "group")
    rows = list(older[:EVENTS_AT_A_TIME])
    while rows:
        if met := {group for _id, group in rows if group and group not in heads}:
            heads |= _heads(events.filter(group__in=met))
        yield from (id for id, group in rows if group is None or heads.get(group) == id)
        is_last = len(rows) < EVENTS_AT_A_TIME
        rows = [] if is_last else list(older.filter(id__lt=rows[-1][0])[:EVENTS_AT_A_TIME])


def _heads(events: QuerySet[Event]) -> dict[UUID, int]:
    """Each group's first event, past the module and the people that were only made for its records."""
    groundwork = Q(kind__in=[Event.Kind.MODULE, Event.Kind.PERSON]) & ~Q(action=Event.Action.MERGED)
    head = Coalesce(Min("id", filter=~groundwork), Min("id"))
    return dict(events.order_by().values_list("group").annotate(head=head))


def entries_for(events: Sequence[Event], *, among: QuerySet[Event]) -> list[Entry]:
    groups = among.filter(group__in={event.group for event in events} - {None}).order_by()
    sizes = dict(groups.values_list("group").annotate(Count("id")))
    found = {
        subject.target: subject
        for kind in {event.kind for event in events}
        for subject in subjects()[kind].find_all({event.key for event in events if event.kind == kind})
    }
    return [
        replace(_entry(event, found.get((event.kind, event.key))), others=sizes.get(event.group, 1) - 1)
        for event in events
    ]


def _entry(event: Event, subject: Subject | None) -> Entry:
    kind = subjects()[event.kind]
    noun = "" if event.action == Event.Action.PROPOSED else str(kind.noun)
    if subject is None:
        return Entry(event, kind.icon, noun, str(kind.gone_label or event.target))
    changed = subject.changed_by(event)
    can_undo = bool(changed) and subject.can_be_undone
    label, plain_name = subject.label_in(event), subject.name_in(event)
    return Entry(event, kind.icon, noun, label, subject.url, changed, can_undo, plain_name)
