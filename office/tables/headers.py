"""Find the header among the first rows of a file, or find that there is none."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from office.tables.cells import Cell, Row, cell_text
from office.tables.kinds import has_values, is_amount, kind_of, value_columns
from office.tables.limits import TOP_ROWS
from office.tables.numbers import CURRENCY

_CONTACT = re.compile(r"[^\s@]@\w|^(?:\+|0)(?:[ .()-]{0,2}\d){9,14}$")
_VALUE = re.compile(r"^[\W\d]*$|\d[/.:-]\d|:$")
_UNIT = re.compile(
    rf"[(\[].*[)\]]|\W+|(?:(?:en|in) )?k?{CURRENCY}(?: (?:HT|TTC))?|[jdmay]{{2,4}}(?:[-/.][jdmay]{{2,4}})+",
    re.IGNORECASE,
)
_LONGEST_UNIT = 12


@dataclass
class Heading:
    """`names` is empty where the file has no header. The records start at the index `end`."""

    titles: Sequence[Row]
    end: int
    names: list[Cell] = field(default_factory=list)
    units: Row | None = None


def find_heading(rows: list[Row], is_header: Callable[[str], bool] | None) -> Heading:
    top = rows[:TOP_ROWS]
    if all(row.filled <= 1 for row in top):
        start = _find_start_of_list(top, is_header)
    else:
        start = _past_a_summary(rows, _past_titles(top))
    if _has_contact(rows[start]) or _is_a_record(rows[start], rows[start + 1 : start + TOP_ROWS]):
        return Heading(rows[:start], start)
    heading = Heading(rows[:start], start + 1, rows[start].cells)
    if (lower := rows[heading.end : heading.end + TOP_ROWS]) and _completes(heading.names, lower):
        pairs = zip_longest(heading.names, lower[0].cells, fillvalue="")
        heading = Heading(rows[: start + 1], start + 2, [name or group for group, name in pairs])
    if (lower := rows[heading.end : heading.end + TOP_ROWS]) and _is_units(lower[0], lower[1:]):
        heading.units, heading.end = lower[0], heading.end + 1
    return heading


def starts_another_table(row: Row, above: Sequence[Row], below: Sequence[Row]) -> bool:
    """A row of labels after an empty line, over columns that hold other things than those above."""
    if row.line - above[-1].line < 2 or not _heads(row, below):
        return False
    columns = value_columns(above)
    return not columns or not columns.items() <= value_columns(below).items()


def _past_titles(top: list[Row]) -> int:
    start = 0
    while _is_title(top[start], top[start + 1 :]):
        start += 1
    return start


def _past_a_summary(rows: list[Row], start: int) -> int:
    """Banks put the account and its balance first, in lines that may be as wide as the table."""
    for index in range(start + 1, min(len(rows) - 1, TOP_ROWS)):
        row, above, below = rows[index], rows[start:index], rows[index + 1 : index + TOP_ROWS]
        if row.cells == rows[start].cells or not _heads(row, below):
            continue
        if _is_labels(above[0]):
            is_summary = 1 < len(above) <= len(below) + 1 and starts_another_table(row, above[1:], below)
        else:
            is_summary = not any(_is_a_record(each, below) for each in above)
        if is_summary and _has_figures(above):
            return index
    while _is_a_lone_summary(rows[start], rows[start + 1 : start + TOP_ROWS]) and start < TOP_ROWS:
        start += 1
    return start


def _has_figures(rows: Sequence[Row]) -> bool:
    return any(character.isdecimal() for row in rows for cell in row.cells for character in cell_text(cell))


def _is_a_lone_summary(row: Row, below: Sequence[Row]) -> bool:
    """It has figures, but neither names the columns below nor fits them."""
    columns = value_columns(below)
    if not (columns and has_values(row)) or _has_contact(row) or _is_a_record(row, below):
        return False
    leaves_one_unnamed = any(index and _cell(row, index) == "" for index in columns)
    return "date" in columns.values() and (any(map(is_amount, row.cells)) or leaves_one_unnamed)


def _heads(row: Row, below: Sequence[Row]) -> bool:
    if row.filled < 2 or not _is_labels(row):
        return False
    columns = value_columns(below)
    return bool(columns) and all(_cell(row, index) != "" for index in columns)


def _is_a_record(row: Row, below: Sequence[Row]) -> bool:
    """Whether it has dates and numbers where the rows below have theirs."""
    columns = value_columns(below or [row])
    alike = [_cell(row, index) for index, kind in columns.items() if kind_of(_cell(row, index)) == kind]
    unlike = sum(kind_of(_cell(row, index)) not in (kind, None) for index, kind in columns.items())
    if any(is_amount(cell) or kind_of(cell) == "date" for cell in alike):
        return len(alike) >= unlike
    return bool(alike) and not unlike and not _could_name_columns([cell_text(cell) for cell in alike])


def _could_name_columns(digits: list[str]) -> bool:
    """Years, or a run such as 1, 2, 3."""
    numbers = list(map(int, digits))
    is_a_run = len(numbers) > 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    return is_a_run or all(1990 <= number <= 2100 for number in numbers)


def _completes(upper: list[Cell], lower: Sequence[Row]) -> bool:
    """Whether `upper` names groups of columns, and the next row the columns themselves."""
    row, columns = lower[0], value_columns(lower[1:])
    names = [*upper, *[""] * (len(row.cells) - len(upper))]
    spanned = [
        index
        for index in range(1, len(row.cells))
        if names[index] in ("", names[index - 1]) and any(names[:index]) and row.cells[index] != ""
    ]
    if not (spanned and columns and _is_labels(row)):
        return False
    return _heads(row, lower[1:]) or any(index in columns for index in spanned)


def _is_units(row: Row, below: Sequence[Row]) -> bool:
    texts = {index: cell_text(cell) for index, cell in enumerate(row.cells) if cell != ""}
    if row.problem or has_values(row):
        return False
    columns = value_columns(below)
    return any(columns.get(index) == "number" for index in texts) and all(
        _UNIT.fullmatch(text) or (index in columns and len(text) <= _LONGEST_UNIT)
        for index, text in texts.items()
    )


def _find_start_of_list(top: list[Row], is_header: Callable[[str], bool] | None) -> int:
    """With one column, shape says nothing: only a known header tells a title from it."""
    for index, row in enumerate(top[:5]):
        if _has_contact(row):
            break
        if is_header and any(is_header(cell_text(cell)) for cell in row.cells):
            return index
    return 0


def _is_title(row: Row, below: list[Row]) -> bool:
    """A title is narrower than a header below it."""
    filled = row.filled
    header = next((other for other in below if other.filled > filled), None)
    if header is None:
        return False
    if filled == 1:
        return not _has_contact(row) or _is_labels(header)
    table = below[below.index(header) :]
    most_are_wider = 2 * sum(other.filled > filled for other in table) > len(table)
    is_set_apart = header.line - row.line > below.index(header) + 1
    is_unlike_a_header = not _is_labels(row) or (
        len(table) > 1 and (is_set_apart or 2 * filled <= header.filled)
    )
    return most_are_wider and _is_labels(header) and is_unlike_a_header


def _has_contact(row: Row) -> bool:
    return any(isinstance(cell, str) and _CONTACT.search(cell) for cell in row.cells)


def _is_labels(row: Row) -> bool:
    texts = [cell_text(cell) for cell in row.cells if cell not in ("", "#", "%")]
    return not _has_contact(row) and not any(map(_VALUE.search, texts))


def _cell(row: Row, index: int) -> Cell:
    return row.cells[index] if index < len(row.cells) else ""
