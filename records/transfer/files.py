"""Reads a file of records, whatever its format."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from django.utils.translation import gettext as _

from office.company import current_company
from office.encodings import decode
from office.tables import Table, check_size, is_workbook, read_table
from office.tables.delimited import count_rows
from office.tables.limits import MIB, check_rough_row_count
from office.tables.reading import without_fence
from records.models import MODULE_CAPACITY
from records.modules import find_module
from records.transfer.destination import Destination, no_room
from records.transfer.json_objects import count_objects, is_json
from records.transfer.jsonlines import rows_from_json
from records.transfer.mapping import guess_mapping, without_guessed_key
from records.transfer.reused_ids import KeyClashes
from records.transfer.rows import RecordRow
from records.transfer.spreadsheets import check_headers, rows_from_table

_LARGE_FILE = 10 * MIB


@dataclass
class RecordsFile:
    """`mapping` has a target for each column of `table`. JSON has neither."""

    rows: list[RecordRow]
    notices: list[str] = field(default_factory=list)
    table: Table = field(default_factory=lambda: Table([], []))
    mapping: list[str] = field(default_factory=list)


def read_records(
    data: bytes, *, module: str, mapping: Sequence[str] | None = None, encoding: str = "", sheet: str = ""
) -> RecordsFile:
    """CSV, a workbook or JSON, told apart by content. The mapping is guessed if left out."""
    check_size(len(data))
    if not data:  # what exporting an empty module as JSON Lines gives
        return RecordsFile([], [_("This file is empty.")])
    check_rows = partial(_check_rows, module, len(data))
    if not (is_workbook(data) or sheet):
        check_rows(objects + 1 if (objects := count_objects(data)) else count_rows(data))
        decoded = decode(data, encoding)
        if is_json(text := without_fence(decoded.text)):
            file = _from_json(text, Destination(module))
            return replace(file, notices=file.notices + decoded.notices)
        del decoded, text
    table = read_table(data, encoding=encoding, sheet=sheet, check_rows=check_rows)
    check_headers(table)
    return _from_table(table, mapping, Destination(module))


def _check_rows(name: str, size: int, count: int) -> None:
    """Refuses, before it is read, a file that could not fit. `count` includes a header.

    Half the rows may prove to be no records, but a large file takes too much memory to find that out.
    """
    check_rough_row_count(count)
    most = MODULE_CAPACITY + 1 if size > _LARGE_FILE else 2 * MODULE_CAPACITY
    if count > most:
        module = find_module(name)
        archived = sum(archive.count for archive in module.archives.all()) if module else 0
        if count > most + archived:
            raise no_room(module.count if module else 0)


def _from_json(text: str, destination: Destination) -> RecordsFile:
    region = current_company().region
    rows, notices = rows_from_json(text, destination, region=region)
    if KeyClashes(destination, region=region).ids_restart(rows):
        keyed = rows
        rows, notices = rows_from_json(text, destination, region=region, ids_are_keys=False)
        notices += [_restart_notice("id")] * (rows != keyed)
    return RecordsFile(rows, notices)


def _from_table(table: Table, mapping: Sequence[str] | None, destination: Destination) -> RecordsFile:
    region = current_company().region
    targets = list(mapping or guess_mapping(table, destination))
    rows, notices = rows_from_table(table, targets, destination, region=region)
    may_restart = (
        not mapping and "key" in targets and KeyClashes(destination, region=region).ids_restart(rows)
    )
    if may_restart and (plain := without_guessed_key(table, targets, destination)) != targets:
        rows, notices = rows_from_table(table, plain, destination, region=region)
        return RecordsFile(
            rows, [*notices, _restart_notice(table.headers[targets.index("key")])], table, plain
        )
    return RecordsFile(rows, notices, table, targets)


def _restart_notice(column: str) -> str:
    return _(
        "The numbers in “%(column)s” start again in this file: records of the module have them, and are "
        "about other things. They are kept as an ordinary field, and no record is replaced."
    ) % {"column": column}
