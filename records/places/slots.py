"""Which slot a record is in, however it is spelt, and how many places it takes there."""

import math
import re
from dataclasses import dataclass, field
from datetime import date, datetime, time
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from office.company import current_company
from office.tables.dates import read_date
from office.tables.regions import habits_of
from office.text import fold
from records.formatting import format_value
from records.models import Data, Module
from records.shapes.checks import MOST_PLACES
from records.shapes.guessing import USUAL_NAMES
from records.shapes.queries import reader_for, survey_of
from records.shapes.reader import as_time, as_time_alone
from records.shapes.shape import Shape
from records.shapes.statuses import calls_off
from records.shapes.survey import LONGEST_TEXT, Column
from records.values import as_moment, as_number, has_time

_REMEMBERED = 4096
_TIME_IN_A_TEXT = re.compile(r"\b([01]?[0-9]|2[0-3]) ?h(?: ?([0-5][0-9]))?\b|\b([0-9]):([0-5][0-9])\b")
# “2”, or “2 adults”.
_SIZE = re.compile(r"([0-9]{1,6})(?: [^0-9]*)?")


@dataclass(frozen=True)
class Value:
    """One of the values that make a slot. Two spellings of it are equal."""

    key: str
    # A day or a time in ISO form, and any other text as it was written.
    text: str = field(compare=False)
    day: date | None = field(default=None, compare=False)
    hour: time | None = field(default=None, compare=False)

    @classmethod
    def at(cls, day: date | None, hour: time | None) -> "Value":
        text = "T".join(filter(None, [day.isoformat() if day else "", f"{hour:%H:%M}" if hour else ""]))
        return cls(text, text, day, hour)


Slot = tuple[Value, ...]


class Claim(NamedTuple):
    slot: Slot
    # 0 for a cancelled record.
    places: int


def when(slot: Slot) -> tuple[date | None, time | None]:
    return next((v.day for v in slot if v.day), None), next((v.hour for v in slot if v.hour), None)


def slot_label(slot: Slot) -> str:
    return " · ".join(format_value(value.text) for value in slot)


def whole_size(written: Any) -> int | None:
    """A size that says plainly how many places it takes. None at all is one."""
    if written is None or written == "":
        return 1
    if isinstance(written, str) and (found := _SIZE.fullmatch(written.strip())):
        written = int(found[1])
    number = as_number(written)
    return int(number) if number and 1 <= number <= MOST_PLACES and number == int(number) else None


def _holds_days(dates: Column | None) -> bool:
    """Whether most of them have no time in them."""
    return dates is not None and 2 * sum(map(has_time, dates.texts)) <= len(dates.texts)


class Slots:
    """For a shape with a capacity. Two that read records alike are equal, so that counts can be cached."""

    def __init__(self, module: Module, shape: Shape) -> None:
        company, capacity, owner_keys = current_company(), shape.capacity or {}, module.source.owner_keys
        self.per: list[str] = capacity["per"]
        self.size: str | None = capacity.get("size")
        self.places: int | dict[str, int] = capacity["places"]
        self._reader, self._day_first = reader_for(shape, company), habits_of(company.region).day_first
        self._dates = shape.fields_for("date")
        self._times = shape.fields_for("time") or [n for n in self.per if fold(n) in USUAL_NAMES["time"]]
        # Where the time has a field of its own, one written in a date must not open another slot that day.
        self._has_time_apart = not set(self._times).isdisjoint(self.per) or bool(
            self._times and _holds_days(survey_of(module).columns.get(shape.date or ""))
        )
        # Or an agent could free the owner's places by leaving a status out of the totals.
        self._follows_totals = "capacity" not in owner_keys or "not_counted" in owner_keys
        self._read = lru_cache(_REMEMBERED, typed=True)(self._value_of)
        self._basis = repr(
            (shape, company.timezone, self._day_first, self._follows_totals, self._has_time_apart)
        )
        by_value = self.places if isinstance(self.places, dict) else {"*": self.places}
        self._usual_limit = by_value.get("*")
        self._limits = {self._read(text): number for text, number in by_value.items() if text != "*"}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Slots) and other._basis == self._basis

    def __hash__(self) -> int:
        return hash(self._basis)

    def limit(self, slot: Slot) -> int | None:
        return self._limits.get(slot[0], self._usual_limit)

    def claim(self, data: Data | None) -> Claim | None:
        """None where the record lacks one of the slot's values: it is then in no slot."""
        values = [] if data is None else self.values(data)
        slot = tuple(filter(None, values))
        if data is None or len(slot) < len(values):
            return None
        entry = self._reader.read(data)
        is_cancelled = calls_off(entry.status) or (entry.is_cancelled and self._follows_totals)
        return Claim(slot, 0 if is_cancelled else self._size_of(data))

    def values(self, data: Data) -> list[Value | None]:
        """One for each field of `per`."""
        day, hour = self._first(data, self._dates), self._first(data, self._times)
        # The time may stand in its own field, in the date, or in both.
        if day and day.day and day.hour and (hour or self._has_time_apart):
            day, hour = Value.at(day.day, None), hour or Value.at(None, day.hour)
        return [
            day if name in self._dates else hour if name in self._times else self._first(data, [name])
            for name in self.per
        ]

    def written_size(self, data: Data | None) -> Any:
        return data.get(self.size) if data and self.size else None

    def _size_of(self, data: Data) -> int:
        """A size that was stored before the capacity may be anything."""
        written = self.written_size(data)
        return whole_size(written) or min(max(1, math.ceil(as_number(written) or 1)), MOST_PLACES)

    def _first(self, data: Data, names: list[str]) -> Value | None:
        for name in names:
            written = data.get(name)
            if isinstance(written, list) and len(written) == 1:
                [written] = written
            if isinstance(written, str | int | float) and (value := self._read(written)):
                return value
        return None

    def _value_of(self, written: str | float) -> Value | None:
        text = " ".join(str(written)[:LONGEST_TEXT].split())
        plain = "".join(filter(str.isprintable, fold(text))).replace("’", "'")
        if hour := as_time_alone(plain):
            return Value.at(None, hour)
        plain = _TIME_IN_A_TEXT.sub(lambda found: f"{as_time(found[0]):%H:%M}", plain)
        if moment := self._moment(text) or self._moment(plain):
            return Value.at(moment.date(), None if moment.time() == time.min else moment.time())
        number = as_number(written)
        key = plain if number is None else f"{Decimal.normalize(number):f}"
        return Value(key, text) if key else None

    def _moment(self, text: str) -> datetime | None:
        iso = read_date(text, day_first=self._day_first) or read_date(text, day_first=not self._day_first)
        return as_moment(iso or text, self._reader.zone)
