"""What an agent may not take away unaided, and what it takes away in the owner's sight."""

import re
from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _

from office.models import Actor
from office.refusals import Refusal
from office.registry.versions import Facts
from office.removals import written_by_a_person
from office.tasks import task_held_by
from office.text import fold
from records.content import Content, leaves
from records.models import Data, Record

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


def require_not_emptied(actor: Actor, record: Record, data: Data) -> None:
    """Emptying a record would be a way round the yes that deleting it needs."""
    left = _count_values(data)
    if not actor.is_agent or left >= _count_values(record.data):
        return
    try:
        task_that_allows_deleting(actor, record)
    except Refusal:
        if 2 * left < _count_values(_as_last_given(record)):
            message = _(
                "This would remove most of the record, which you may not delete unaided. "
                "Change only what is wrong, set its status, or propose a record_delete."
            )
            raise Refusal("approval_required", message, proposal_kind="record_delete") from None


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


def _as_last_given(record: Record) -> Data:
    """By a person, else at its start. A merge makes a version too, which gives it nothing."""
    versions = record.history.values_list("data", flat=True)
    by_people = record.history.exclude(history_user__kind=Actor.Kind.AGENT).order_by("-version")
    for version, data in by_people.values_list("version", "data"):
        if data != versions.filter(version=version - 1).first():
            return dict(data)
    return dict(versions.order_by("version")[0])
