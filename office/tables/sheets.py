"""A sheet's cells as a person sees them, whatever the workbook's format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta

from django.utils.translation import gettext as _

from office.tables.cells import Amount, Cell, Row, Text, Verbatim, tidy
from office.tables.delimited import is_protected
from office.tables.kinds import kind_of
from office.tables.limits import MAX_SHEET_CELLS, check_grid
from office.tables.numbers import CURRENCY

# A cell's line and column, from 1.
Place = tuple[int, int]
SheetValues = list[list[Cell | timedelta]]


@dataclass
class Markup:
    """What a sheet's bare values leave out."""

    shown: dict[Place, Cell | timedelta] = field(default_factory=dict)
    marked_as_text: set[Place] = field(default_factory=set)
    uncalculated: set[int] = field(default_factory=set)
    # The last line of each merged cell.
    merged_down: dict[Place, int] = field(default_factory=dict)
    filled_lines: int = 0


@dataclass(frozen=True, slots=True)
class Style:
    is_text: bool = False
    padded_digits: int = 0  # a postcode or a phone, shown with its leading zeros
    currency: str = ""
    is_duration: bool = False  # [h]:mm, which goes past 24 hours

    @classmethod
    def of(cls, number_format: str, *, is_text: bool = False) -> "Style":
        first = number_format[:255].split(";")[0]
        shown = re.sub(r'\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|["\\]', r"\1", first)
        is_code = re.fullmatch(r"0[0#][0# -]{2,}|0[0#](?:\.[0#]{2}){3,}", shown)
        currency = re.search(CURRENCY, shown)
        return cls(
            is_text=is_text,
            padded_digits=shown.count("0") + shown.count("#") if is_code else 0,
            currency=currency[0] if currency else "",
            is_duration="[h" in first.lower(),
        )

    def show(self, exact: float) -> Cell:
        number = shown_number(exact)
        if self.currency:
            return Amount(number, self.currency)
        is_padded = self.padded_digits and str(number).isdecimal()
        return Verbatim(str(number).zfill(self.padded_digits)) if is_padded else number


def rows_of(lines: SheetValues, markup: Markup) -> Iterator[Row]:
    problem = _("A formula has no result yet. Open the file in Excel and save it again.")
    lines += [[]] * (max(markup.uncalculated, default=0) - len(lines))
    check_grid(cells=sum(min(last, len(lines)) - line for (line, _c), last in markup.merged_down.items()))
    merged: dict[int, tuple[int, Cell]] = {}
    for line, values in enumerate(lines, start=1):
        cells = [_cell(value, (line, column), markup) for column, value in enumerate(values, start=1)]
        merged = {index: held for index, held in merged.items() if held[0] >= line}
        if any(cell != "" for cell in cells):
            for index, (_last, cell) in merged.items():
                cells += [""] * (index + 1 - len(cells))
                cells[index] = cell
        for index, cell in enumerate(cells if markup.merged_down else ()):
            # A merged date or name holds for each of its rows. An amount must count once.
            if (last := markup.merged_down.get((line, index + 1))) and kind_of(cell) not in ("number", None):
                merged[index] = last, cell
        yield Row(line, cells, problem if line in markup.uncalculated else "")


def check_rectangle(height: int, width: int) -> None:
    check_grid(cells=height * width, max_cells=MAX_SHEET_CELLS)


def shown_number(exact: float) -> int | float:
    rounded = float(f"{exact:.15g}")  # as in Excel: the last digits of a sum are noise
    return int(rounded) if rounded.is_integer() and abs(rounded) < 1e15 else rounded


def _cell(value: Cell | timedelta, place: Place, markup: Markup) -> Cell:
    if isinstance(shown := markup.shown.get(place), timedelta):
        value = shown
    elif shown is not None:
        return shown
    match value:
        case str() if value and place in markup.marked_as_text:
            return Verbatim(value)
        case str() if is_protected(value):  # our CSV export, saved as a workbook
            return Verbatim(value[1:])
        case str():
            return tidy(value) and Text(tidy(value))
        case float():
            return shown_number(value)
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60:02}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")
        case datetime():
            moment = (value + timedelta(seconds=0.5)).replace(microsecond=0)
            return moment.date() if moment.time() == time.min else moment
    return value
