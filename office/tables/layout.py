"""Find the table among the rows of a file: where its header is, and what its columns are called."""

import re
from collections.abc import Callable, Iterable, Iterator

from django.utils.translation import gettext as _

from office.tables.cells import Cell, Row, Table, cell_text
from office.tables.limits import TOP_ROWS, check_grid, check_row_count
from office.tables.numbers import read_number

_CONTACT = re.compile(r"[^\s@]@\w|^(?:\+|0)(?:[ .()-]{0,2}\d){9,14}$")
_TOTAL = re.compile(r"(?:grand )?(?:totals?|totaux|somme|sum)\b", re.IGNORECASE)
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_VALUE = re.compile(r"^[\W\d]*$|\d[/.:-]\d|:$")


def filled_rows(rows: Iterable[Row]) -> Iterator[Row]:
    """Leave out empty rows, and stop as soon as there are too many of the others."""
    count = cells = 0
    for row in rows:
        cells += len(row.cells)
        check_grid(cells=cells)
        if row.problem or row.filled:
            count += 1
            check_row_count(count - TOP_ROWS)
            yield row


def lay_out(rows: list[Row], *, delimited: bool, is_header: Callable[[str], bool] | None) -> Table:
    start = _find_start(rows[:TOP_ROWS], is_header)
    notices = [
        _("Line %(line)d is above the table, and was left out as a title.") % {"line": row.line}
        for row in rows[:start]
    ]
    has_header = not _has_contact(rows[start])
    header = rows[start].cells if has_header else []
    body = rows[start + has_header :]
    if has_header and rows[start].filled > 1:  # printed reports repeat their header on every page
        body = [row for row in body if row.cells != header]
    check_row_count(len(body))
    if delimited and has_header:
        _cut_overflow(body, len(header))

    width = max([len(header), *(len(row.cells) for row in body)])
    check_grid(cells=width * (len(body) + 1))
    header = header + [""] * (width - len(header))
    for row in body:
        row.cells.extend([""] * (width - len(row.cells)))
    if len(body) > 2 and _is_total(body[-1], body[:-1]):
        notices.append(_("Line %(line)d adds up the others, and was left out.") % {"line": body.pop().line})
    used = [i for i in range(width) if header[i] != "" or any(row.cells[i] != "" for row in body)]
    if len(used) < width:
        for row in body:
            row.cells = [row.cells[i] for i in used]
    return Table(_distinct_names({i + 1: header[i] for i in used}), body, has_header, notices)


def _cut_overflow(rows: list[Row], width: int) -> None:
    """In a CSV file, a cell too many means that the others may have slid into the wrong columns."""
    for row in rows:
        if any(row.cells[width:]) and not row.problem:
            row.problem = _(
                "This row has more cells than the header. Put quotes round cells with a separator."
            )
        del row.cells[width:]


def _is_total(row: Row, above: list[Row]) -> bool:
    """The word is not enough: Total is also a petrol station. And a row with an id is no sum."""
    if _UUID.fullmatch(cell_text(row.cells[0])):
        return False
    if not any(isinstance(cell, str) and _TOTAL.match(cell) for cell in row.cells):
        return False
    return any(
        (total := _number(cell, mark))
        and abs(total - sum(_number(r.cells[index], mark) for r in above)) < 0.05
        for index, cell in enumerate(row.cells)
        for mark in ".,"
    )


def _number(cell: Cell, decimal_mark: str) -> float:
    reading = read_number(cell_text(cell))
    if reading is None:
        return 0
    return reading.by_decimal_mark.get(decimal_mark, max(reading.by_decimal_mark.values()))


def _find_start(top: list[Row], is_header: Callable[[str], bool] | None) -> int:
    if all(row.filled <= 1 for row in top):
        return _find_start_of_list(top, is_header)
    start = 0
    while _is_title(top[start], top[start + 1 :]):
        start += 1
    return start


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
    texts = [cell_text(cell) for cell in row.cells if cell != ""]
    return not _has_contact(row) and not any(map(_VALUE.search, texts))


def _distinct_names(header_by_position: dict[int, Cell]) -> list[str]:
    names: dict[str, None] = {}
    repeats: dict[str, int] = {}
    for position, cell in header_by_position.items():
        name = base = " ".join(cell_text(cell).split()) or _("Column %(number)d") % {"number": position}
        while name in names:
            repeats[base] = repeats.get(base, 1) + 1
            name = f"{base} ({repeats[base]})"
        names[name] = None
    return list(names)
