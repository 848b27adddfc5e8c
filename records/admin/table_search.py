"""Lets the table's search find amounts and dates as the table shows them: “1 234,50 €”, “1 avr. 2027”."""

import re
from typing import Any

from django.utils.formats import date_format

from office.text import fold
from records.formatting import format_field
from records.models import Data
from records.shapes.reader import Reader
from records.values import as_number, looks_like_a_date

_NOT_A_DIGIT = re.compile(r"\D")


class DisplayedValues:
    def __init__(self, search: str, reader: Reader) -> None:
        self.search, self.reader = search, reader
        # By serial, the record's dates and numbers as they are shown.
        self.texts: dict[int, str] = {}
        # Word by word, “1 avr. 2027” would also find the 11th and the 21st. These show the very phrase.
        self.exact: set[int] = set()
        self._phrase = _squeezed(search) if len(search.split()) > 1 else ""
        self._digits = [digits for word in search.split() if (digits := _NOT_A_DIGIT.sub("", word))]
        self._shown: dict[tuple[str, Any, str], str] = {}

    def note(self, serial: int, data: Data) -> None:
        if not self.search:
            return
        currency = self.reader.currency(data)
        texts = [self._show(data, name, currency) for name in data if self._may_match(name, data[name])]
        if "/" in self.search and (day := self.reader.read(data).day):
            texts.append(date_format(day, "SHORT_DATE_FORMAT"))
        self.texts[serial] = " ".join([*texts, *map(_squeezed, texts)])
        # A time comes after the last comma and space.
        parts = (part for text in texts for part in (text, text.rpartition(", ")[0]))
        if self._phrase and self._phrase in map(_squeezed, parts):
            self.exact.add(serial)

    def _may_match(self, name: str, value: Any) -> bool:
        if looks_like_a_date(value) or name == self.reader.shape.date:
            return isinstance(value, (str, int, float))
        if not self._digits or (number := as_number(value)) is None:
            return False
        # Wording an amount is slow, so only those that have the digits sought are. Padding may add zeros.
        digits = _NOT_A_DIGIT.sub("", f"00{number:f}000 {number:.2f}")
        return any(sought in digits for sought in self._digits)

    def _show(self, data: Data, name: str, currency: str) -> str:
        if (key := (name, data[name], currency)) not in self._shown:
            self._shown[key] = format_field(data, name, self.reader)
        return self._shown[key]


def _squeezed(text: str) -> str:
    return "".join(fold(text).split())
