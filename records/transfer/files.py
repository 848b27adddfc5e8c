"""Reads a file of records, whatever its format."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from office.company import current_company
from office.encodings import decode_text
from office.tables import Table, check_size, is_workbook, read_table
from records.transfer.destination import Destination
from records.transfer.jsonlines import rows_from_lines
from records.transfer.mapping import guess_mapping
from records.transfer.rows import RecordRow
from records.transfer.spreadsheets import check_headers, rows_from_table


@dataclass
class RecordsFile:
    """`mapping` has a target for each column of `table`. JSON Lines have neither."""

    rows: list[RecordRow]
    notices: list[str] = field(default_factory=list)
    table: Table = field(default_factory=lambda: Table([], []))
    mapping: list[str] = field(default_factory=list)


def read_records(
    data: bytes, *, module: str, mapping: Sequence[str] | None = None, encoding: str = ""
) -> RecordsFile:
    """CSV, XLSX or JSON Lines, told apart by content. The mapping is guessed if left out."""
    check_size(len(data))
    if not data:  # what exporting an empty module as JSON Lines gives
        return RecordsFile([], [_("This file is empty.")])
    destination = Destination(module)
    text = "" if is_workbook(data) else decode_text(data, encoding)
    if text.lstrip().startswith("{"):
        return RecordsFile(rows_from_lines(text, destination))
    table = read_table(data, encoding=encoding)
    check_headers(table)
    targets = list(mapping or guess_mapping(table, destination))
    rows, notices = rows_from_table(table, targets, destination, region=current_company().region)
    return RecordsFile(rows, notices, table, targets)
