"""What a table is made of, once read."""

import re
import unicodedata
from dataclasses import dataclass, field
from datetime import date, time


class Verbatim(str):
    """Text that the file marks as text: it is never trimmed, nor read as a number or a date."""

    __slots__ = ()


class Text(str):
    """A workbook's text cell. It stays text, unless its column is plainly one of dates or of amounts."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Amount:
    """A workbook's number, shown with a currency's sign or code."""

    number: int | float
    sign: str


# An empty cell is "". A CSV file has only text; the other types come from workbooks.
Cell = str | bool | int | float | Amount | date | time


@dataclass(slots=True)
class Row:
    """`line` is where the row starts in the file. A row with a `problem` is to be reported, not imported."""

    line: int
    cells: list[Cell]
    problem: str = ""

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")


@dataclass(slots=True)
class Table:
    """Headers are distinct and never empty, and every row has one cell for each.

    `notices` are sentences for whoever imports, about what was left out (a title, other sheets).
    Without a header line, `has_header` is false and the headers are "Column 1", "Column 2"…
    """

    headers: list[str]
    rows: list[Row]
    has_header: bool = True
    notices: list[str] = field(default_factory=list)
    # By header, what a row of units gave.
    units: dict[str, str] = field(default_factory=dict)


def cell_text(cell: Cell) -> str:
    """Any cell as plain text: dates in ISO form, whole numbers with no decimals."""
    match cell:
        case str():
            return str(cell)
        case bool():
            return "true" if cell else "false"
        case Amount():
            return f"{cell_text(cell.number)} {cell.sign}"
        case time():
            return cell.isoformat("seconds" if cell.second else "minutes")
        case date():
            return cell.isoformat()
    return repr(cell).removesuffix(".0")


def tidy(text: str) -> str:
    """Drop the stray spaces and invisible marks round a cell, and give it one spelling of accents."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).strip().strip("\ufeff\u200b\u200e\u202a\u202c\u202d")
    return text.strip()


def plain_words(text: str) -> str:
    """A header as lower-case words without accents or punctuation: "Tél. (bureau)" is "tel bureau"."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W\d_]+|\d+", letters.casefold()))
