"""When two sets of details are one person.

They are if they share an e-mail address; or a phone, unless their names differ; or, where neither has any
contact details, a name and an organisation. Anything looser is only listed as a likely duplicate.

An address is listed for one person. Someone who shares it has it in their notes.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from uuid import UUID

from django.utils.translation import gettext as _

from office.refusals import Refusal
from office.text import fold
from people.details import Details
from people.lookup import name_key
from people.models import Handle, Person
from people.names import names_agree

# A switchboard's number says nothing about those who share it, and their pairs would be countless.
MOST_COMPARED = 30

Clue = tuple[str, str]


class Directory:
    """The live people whom some details could be, in memory, so that an import asks once for many rows."""

    def __init__(self) -> None:
        self.people: dict[UUID, Person] = {}
        self._holders: defaultdict[Clue, dict[UUID, Person]] = defaultdict(dict)
        self._loaded: set[Clue] = set()
        self._namesakes: defaultdict[str, dict[UUID, Person]] = defaultdict(dict)

    def load(self, wanted: Iterable[Details]) -> "Directory":
        values = defaultdict(set)
        for details in wanted:
            for kind, value in set(_clues(details)) - self._loaded:
                values[kind].add(value)
                self._loaded.add((kind, value))
        for kind in values:
            self._include_holders(kind, values[kind])
        return self

    def _include_holders(self, kind: str, values: Collection[str]) -> None:
        holders = Handle.objects.filter(kind=kind, value__in=values).values("person")
        self.include(Person.objects.filter(id__in=holders).order_by("id"))

    def include_ids(self, ids: Collection[UUID]) -> None:
        self.include(Person.objects.filter(id__in=ids))

    def include(self, people: Iterable[Person]) -> None:
        for person in people:
            if person.id not in self.people:
                self.note(person)

    def note(self, person: Person) -> None:
        """Takes in a person who is new, or whose details have changed."""
        self.people[person.id] = person
        for clue in _clues(person):
            self._holders[clue][person.id] = person
        self._namesakes[name_key(person.name)][person.id] = person

    def holders(self, kind: str, value: str) -> list[Person]:
        noted = self._holders.get((kind, value), {}).values()
        return [person for person in noted if not person.deleted and (kind, value) in _clues(person)]

    def sharers(self, details: Details) -> list[Person]:
        """Those with this name or phone whose notes hold the address, which is listed under another name."""
        holders = [person for email in details.emails for person in self.holders(Handle.Kind.EMAIL, email)]
        if not holders or any(names_agree(details.name, person.name) for person in holders):
            return []
        key = name_key(details.name)
        self._include_holders(Handle.Kind.NAME, [key])
        people = [person for person in self._namesakes[key].values() if not person.deleted]
        people += [person for phone in details.phones for person in self.holders(Handle.Kind.PHONE, phone)]
        return [person for person in people if notes_hold_an_address(person.notes, details.emails)]

    def named_sharer(self, details: Details) -> Person | None:
        """The second of a couple, who gives their own name and the address that is listed for the first."""
        return next((each for each in self.sharers(details) if names_agree(each.name, details.name)), None)

    def same_as(self, details: Details) -> Iterator[Person]:
        """Those who match by e-mail address come first."""
        for kind, value in _clues(details):
            yield from (person for person in self.holders(kind, value) if _agree(kind, details, person))

    def refuse_twin(self, details: Details, *, besides: UUID | None = None) -> None:
        for twin in self.same_as(details):
            if twin.id != besides:
                raise duplicate_of(twin)

    def refuse_new_twin(self, person: Person, details: Details) -> None:
        """Before `person` takes these details. Two who are twins already stay editable until they merge."""
        for twin in self.same_as(details):
            shares_an_address = not set(details.emails).isdisjoint(twin.emails)
            if twin.id != person.id and (shares_an_address or not self._are_twins(person, twin)):
                raise duplicate_of(twin)

    def _are_twins(self, person: Person, other: Person) -> bool:
        shared = set(_clues(person)) & set(_clues(other))
        is_listed = person.id in self.people and not self.people[person.id].deleted
        return is_listed and any(_agree(kind, Details.of(person), other) for kind, _value in shared)


def duplicate_of(twin: Person) -> Refusal:
    message = _("%(name)s is already on the list with these details. Change that person instead.")
    return Refusal(
        "duplicate_person", message % {"name": twin}, id=str(twin.id), current_version=twin.version
    )


def notes_hold_an_address(notes: str, emails: Iterable[str]) -> bool:
    return not set(emails).isdisjoint(notes.split())


def _clues(details: Details | Person) -> list[Clue]:
    contacts: list[Clue] = [(Handle.Kind.EMAIL, email) for email in details.emails]
    contacts += [(Handle.Kind.PHONE, phone) for phone in details.phones]
    return contacts or [(Handle.Kind.NAME, name_key(details.name))]


def _agree(kind: str, details: Details, person: Person) -> bool:
    if kind == Handle.Kind.NAME:
        return fold(details.organisation) == fold(person.organisation)
    return kind == Handle.Kind.EMAIL or names_agree(details.name, person.name)
