"""Every change to people, imports and merges aside."""

from dataclasses import replace as amended
from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _

from office.activity import checked_note
from office.actors import require_owner, require_scope
from office.company import current_company
from office.models import Actor, Event
from office.models.actors import Scope
from office.refusals import Refusal, invalid_argument
from office.removals import written_by_a_person
from office.screening import screen, screen_secrets
from office.transactions import writing
from people.details import Details, check_sizes, check_whole, tidied
from people.identity import Directory
from people.models import Person
from people.queries import get_person
from people.versions import Change, assign, check_version, facts_of, write_versions

# How the guard's log names the people list.
PLACE = "people"


def create_person(*, actor: Actor, **typed: Any) -> Person:
    """`typed` holds any of the fields of `Details`."""
    details = screened(actor, Details(**typed))
    with writing():
        person = Person()
        _write(person, details, actor=actor, action=Event.Action.CREATED)
    return person


def update_person(
    *, actor: Actor, id: str | UUID, base_version: int, replace: bool = False, **typed: Any
) -> Person:
    """Sets the texts given, and adds to the lists given or replaces them. What is left out stays."""
    given = screened(actor, Details(**typed))
    with writing():
        person = get_person(id)
        check_version(person, base_version)
        before = Details.of(person)
        lengthened = before.plus(given)
        values = {
            name: getattr(given if replace or isinstance(value, str) else lengthened, name)
            for name, value in typed.items()
        }
        if (after := amended(before, **values)) != before:
            _write(person, after, actor=actor, action=Event.Action.CHANGED)
    return person


def tag_people(*, actor: Actor, ids: list[UUID], tags: list[str]) -> int:
    """Tags them all, or none if one has no room left. Returns how many lacked a tag."""
    given = screened(actor, Details(tags=tags))
    if not given.tags:
        raise invalid_argument("tags", _("Type the tag to add."))
    with writing():
        changes = []
        for person in Person.objects.filter(pk__in=ids, deleted=False):
            after = Details.of(person).plus(given)
            if after.tags != person.tags:
                check_sizes(after)
                changes.append(Change(assign(person, after), Event.Action.CHANGED))
        write_versions(changes, actor=actor)
    return len(changes)


def restore_person(
    *, actor: Actor, id: str | UUID, version: int, base_version: int, note: str = ""
) -> Person:
    """Makes a new version that equals an old one. It brings back someone deleted or merged."""
    _check_owner_and_note(actor, note)
    with writing():
        person = get_person(id, or_deleted=True)
        check_version(person, base_version)
        old = person.history.filter(version=version, deleted=False).first()
        if old is None:
            raise Refusal("not_found", _("This person has no such version to bring back."))
        if person.deleted or Details.of(old) != Details.of(person):
            person.deleted, person.merged_into = False, None
            _write(person, Details.of(old), actor=actor, action=Event.Action.RESTORED, note=note)
    return person


def delete_person(*, actor: Actor, id: str | UUID, base_version: int, note: str = "") -> Person:
    """Takes someone off the list. Their history stays, which an erasure alone removes."""
    _check_owner_and_note(actor, note)
    with writing():
        person = get_person(id)
        check_version(person, base_version)
        person.deleted = True
        write_versions([Change(person, Event.Action.DELETED)], actor=actor, note=note)
    return person


def screened(actor: Actor, typed: Details) -> Details:
    require_scope(actor, Scope.PEOPLE)
    details = tidied(typed, region=current_company().region)
    check_sizes(details)
    # Addresses as they were typed: lower case would hide a key.
    screen_secrets(actor=actor, place=PLACE, parts=amended(details, emails=typed.emails).for_the_guard())
    return details


def _check_owner_and_note(actor: Actor, note: str) -> None:
    require_owner(actor)
    screen(actor=actor, place=PLACE, parts={"note": checked_note(note, required=False)})


def _write(person: Person, details: Details, *, actor: Actor, action: str, note: str = "") -> None:
    check_whole(details)
    Directory().load([details]).refuse_new_twin(person, details)
    removed = facts_of(person).keys() - facts_of(details).keys()
    needs_review = actor.is_agent and bool(written_by_a_person(person, facts_of, removed))
    write_versions(
        [Change(assign(person, details), action, needs_review=needs_review)], actor=actor, note=note
    )
