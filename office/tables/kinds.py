"""A quick look at what cells hold, by which a header or a total is told from a record."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date, time
from typing import Literal

from office.tables.cells import Cell, Row, cell_text
from office.tables.dates import is_date, read_time
from office.tables.numbers import read_number

Kind = Literal["text", "number", "date", "time", "boolean"]

_DIGIT = re.compile(r"\d")
_ROWS_LOOKED_AT = 60


def kind_of(cell: Cell) -> Kind | None:
    match cell:
        case "":
            return None
        case bool():
            return "boolean"
        case date():
            return "date"
        case time():
            return "time"
        case str():
            return _kind_of_text(cell)
    return "number"


def value_columns(rows: Sequence[Row]) -> dict[int, Kind]:
    """By position, the columns in which at least half of the filled cells are numbers, or dates."""
    readable = [row for row in rows[:_ROWS_LOOKED_AT] if not row.problem]
    # A row of one cell may be a heading.
    sample = [row.cells for row in [row for row in readable if row.filled > 1] or readable]
    columns: dict[int, Kind] = {}
    for index in range(max(map(len, sample), default=0)):
        kinds = Counter(kind_of(cells[index]) for cells in sample if cells[index:] and cells[index] != "")
        for kind in ("number", "date"):
            if kinds and 2 * kinds[kind] >= kinds.total():
                columns[index] = kind
    return columns


def has_values(row: Row) -> bool:
    return any(kind_of(cell) in ("number", "date") for cell in row.cells)


def is_amount(cell: Cell) -> bool:
    """A number that could name no column, as a year or a rank could."""
    return kind_of(cell) == "number" and not cell_text(cell).isdecimal()


def _kind_of_text(text: str) -> Kind:
    if not _DIGIT.search(text):
        return "text"
    if read_number(text):
        return "number"
    return "date" if is_date(text) else "time" if read_time(text) else "text"
