"""The listing and handles of a person: what search and the duplicate check read."""

import re
from collections.abc import Sequence

from django.db import connection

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
    """In plain SQL, as making six model instances a person took a quarter of a large import's time."""
    listings, handles = [], []
    for person in people:
        if not person.deleted:
            id = Person._meta.pk.get_db_prep_value(person.id, connection)
            listings.append((id, fold(str(person))[:100], _words_to_search(person)))
            handles += [(id, str(kind), value) for kind, value in handles_of(person)]
    with connection.cursor() as cursor:
        cursor.executemany(
            "INSERT INTO people_listing (person_id, sort_key, words) VALUES (%s, %s, %s)", listings
        )
        cursor.executemany("INSERT INTO people_handle (person_id, kind, value) VALUES (%s, %s, %s)", handles)


def renew_lookups(people: Sequence[Person]) -> None:
    Listing.objects.filter(person__in=people).delete()
    Handle.objects.filter(person__in=people).delete()
    add_lookups(people)


def _words_to_search(person: Person) -> str:
    words = words_of(" ".join([person.name, person.organisation, *person.tags]))
    return " ".join([*words, *map(fold, person.emails), *person.phones])
