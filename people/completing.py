"""What a row from another address book does to the list: whom it is about, and what it adds to them.

Such a row may know less than the list does, so it never takes anything out.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from uuid import UUID

from django.utils.translation import gettext as _

from office.text import fold
from people.details import Details
from people.identity import MOST_COMPARED, Directory
from people.models import Handle, Person
from people.names import is_variant, names_agree
from people.noted import OTHER_NAME, SHARED_CONTACT, other_names, shared_contacts

Fact = tuple[str, str]


class Past:
    """All that people's earlier versions held, read once for many rows."""

    def __init__(self) -> None:
        self._facts: dict[UUID, set[Fact]] = {}

    def load(self, people: Iterable[Person]) -> None:
        ids = [person.id for person in people if person.version > 1 and person.id not in self._facts]
        for row in Person.history.filter(id__in=ids) if ids else []:
            self._facts.setdefault(row.id, set()).update(Details.of(row).facts())

    def taken_out(self, person: Person) -> set[Fact]:
        self.load([person])
        return self._facts.get(person.id, set()) - Details.of(person).facts()

    def was_named(self, person: Person, name: str) -> bool:
        return any(field == "name" and names_agree(name, old) for field, old in self.taken_out(person))

    def knows_as(self, person: Person, name: str) -> bool:
        return is_variant(person.name, name) or self.was_named(person, name)


def people_meant(details: Details, directory: Directory, past: Past) -> Iterator[Person]:
    """The likeliest first."""
    name = details.name
    holders = [person for email in details.emails for person in directory.holders(Handle.Kind.EMAIL, email)]
    sharers = directory.sharers(details)
    named = [person for person in holders + sharers if names_agree(person.name, name)]
    named += [person for person in holders + sharers if _is_noted_as(person, name)]
    # Of namesakes, the one whom this very row completed last time.
    yield from sorted(named, key=lambda person: not _has_every_contact(person, details))
    for person in holders + sharers:
        # “Dupont” may be Jean or Marie, but not both.
        variants = [other for other in other_names(person.notes) if is_variant(person.name, other)]
        if past.knows_as(person, name) and all(is_variant(name, other) for other in variants):
            yield person
    free = [email for email in details.emails if not directory.holders(Handle.Kind.EMAIL, email)]
    yield from directory.same_as(replace(details, emails=free))
    # Someone who was merged or renamed since the last import is not added again.
    for phone in details.phones:
        for person in directory.holders(Handle.Kind.PHONE, phone)[:MOST_COMPARED]:
            if _is_noted_as(person, name) or past.was_named(person, name):
                yield person


def _has_every_contact(person: Person, details: Details) -> bool:
    known = {*person.emails, *person.phones, *shared_contacts(person.notes)}
    return known.issuperset([*details.emails, *details.phones])


def _is_noted_as(person: Person, name: str) -> bool:
    return any(names_agree(name, other) for other in other_names(person.notes))


def contacts_of_others(details: Details, directory: Directory, person: Person) -> dict[str, Person]:
    """The addresses that someone else has, and the phones that make or made `person` someone's twin."""
    name, noted = person.name or details.name, shared_contacts(person.notes)
    taken = {
        email: other
        for email in details.emails
        for other in directory.holders(Handle.Kind.EMAIL, email)
        if other.id != person.id
    }
    return taken | {
        phone: other
        for phone in details.phones
        for other in directory.holders(Handle.Kind.PHONE, phone)
        if phone not in person.phones and (phone in noted or names_agree(name, other.name))
    }


def with_contacts_noted(person: Person, details: Details, contacts: Collection[str]) -> Details:
    """`details`, with these contacts moved to its notes, unless the person's notes have them."""
    noted = shared_contacts(person.notes)
    lines = [_(SHARED_CONTACT) % {"contact": contact} for contact in contacts if contact not in noted]
    rest = without(details, {(field, contact) for field in ("emails", "phones") for contact in contacts})
    return rest.plus(Details(notes="\n".join(lines)))


def with_names_noted(kept: Details, other: Details) -> Details:
    """`other`, with the name and the organisation that have no room in `kept` added to its notes."""
    lines = []
    if not any(names_agree(name, other.name) for name in [kept.name, *other_names(kept.notes)]):
        lines.append(_(OTHER_NAME) % {"name": other.name})
    if kept.organisation and other.organisation and fold(kept.organisation) != fold(other.organisation):
        lines.append(_("Other organisation: %(name)s") % {"name": other.organisation})
    return other.plus(Details(notes="\n".join(lines))) if lines else other


def without(details: Details, facts: set[Fact]) -> Details:
    def kept(field: str, values: list[str]) -> list[str]:
        return [value for value in values if (field, value) not in facts]

    return Details(
        name="".join(kept("name", [details.name])),
        emails=kept("emails", details.emails),
        phones=kept("phones", details.phones),
        organisation="".join(kept("organisation", [details.organisation])),
        tags=kept("tags", details.tags),
        notes="\n".join(kept("notes", details.notes.split("\n"))).strip(),
    )
