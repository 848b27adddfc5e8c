"""What an agent may not take away unaided, and what it takes away in the owner's sight."""

import re
from collections.abc import Iterator, Mapping
from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _

from office.models import Actor
from office.refusals import Refusal
from office.registry.versions import Facts
from office.removals import written_by_a_person
from office.tasks import task_held_by
from office.text import fold
from records.content import Content, leaves
from records.models import Data, Record
from records.reading import ROWS_AT_A_TIME

# The first part of a fact's name.
FIELD, LINK = "field", "link"

# How words begin, in English and French. Protecting one too many only has an agent ask before it deletes.
_STEMS = (
    *("booking", "booked", "reserv", "prereserv", "appointment", "rendezvous", "rsvp", "waitlist"),
    *("waitinglist", "listedattente", "listeattente", "listesdattente", "signup", "enrol", "registration"),
    *("registrant", "inscri", "preinscri", "reinscri", "participa", "attend", "invite", "convive"),
    *("member", "membre", "adhere", "adhesion", "abonne", "subscri", "souscri", "cotisa", "licencie"),
    *("student", "etudiant", "stagiaire", "volunteer", "benevole", "patient", "newsletter", "mailinglist"),
)
# Words too short to be told by their start, and the ends of words that were run together.
_WORD = re.compile(
    r"(?:resa|rdv|abo|guest|guestlist|eleve|pupil|appt)s?"
    r"|.+(?:booking|reservation|appointment|registration|inscription|subscriber|participant|attendee)s?"
    r"|.+(?:members|membres|signups)"
)


def starts_protected(*names: str) -> bool:
    """Whether a new module seems to list who is coming, or who belongs."""
    for name in names:
        words = re.findall(r"[a-z]+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))
        tails = ("".join(words[start:]) for start in range(len(words)))
        if any(map(_WORD.fullmatch, words)) or any(tail.startswith(_STEMS) for tail in tails):
            return True
    return False


def task_that_allows_deleting(agent: Actor, record: Record) -> str:
    if record.written_by != Record.WrittenBy.AGENTS:
        message = _("A person wrote this record, so only the owner can delete it. Propose a record_delete.")
        raise Refusal("approval_required", message, proposal_kind="record_delete")
    if record.module.protected:
        message = _("This module is protected, so only the owner can delete here. Propose a record_delete.")
        raise Refusal("approval_required", message, proposal_kind="record_delete")
    department = record.module.department_id
    if task := task_held_by(agent, department):
        return str(task.id)
    message = _(
        "To delete a record you must hold a task of the department “%(department)s”. "
        "Claim one, or propose a record_delete."
    ) % {"department": department}
    raise Refusal("task_required", message, department=department, proposal_kind="record_delete")


def refused_emptyings(actor: Actor, changes: Mapping[int, tuple[Record, Data]]) -> dict[int, Refusal]:
    """Emptying a record would be a way round the yes that deleting it needs. For records of one module."""
    shrunk = {
        number: (record, left)
        for number, (record, data) in changes.items()
        if actor.is_agent and (left := _count_values(data)) < _count_values(record.data)
    }
    one_by_author = {record.written_by: record for record, _left in shrunk.values()}
    may_delete = {author: _may_delete(actor, record) for author, record in one_by_author.items()}
    given = _values_last_given(
        [record for record, _left in shrunk.values() if not may_delete[record.written_by]]
    )
    message = _(
        "This would remove most of the record, which you may not delete unaided. "
        "Change only what is wrong, set its status, or propose a record_delete."
    )
    return {
        number: Refusal("approval_required", message, proposal_kind="record_delete")
        for number, (record, left) in shrunk.items()
        if 2 * left < given.get(record.id, 0)
    }


def removes_what_a_person_wrote(actor: Actor, record: Record, content: Content) -> bool:
    if not actor.is_agent or record.written_by != Record.WrittenBy.PERSON:
        return False
    return bool(written_by_a_person(record, facts_of, facts_of(record).keys() - facts_of(content).keys()))


def facts_of(source: Any) -> Facts:
    """Each field that has a value, by its path, and the link to a person."""
    link = {(LINK, str(source.person_id)): True} if source.person_id else {}
    return dict(_fields(source.data, (FIELD,))) | link


def _fields(value: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    if isinstance(value, dict):
        for name, child in value.items():
            yield from _fields(child, (*path, name))
    elif _count_values(value):
        yield path, value


def _count_values(data: Any) -> int:
    return sum(value is not None and _is_visible(str(value)) for _name, value in leaves(data))


def _is_visible(text: str) -> bool:
    """A zero-width space leaves a field as blank as a space does."""
    return any(character.isprintable() and not character.isspace() for character in text)


def _may_delete(agent: Actor, record: Record) -> bool:
    try:
        task_that_allows_deleting(agent, record)
    except Refusal:
        return False
    return True


def _values_last_given(records: list[Record]) -> dict[UUID, int]:
    """By a person, else at its start. A merge makes a version too, which gives it nothing."""
    versions = Record.history.filter(id__in=[record.id for record in records]).order_by("id", "version")
    given: dict[UUID, int] = {}
    before = None
    for id, data, author in versions.values_list("id", "data", "history_user__kind").iterator(ROWS_AT_A_TIME):
        if id not in given or (author != Actor.Kind.AGENT and data != before):
            given[id] = _count_values(data)
        before = data
    return given
