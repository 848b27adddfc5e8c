"""A row of a file, whatever its format, before it is matched with a record."""

import json
import re
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from office.paging import parse_uuid
from office.tables import Cell, cell_text, is_respelled, is_unchanged
from office.tables.numbers import read_number
from records.models import Data
from records.transfer.cell_types import as_cell

_FIGURES = re.compile(r"\d+(?:\.\d+)?")


@dataclass
class RecordRow:
    """A row with a `problem` is to be reported, not imported."""

    line: int
    problem: str = ""
    id: UUID | None = None
    version: int | None = None
    key: str = ""
    # None where the file says nothing of people, and empty where it says that there is no link.
    person: str | None = None
    data: Data = field(default_factory=dict)
    # By field, what a table had there before it was typed. Empty cells too.
    cells: dict[str, Cell] = field(default_factory=dict)
    # Whether a field that the row doesn't mention is to be removed.
    is_whole: bool = False
    # A row of JSON has `cells` only for the dates that were respelled.
    is_json: bool = False

    def identify(self, identifier: str) -> None:
        """An identifier that is not Classeur's is kept as the key, or else as a field."""
        self.id = record_id(identifier)
        if self.id or not identifier:
            return
        if self.key:
            self.data.setdefault("id", identifier)
        else:
            self.key = identifier

    def says(self, name: str, stored: Any, *, region: str) -> bool:
        """Whether the row holds this value, however it was typed when it was stored, or respelled since."""
        value = self.data.get(name)
        if value == stored and isinstance(value, bool) == isinstance(stored, bool):
            return True
        if name not in self.cells:
            return False
        reading = read_number(cell_text(self.cells[name])) if type(stored) in (int, float) else None
        was_a_number = isinstance(value, str) and reading and stored in reading.by_decimal_mark.values()
        return bool(was_a_number) or self._is_untouched(name, stored, region)

    def respelled(self, stored: Data, *, region: str) -> list[str]:
        """The fields that differ only because a spreadsheet respelled them."""
        return [
            name
            for name, cell in self.cells.items()
            if self.data.get(name) != stored.get(name)
            and not is_unchanged(cell, as_cell(stored.get(name)), region=region)
            and self._is_untouched(name, stored.get(name), region)
        ]

    def _is_untouched(self, name: str, stored: Any, region: str) -> bool:
        cell, original = self.cells[name], as_cell(stored)
        return is_unchanged(cell, original, region=region) or is_respelled(
            cell, self.data.get(name), original
        )

    def _as_a_code(self, name: str, stored: Any) -> str:
        """A text of figures that was edited is still a text."""
        text = cell_text(self.cells.get(name, ""))
        return (
            text
            if isinstance(stored, str) and _FIGURES.fullmatch(stored) and _FIGURES.fullmatch(text)
            else ""
        )

    def applied_to(self, stored: Data, *, region: str) -> Data:
        """The record's data once this row has had its say."""
        untouched = {name for name in self.cells if self._is_untouched(name, stored.get(name), region)}
        if self.cells and len(untouched) == len(self.cells) and not self.is_json:
            return stored
        data = {} if self.is_whole else dict(stored)
        for name in self.cells.keys() - untouched - self.data.keys():
            data.pop(name, None)
        for name, value in self.data.items():
            if name not in untouched or name not in stored:
                data[name] = self._as_a_code(name, stored.get(name)) or value
        return stored if canonical(data) == canonical(stored) else data


def record_id(text: str) -> UUID | None:
    """Only as Classeur spells ids: 32 bare digits are someone else's hash."""
    id = parse_uuid(text)
    return id if str(id) == text.lower() else None


def canonical(value: Any) -> str:
    """Equal for values that differ only in the order of their fields, or as 1 does from 1.0."""
    return json.dumps(json.loads(json.dumps(value), parse_float=_plain_number), sort_keys=True)


def _plain_number(digits: str) -> int | float:
    number = float(digits)
    return int(number) if number.is_integer() else number
