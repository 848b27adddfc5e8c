"""The owner's putting back of people as they were. Together, so that two can swap an e-mail address."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from uuid import UUID

from django.utils.translation import gettext as _

from office.actors import require_owner
from office.models import Actor, Event
from office.refusals import Refusal
from office.transactions import writing
from people.details import Details, check_whole
from people.identity import Directory
from people.models import Person
from people.versions import Change, assign, check_version, write_versions


@dataclass(frozen=True)
class Restoration:
    id: UUID
    base_version: int
    # None where they were not on the list, and then the person into whom they had been merged.
    details: Details | None
    merged_into: UUID | None = None


def refusals(restorations: Sequence[Restoration]) -> Iterator[tuple[UUID, Refusal]]:
    """Who could not be on the list with these details, once all the others have theirs."""
    directory = Directory()
    for each in restorations:
        directory.note(assign(Person(id=each.id, deleted=not each.details), each.details or Details()))
    directory.load(each.details for each in restorations if each.details)
    for each in restorations:
        if each.details:
            try:
                check_whole(each.details)
                directory.refuse_twin(each.details, besides=each.id)
            except Refusal as refusal:
                yield each.id, refusal


def restore_people(*, actor: Actor, restorations: Sequence[Restoration], note: str) -> None:
    """All or none."""
    require_owner(actor)
    with writing():
        found = Person.objects.in_bulk([each.id for each in restorations])
        changes = []
        for each in restorations:
            if (person := found.get(each.id)) is None:
                raise Refusal("not_found", _("This person has no such version to bring back."))
            check_version(person, each.base_version)
            person.deleted, person.merged_into_id = each.details is None, each.merged_into
            if each.details:
                changes.append(Change(assign(person, each.details), Event.Action.RESTORED))
            else:
                changes.append(Change(person, Event.Action.DELETED))
        for _id, refusal in refusals(restorations):
            raise refusal
        write_versions(changes, actor=actor, note=note)
