"""Events in the owner's words: a name and a link where the log has an id, and what changed."""

from dataclasses import dataclass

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


def entry_for(event: Event) -> Entry:
    kind = subjects()[event.kind]
    noun = "" if event.action == Event.Action.PROPOSED else str(kind.noun)
    if (subject := kind.find(event.key)) is None:
        return Entry(event, kind.icon, noun, str(kind.gone_label or event.target))
    changed = subject.changed_by(event)
    can_undo = bool(changed) and subject.can_be_undone
    return Entry(event, kind.icon, noun, subject.label_in(event), subject.url, changed, can_undo)
