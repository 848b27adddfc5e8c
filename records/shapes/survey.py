"""What a guess needs to know of some records: their fields, and a sample of each one's values."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from itertools import islice
from typing import Any

from office.text import fold
from records.models import Data
from records.reading import ROWS_AT_A_TIME
from records.values import as_number, looks_like_a_date

SAMPLE = 100
LONGEST_TEXT = 200
# Records that each invent their own names must not fill the memory.
MOST_COLUMNS = 300
MOST_LAYOUTS = 300

# Reads the records again, for the few doubts that a survey can't settle.
Rows = Callable[[], Iterable[Data]]

_CAMEL_HUMP = re.compile("(?<=[a-z])(?=[A-Z])")


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(_CAMEL_HUMP.sub(" ", text)))


@dataclass
class Column:
    name: str
    # The first different values, and the extremes of the rest, which tell the signs in use.
    values: set[Any]

    @cached_property
    def words(self) -> set[str]:
        return set(words_of(self.name))

    @cached_property
    def texts(self) -> list[str]:
        return sorted(value for value in self.values if isinstance(value, str))

    @cached_property
    def numbers(self) -> list[Decimal]:
        return [number for value in self.values if (number := as_number(value)) is not None]

    @property
    def holds_numbers(self) -> bool:
        return self._is_mostly(len(self.numbers))

    @property
    def holds_dates(self) -> bool:
        return self._is_mostly(sum(map(looks_like_a_date, self.texts)))

    @property
    def holds_stamps(self) -> bool:
        """Numbers large enough to be seconds since 1970."""
        return not self.texts and any(number >= 10**9 for number in self.numbers)

    @property
    def has_fractions(self) -> bool:
        return any(number != number.to_integral_value() for number in self.numbers)

    @property
    def has_negatives(self) -> bool:
        return any(number < 0 for number in self.numbers)

    @property
    def has_positives(self) -> bool:
        return any(number > 0 for number in self.numbers)

    def _is_mostly(self, count: int) -> bool:
        return count > 0 and 2 * count >= len(self.values)


@dataclass
class Survey:
    samples: dict[str, set[Any]] = field(default_factory=dict)
    # The sets of fields that records have.
    layouts: set[frozenset[str]] = field(default_factory=set)
    # The fields that some record leaves null or empty, or lacks.
    blanks: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, rows: Iterable[Data]) -> "Survey":
        survey, rows = cls(), iter(rows)
        while chunk := list(islice(rows, ROWS_AT_A_TIME)):
            survey._add(chunk)
        return survey

    @classmethod
    def merged(cls, surveys: Iterable["Survey"]) -> "Survey":
        whole = cls()
        for survey in surveys:
            whole.layouts |= survey.layouts
            whole.blanks |= survey.blanks
            for name, values in survey.samples.items():
                whole.samples.setdefault(name, set()).update(values)
        return whole

    @cached_property
    def columns(self) -> dict[str, Column]:
        """Those that hold a text, a number or a boolean somewhere."""
        return {name: Column(name, values) for name, values in self.samples.items() if values}

    def never_meet(self, columns: Iterable[Column]) -> bool:
        names = {column.name for column in columns}
        return all(len(names & layout) < 2 for layout in self.layouts)

    def has_blanks(self, name: str) -> bool:
        return name in self.blanks or any(name not in layout for layout in self.layouts)

    def _add(self, chunk: list[Data]) -> None:
        layouts = dict.fromkeys(map(tuple, chunk))
        for name in dict.fromkeys(name for layout in layouts for name in layout):
            if name in self.samples or (len(self.samples) < MOST_COLUMNS and len(name) <= LONGEST_TEXT):
                values = [row.get(name) for row in chunk]
                _sample(self.samples.setdefault(name, set()), values)
                if None in values or "" in values:
                    self.blanks.add(name)
        if len(self.layouts) < MOST_LAYOUTS:
            self.layouts.update(frozenset(self.samples.keys() & layout) for layout in layouts)


def _sample(sample: set[Any], values: list[Any]) -> None:
    texts: list[Any] = [value for value in values if type(value) is str and value]
    numbers: list[Any] = [value for value in values if isinstance(value, (int, float))]
    for kind in filter(None, (texts, numbers)):
        kept = [min(kind), max(kind), *islice(dict.fromkeys(kind), SAMPLE if len(sample) < SAMPLE else 0)]
        sample.update(value[:LONGEST_TEXT] if isinstance(value, str) else value for value in kept)
