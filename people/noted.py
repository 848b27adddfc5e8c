"""Reads back the lines that an import or a merge wrote in someone's notes, in whichever language."""

from functools import cache

from django.utils.translation import gettext_lazy, gettext_noop

from office.languages import in_every_language
from people.models import Person

OTHER_NAME = gettext_noop("Other name: %(name)s")
# It does not say with whom, as it would outlive that person's erasure.
SHARED_CONTACT = gettext_noop("Shared with someone else: %(contact)s")


def other_names(notes: str) -> list[str]:
    return _values(notes, OTHER_NAME)


def shared_contacts(notes: str) -> list[str]:
    """Addresses and phones that are this person's too, though they are listed for another."""
    return _values(notes, SHARED_CONTACT)


def address_of(person: Person) -> str:
    """Where to write to them: the second of a couple has the address in their notes. Empty for none."""
    shared = (contact for contact in shared_contacts(person.notes) if "@" in contact)
    return str(person.emails[0]) if person.emails else next(shared, "")


def _values(notes: str, line: str) -> list[str]:
    labels = _labels(line)
    return [
        each.removeprefix(label) for each in notes.split("\n") for label in labels if each.startswith(label)
    ]


@cache
def _labels(line: str) -> set[str]:
    return {wording.partition("%")[0] for wording in in_every_language(gettext_lazy(line))}
