"""Finds the people whom an agent names by their details. Someone known is linked to, and never changed."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from uuid import UUID

from django.utils.translation import gettext as _

from office.models import Actor, Event
from office.refusals import Refusal, invalid_argument
from people.details import Details, check_whole
from people.identity import Directory
from people.lookup import name_key
from people.models import Person
from people.services import screened
from people.versions import Change, assign, write_versions

_KEYS = ("name", "email", "phone")


@dataclass(frozen=True)
class Sought:
    details: Details
    # An address alone only finds someone, so that a slip in it adds nobody.
    may_create: bool


def sought_person(actor: Actor, given: object) -> Sought | None:
    """From an e-mail address, or `{name?, email?, phone?}`. None for anything else, such as an id."""
    if isinstance(given, str) and "@" in given:
        return Sought(screened(actor, Details(emails=[given])), may_create=False)
    if not isinstance(given, Mapping):
        return None
    if given.keys() - _KEYS or not all(isinstance(value, str | None) for value in given.values()):
        raise invalid_argument("person", _("A person’s details are name, email and phone, each a text."))
    name, email, phone = (given.get(key) or "" for key in _KEYS)
    details = screened(actor, Details(name=name, emails=[email], phones=[phone]))
    check_whole(details)
    return Sought(details, may_create=True)


class Matcher:
    """Use it inside `writing()`. A newcomer has an id at once, but is stored only when it is asked for."""

    def __init__(self, sought: Iterable[Sought]) -> None:
        self._directory = Directory().load(each.details for each in sought)
        self._by_name = {name_key(person.name): person for person in self._directory.people.values()}
        self._newcomers: dict[UUID, Details] = {}

    def id_of(self, sought: Sought) -> UUID:
        details = sought.details
        if sharer := self._directory.named_sharer(details):
            return sharer.id
        found = {person.id: person for person in self._directory.same_as(details)}
        first = next(iter(found.values()), None)
        if first and (len(found) == 1 or set(details.emails) & set(first.emails)):
            return first.id
        if doubtful := first or self._namesake(details):
            message = _(
                "These details may be those of %(name)s, but are not enough to tell. Send the person’s id "
                "or e-mail address, or add someone new with save_person."
            )
            known = {"id": str(doubtful.id), "current_version": doubtful.version} if doubtful.version else {}
            raise Refusal("duplicate_person", message % {"name": doubtful}, **known)
        if not sought.may_create:
            message = _("Nobody on the people list has this address. To add them, send {name, email}.")
            raise Refusal("not_found", message, fields={"person": [message]})
        newcomer = assign(Person(), details)
        self._directory.note(newcomer)
        self._by_name[name_key(newcomer.name)] = newcomer
        self._newcomers[newcomer.id] = details
        return newcomer.id

    def store_newcomers(self, actor: Actor, ids: Collection[UUID | None], note: str) -> None:
        """Those among `ids`. It asks which are stored, since a savepoint may have taken some back."""
        if wanted := [id for id in self._newcomers if id in ids]:
            stored = set(Person.objects.filter(id__in=wanted).values_list("id", flat=True))
            people = [assign(Person(id=id), self._newcomers[id]) for id in wanted if id not in stored]
            write_versions(
                [Change(person, Event.Action.CREATED) for person in people], actor=actor, note=note
            )

    def _namesake(self, details: Details) -> Person | None:
        """A name alone matches nobody who has contact details, and would add their twin."""
        return None if details.emails or details.phones else self._by_name.get(name_key(details.name))
