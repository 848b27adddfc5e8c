"""What identifies a person in a text, and that text without them.

A trace is *certain* when it can only be theirs. It is *doubtful* when it might be someone else's: a
namesake, a shared contact, a name of one word, “Mme Dupont”. Doubtful traces are erased from the person's own
records, and elsewhere only where the owner says so.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from typing import Any

from django.utils.translation import gettext as _

from desk.privacy import patterns
from office.company import current_company
from office.phones import parse_phone
from office.registry.redacting import Redactor
from office.registry.searching import Sieve, fold_long
from office.text import fold
from people.addresses import normalise_email
from people.lookup import name_key, words_of
from people.models import Person, Suggestion
from people.names import names_agree
from people.noted import shared_contacts
from people.queries import search_people

_NEVER = "(?!)"


def rows_of(person: Person, gone: Sequence[Person]) -> list[Person]:
    """The person, those merged into them, and earlier entries for them that were taken off the list."""
    rows = [person]
    for row in rows:
        rows += [other for other in gone if other not in rows and _is_part_of(other, row)]
    return rows


def _is_part_of(gone: Person, person: Person) -> bool:
    if gone.merged_into_id:
        return gone.merged_into_id == person.id
    if not (gone.emails or gone.phones):
        return name_key(gone.name) == name_key(person.name)
    same_phone = bool(set(gone.phones) & set(person.phones)) and names_agree(gone.name, person.name)
    return same_phone or bool(set(gone.emails) & set(person.emails))


@dataclass(frozen=True)
class Hints:
    """Each trace holds one of these, which are far quicker to find."""

    patterns: Sequence[re.Pattern[str]]
    longest_trace: int

    def stretches_of(self, folded: str) -> Iterator[tuple[int, int]]:
        """Every trace lies whole in one of them, with the character that follows it."""
        reach = self.longest_trace + 1
        for hint in self.patterns:
            read_to = 0
            while match := hint.search(folded, read_to):
                read_to = match.start() + reach
                yield max(0, match.start() - reach), read_to + reach


class Eraser(Redactor):
    """Replaces a set of traces, except inside another person's longer name or address."""

    def __init__(
        self,
        traces: Sequence[str],
        *,
        spared: Sequence[str],
        names: Sequence[str],
        own: bool,
        hints: Hints | None = None,
    ) -> None:
        self._hints = hints
        self._traces = re.compile("|".join(traces) or _NEVER)
        self._spared = re.compile("|".join(spared) or _NEVER)
        self._names = [set(words_of(name)) for name in names]
        self._own = own
        self.mark = _("[erased]")

    def spans(self, text: str) -> list[tuple[int, int]]:
        folded = fold_long(text)
        if not (stretches := sorted(self._stretches_with_a_trace(folded))):
            return []
        return [
            (first + start, first + end)
            for first, last in _whole_lines(stretches, folded, text)
            for start, end in self._spans_in(text[first:last])
        ]

    def _spans_in(self, text: str) -> list[tuple[int, int]]:
        pieces = [fold(character) for character in text]
        folded = "".join(pieces)
        origins = [*(index for index, piece in enumerate(pieces) for _letter in piece), len(text)]
        spared = [match.span() for match in self._spared.finditer(folded)]
        return [
            (origins[match.start()], origins[match.end()])
            for match in self._traces.finditer(folded)
            if not any(start <= match.start() and match.end() <= end for start, end in spared)
        ]

    def fields(self, fields: dict[str, Any]) -> dict[str, Any]:
        return super().fields(fields | dict.fromkeys(self._name_parts(fields), self.mark))

    def has_a_trace(self, folded: str) -> bool:
        return any(self._stretches_with_a_trace(folded))

    def has_a_names_words(self, folded: str) -> bool:
        """A name may be in pieces, over several fields."""
        return any(all(word in folded for word in name) for name in self._names)

    def _stretches_with_a_trace(self, folded: str) -> Iterator[tuple[int, int]]:
        stretches = self._hints.stretches_of(folded) if self._hints else [(0, len(folded))]
        return (stretch for stretch in stretches if self._traces.search(folded, *stretch))

    def _name_parts(self, fields: dict[str, Any]) -> Iterator[str]:
        """The fields that hold a name in pieces, such as "prenom" and "nom"."""
        texts = {field: set(words_of(text)) for field, text in fields.items() if isinstance(text, str)}
        for name in self._names:
            parts = {field: words for field, words in texts.items() if words and words <= name}
            if self._own or set().union(*parts.values()) == name:
                yield from parts


