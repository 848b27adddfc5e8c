"""Make a table of the rows of a file: its columns' names, and the rows that are records."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from django.utils.translation import gettext as _

from office.tables.cells import Cell, Row, Table, cell_text
from office.tables.headers import Heading, find_heading, starts_another_table
from office.tables.kinds import value_columns
from office.tables.limits import TOP_ROWS, check_grid, check_row_count
from office.tables.sums import may_be_a_balance, without_sums

# A unit that changes what the figures are worth stays in the column's name.
_SCALE = re.compile(r"\bcent(?:s|imes)\b|\b[km](?:[€$£]|eur)", re.IGNORECASE)
_MOST_NOTICES = 200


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
    heading = find_heading(rows, is_header)
    header, body = heading.names, rows[heading.end :]
    if len(header) - header.count("") > 1:  # printed reports repeat their header on every page
        body = [row for row in body if row.cells != header]
    check_row_count(len(body))
    _refuse_other_tables(body)
    if delimited and header:
        _cut_overflow(body, len(header))
    elif delimited and "date" in value_columns(body).values():
        _refuse_misfits(body)

    width = max([len(header), *(len(row.cells) for row in body)])
    check_grid(cells=width * (len(body) + 1))
    header = header + [""] * (width - len(header))
    for row in body:
        row.cells.extend([""] * (width - len(row.cells)))
    body, sums = without_sums(list(map(cell_text, header)), body)
    used = [i for i in range(width) if header[i] != "" or any(row.cells[i] != "" for row in body)]
    if len(used) < width:
        for row in body:
            row.cells = [row.cells[i] for i in used]
    units = dict(enumerate(map(cell_text, heading.units.cells))) if heading.units else {}
    names = _distinct_names({i + 1: _with_scale(header[i], units.get(i, "")) for i in used})
    table = Table(names, body, bool(heading.names), [*_notices(heading), *sums[:_MOST_NOTICES]])
    if len(sums) > _MOST_NOTICES:
        notice = _("%(count)d more totals, balances or headings were left out.")
        table.notices.append(notice % {"count": len(sums) - _MOST_NOTICES})
    table.units = {name: units[i] for name, i in zip(names, used, strict=True) if units.get(i)}
    return table


def _notices(heading: Heading) -> Iterator[str]:
    for row in heading.titles:
        yield _("Line %(line)d is above the table, and was left out as a title.") % {"line": row.line}
    if heading.units:
        yield _("Line %(line)d gives the columns’ units, and was left out.") % {"line": heading.units.line}


def _with_scale(name: Cell, unit: str) -> Cell:
    return f"{cell_text(name)} {unit}" if _SCALE.search(unit) else name


def _refuse_other_tables(rows: list[Row]) -> None:
    for at in range(1, len(rows) - 1) if value_columns(rows[:2]) else ():
        if rows[at].line - rows[at - 1].line < 2:
            continue
        above, below = rows[max(at - TOP_ROWS, 0) : at], rows[at + 1 : at + TOP_ROWS]
        if starts_another_table(rows[at], above, below):
            problem = _("Another table starts on line %(line)d. Save it as a file of its own.")
            for row in rows[at:]:
                row.problem = problem % {"line": rows[at].line}
            return


def _refuse_misfits(rows: list[Row]) -> None:
    """With no header, the other rows tell the width. Some banks open or close on a shorter line."""
    ((width, count),) = Counter(len(row.cells) for row in rows).most_common(1)
    short_ends = [row for row in (rows[0], rows[-1]) if len(row.cells) < width]
    if count > 1 and count + len(short_ends) == len(rows):
        for row in short_ends:
            row.problem = row.problem or may_be_a_balance()
    _cut_overflow(rows, max(len(row.cells) for row in rows) if count == 1 else width)


def _cut_overflow(rows: list[Row], width: int) -> None:
    """In a CSV file, a cell too many means that the others may have slid into the wrong columns."""
    for row in rows:
        if any(row.cells[width:]) and not row.problem:
            row.problem = _(
                "This row has more cells than the header. Put quotes round cells with a separator."
            )
        del row.cells[width:]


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
