"""The listing and handles of a person: what search and the duplicate check read."""

import re
from collections.abc import Sequence

from office.text import fold
from people.models import Handle, Listing, Person

_WORD = re.compile(r"[^\W_]+")


def words_of(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def name_key(name: str) -> str:
    """The same for “Éloïse Le Goff” and “LE GOFF, Eloise”."""
    return (" ".join(sorted(words_of(name))) or name)[:254]


def tag_key(tag: str) -> str:
    return " ".join(fold(tag).split())[:254]


def handles_of(person: Person) -> list[tuple[str, str]]:
    return [
        *((Handle.Kind.EMAIL, email) for email in person.emails),
        *((Handle.Kind.PHONE, phone) for phone in person.phones),
        *([(Handle.Kind.NAME, name_key(person.name))] if person.name else []),
        *((Handle.Kind.TAG, tag_key(tag)) for tag in person.tags),
    ]


def add_lookups(people: Sequence[Person]) -> None:
    live = [person for person in people if not person.deleted]
    Listing.objects.bulk_create(_listing(person) for person in live)
    Handle.objects.bulk_create(
        Handle(person_id=person.id, kind=kind, value=value)
        for person in live
        for kind, value in handles_of(person)
    )


def renew_lookups(people: Sequence[Person]) -> None:
    Listing.objects.filter(person__in=people).delete()
    Handle.objects.filter(person__in=people).delete()
    add_lookups(people)


def _listing(person: Person) -> Listing:
    words = words_of(" ".join([person.name, person.organisation, *person.tags]))
    return Listing(
        person_id=person.id,
        sort_key=fold(str(person))[:100],
        words=" ".join([*words, *map(fold, person.emails), *person.phones]),
    )