def _whole_lines(stretches: list[tuple[int, int]], folded: str, text: str) -> list[tuple[int, int]]:
    """Where those of the folded text are in the text itself, which has as many lines. None overlap."""
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    joined: list[tuple[int, int]] = []
    line = read_to = 0
    for start, end in stretches:
        line, read_to = line + folded.count("\n", read_to, start), start
        first, last = starts[line], starts[line + folded.count("\n", start, end) + 1]
        if joined and first <= joined[-1][1]:
            first, before = joined.pop()
            last = max(last, before)
        joined.append((first, last))
    return joined


class Traces:
    def __init__(self, person: Person) -> None:
        gone = list(Person.objects.filter(deleted=True))
        self.rows = rows_of(person, gone)
        self.ids = {row.id for row in self.rows}
        versions = list(Person.history.filter(id__in=self.ids))
        suggestions = list(Suggestion.objects.filter(person__in=self.ids))
        listed = _distinct(version.name for version in versions if words_of(version.name))
        self.names = _distinct([*listed, *(each.name for each in suggestions if words_of(each.name))])
        # Listed for someone else, but theirs too.
        shared = {contact for version in versions for contact in shared_contacts(version.notes)}
        emails = [*(e for v in versions for e in v.emails), *(s.email for s in suggestions)]
        phones = [*(p for v in versions for p in v.phones), *(s.phone for s in suggestions)]
        self.emails = _distinct([*emails, *(normalise_email(contact) or "" for contact in shared)])
        region = current_company().region
        self.phones = _distinct([*phones, *(parse_phone(contact, region) or "" for contact in shared)])
        self._made_from = len(versions), len(suggestions)
        hints = [re.escape(words_of(name)[-1]) for name in self.names]
        hints += [*(re.escape(fold(email)) for email in self.emails), *map(patterns.phone_hint, self.phones)]
        self._hints = [re.compile(hint) for hint in set(hints)]
        # A few signs may follow each letter or digit, and a title or a country code come first.
        longest = 5 * max(map(len, map(fold, [*self.names, *self.emails, *self.phones])), default=0) + 40
        eraser = partial(Eraser, hints=Hints(self._hints, longest))

        others = self._lookalikes(gone)
        taken = {value for other in others for value in [name_key(other.name), *other.emails, *other.phones]}
        taken |= self._shared_in_notes() | _company_values()
        own_names = [name for name in listed if patterns.is_full_name(name) and name_key(name) not in taken]
        certain = [
            *(patterns.email_pattern(email) for email in self.emails if email not in taken),
            *(patterns.phone_pattern(phone) for phone in self.phones if phone not in taken),
            *map(patterns.name_pattern, own_names),
        ]
        possible = [
            *(patterns.email_pattern(email, whole=False) for email in self.emails),
            *map(patterns.phone_pattern, self.phones),
            *map(patterns.name_pattern, self.names),
            *map(patterns.short_name_pattern, self.names),
        ]
        spared = list(self._spared(others))
        self.certain = eraser(certain, spared=spared, names=own_names, own=False)
        self.possible = eraser(possible, spared=spared, names=self.names, own=False)
        self.own = eraser(possible, spared=spared, names=self.names, own=True)
        self.sieve = Sieve(self._hints, self.possible.has_a_trace, self.possible.has_a_names_words, longest)

    def are_current(self) -> bool:
        """Whether the person has had no new version, and no visitor's suggestion, since they were read."""
        versions = Person.history.filter(id__in=self.ids).count()
        return (versions, Suggestion.objects.filter(person__in=self.ids).count()) == self._made_from

    def _lookalikes(self, gone: list[Person]) -> list[Person]:
        details = (" ".join([other.name, *other.emails, *other.phones]) for other in gone)
        others = [gone[position] for position in Sieve(self._hints).passing(details, is_json=False)]
        for value in [*self.names, *self.emails, *self.phones]:
            others += search_people(value)
        return [other for other in others if other.id not in self.ids]

    def _shared_in_notes(self) -> set[str]:
        """The second of a couple has the address in their notes, and maybe no other."""
        shared: set[str] = set()
        for contact in [*self.emails, *self.phones]:
            others = Person.objects.filter(notes__contains=contact, deleted=False).exclude(id__in=self.ids)
            shared.update(*map(shared_contacts, others.values_list("notes", flat=True)))
        return shared

    def _spared(self, others: list[Person]) -> Iterator[str]:
        names = [set(words_of(name)) for name in self.names]
        for other in others:
            if any(name < set(words_of(other.name)) for name in names):
                yield r"[\W_]+".join(map(re.escape, words_of(other.name)))
            yield from (patterns.email_pattern(email) for email in other.emails if email not in self.emails)


def _company_values() -> set[str]:
    company = current_company()
    contacts = [parse_phone(contact, company.region) or contact.lower() for contact in company.contacts]
    return {name_key(company.name), *contacts}


def _distinct(values: Iterable[str]) -> list[str]:
    """Longest first, which is the order in which a pattern must try them."""
    return sorted(set(values) - {""}, key=lambda value: (-len(value), value))
