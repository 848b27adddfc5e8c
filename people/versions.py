"""Writing versions of people: the row, its history, its lookups and its event, for one or for many."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _

from office.activity import batched_events, log_event
from office.bulk import save_versions
from office.models import Actor, Event
from office.refusals import Refusal
from office.registry.versions import Facts
from people.details import Details
from people.lookup import add_lookups, renew_lookups
from people.models import Person


@dataclass(frozen=True)
class Change:
    person: Person
    action: str
    # Ids and version numbers only: the activity log holds nobody's details.
    event_details: dict[str, Any] = field(default_factory=dict)
    needs_review: bool = False


def check_version(person: Person, base_version: int) -> None:
    if base_version != person.version:
        message = _("Someone changed this person in the meantime. Look at them again, then redo your change.")
        raise Refusal("stale_version", message, current_version=person.version)


def facts_of(source: Any) -> Facts:
    """Each text and each contact. Tags come and go too often to be watched."""
    texts = {
        (name, ""): text for name in ("name", "organisation", "notes") if (text := getattr(source, name))
    }
    return texts | {(name, each): [each] for name in ("emails", "phones") for each in getattr(source, name)}


def assign(person: Person, details: Details) -> Person:
    for name, value in details.as_dict().items():
        setattr(person, name, value)
    return person


def write_versions(changes: Sequence[Change], *, actor: Actor, note: str = "") -> None:
    """Call it inside `writing()`, with each person once."""
    for change in changes:
        change.person.next_version(actor=actor, note=note)
    new = [change.person for change in changes if change.person.version == 1]
    known = [change.person for change in changes if change.person.version > 1]
    save_versions([*known, *new])
    # The known first: one of them may give up an e-mail address that a newcomer takes.
    renew_lookups(known)
    add_lookups(new)
    with batched_events():
        for change in changes:
            person = change.person
            log_event(
                actor,
                change.action,
                Event.Kind.PERSON,
                person.id,
                note=note,
                at=person.updated_at,
                version=person.version,
                details=change.event_details,
                needs_review=change.needs_review,
            )
