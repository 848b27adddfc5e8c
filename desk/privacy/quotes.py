"""The values of the fields that the owner ticked, where another text quotes them.

Others may share a town or a date. So a quote is erased only in the person's own records, and listed
elsewhere.
"""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import date
from typing import Any

from desk.privacy import patterns
from desk.privacy.mentions import Mention
from desk.privacy.traces import Eraser
from office.chunks import in_chunks
from office.models import Event
from office.registry.redacting import texts_in
from office.registry.searching import Sieve, rows_passing
from office.registry.subjects import Target
from office.registry.text import text_tables
from office.text import fold
from people.lookup import words_of
from records.models import Record

# A shorter value, such as "Paris" or "29000", could be any word of a note: it is listed, and never erased.
SHORTEST_ERASED = 6
# "2" or "M" stands everywhere, and tells nothing of anyone.
SHORTEST_LISTED = 3
_RECORDS_A_QUERY = 500
# Of a whole address, a note most often quotes the street.
_STREET = re.compile(r"(?:^|[,\n]) *(\d+,? [^\W\d]+ [^,\n\d]+)")


class Quotes(Eraser):
    def __init__(self, values: Collection[str], shortest: int = SHORTEST_ERASED) -> None:
        texts = {*values, *(street for value in values for street in _STREET.findall(value))}
        texts = {text for text in texts if len(text) >= shortest and words_of(text)}
        longest_first = sorted(texts, key=lambda text: (-len(text), text))
        super().__init__(list(map(_pattern, longest_first)), spared=(), names=(), own=False)
        hints = {max(words_of(text), key=len) for text in texts}
        # A day may be written out, with its month's name.
        most_vowels = max(map(len, map(fold, texts)), default=0) + 20
        compiled = [re.compile(re.escape(hint)) for hint in hints]
        self.sieve = Sieve(compiled, self.has_a_trace, most_vowels=most_vowels)

    def field_name(self, name: str) -> str:
        return name

    def in_sentences(self, value: Any) -> Any:
        """A field that holds nothing else stays: unticked, it may be the order's own date or town."""
        if isinstance(value, dict):
            return {name: self.in_sentences(item) for name, item in value.items()}
        if isinstance(value, list):
            return [self.in_sentences(item) for item in value]
        if not isinstance(value, str):
            return value
        erased = self.text(value)
        return erased if re.search(r"[^\W\d]{2}", erased.replace(self.mark, "")) else value


def places_that_quote(values: Collection[str], *, naming_them: Collection[str]) -> list[Mention]:
    """Someone else's entry or record counts only if its id is in `naming_them`: else the value is theirs."""
    quotes = Quotes(values, SHORTEST_LISTED)
    places: dict[Target, Mention] = {}
    for table in text_tables() if quotes.sieve.hints else ():
        for row in rows_passing(quotes.sieve, table):
            if text := next(filter(quotes.spans, texts_in(row.values, with_names=False)), ""):
                place = places.setdefault(row.target, Mention(*row.target, quote=quotes.excerpt(text)))
                place.rows.append((table, row.pk))
    others = set(_someone_elses(list(places)))
    return [place for target, place in places.items() if target not in others or place.id in naming_them]


def _someone_elses(targets: list[Target]) -> Iterator[Target]:
    yield from (target for target in targets if target[0] == Event.Kind.PERSON)
    for ids in in_chunks([key for kind, key in targets if kind == Event.Kind.RECORD], _RECORDS_A_QUERY):
        linked = Record.objects.filter(id__in=ids).exclude(person=None).values_list("id", flat=True)
        yield from ((Event.Kind.RECORD, str(id)) for id in linked)


def _pattern(text: str) -> str:
    with suppress(ValueError):
        if (day := date.fromisoformat(text)).isoformat() == text:
            return patterns.day_pattern(day)
    return patterns.words_pattern(text)
