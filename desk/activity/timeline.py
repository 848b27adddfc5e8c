"""Events in the owner's words: a name and a link where the log has an id, and what changed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.db.models import Count, QuerySet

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
