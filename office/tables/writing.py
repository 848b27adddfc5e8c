"""The one writer behind every export of a table."""

import io
import math
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import IO

from office.tables.cells import Cell, cell_text, tidy
from office.tables.columns import Value
from office.tables.delimited import protect, write_delimited
from office.tables.regions import habits_of
from office.tables.xlsx_writing import write_workbook

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
_EXCEL_DIGITS = 15


def write_table(
    headers: Sequence[str], rows: Iterable[Sequence[Value]], *, file_format: str, region: str
) -> bytes:
    """A "csv" or "xlsx" file in which no text can run as a formula, and that `read_table` reads back.

    A CSV file is UTF-8 with a BOM, and has the delimiter and decimal mark that Excel expects in the region.
    """
    output = io.BytesIO()
    stream_table(headers, rows, output, file_format=file_format, region=region)
    return output.getvalue()


def stream_table(
    headers: Sequence[str],
    rows: Iterable[Sequence[Value]],
    output: IO[bytes],
    *,
    file_format: str,
    region: str,
) -> None:
    """As `write_table`, with one row in memory at a time."""
    if file_format == "xlsx":
        write_workbook(headers, ([_workbook_value(value) for value in row] for row in rows), output)
        return
    if file_format != "csv":
        raise ValueError(f"Unknown table format: {file_format}")
    habits = habits_of(region)
    lines = ([_csv_text(value, habits.decimal_mark) for value in row] for row in chain([headers], rows))
    write_delimited(lines, habits.delimiter, output)


def is_unchanged(cell: Cell, value: Value, *, region: str) -> bool:
    """Whether an untyped cell is just what exporting `value` gave.

    A table cannot tell the text "12" from the number 12, nor None from "". So when a row updates something
    stored, keep the stored value wherever this is true, and take the typed one elsewhere.
    """
    if value is None or isinstance(value, str):
        return tidy(cell_text(cell)) == tidy(value or "")
    if isinstance(cell, str):
        return cell in {cell_text(value), _csv_text(value, habits_of(region).decimal_mark)}
    if isinstance(value, float) and type(cell) in {int, float}:
        return math.isclose(float(cell_text(cell)), value, rel_tol=10 ** (1 - _EXCEL_DIGITS))
    return isinstance(cell, bool) == isinstance(value, bool) and cell == value


def _csv_text(value: Value, decimal_mark: str) -> str:
    if value is None:
        return ""
    return protect(value) if isinstance(value, str) else cell_text(value).replace(".", decimal_mark)


def _workbook_value(value: Value) -> Value:
    """A whole number with more digits than Excel keeps goes in as text."""
    return str(value) if isinstance(value, int) and abs(value) >= 10**_EXCEL_DIGITS else value
