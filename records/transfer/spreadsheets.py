"""Records from a table."""

from collections.abc import Sequence
from dataclasses import replace
from uuid import UUID

from django.utils.translation import gettext as _

from office.refusals import Refusal
from office.row_reports import secret_problem
from office.tables import SHORTENED, Row, Table, cell_text, is_respelled, shortened_problem, type_column
from records.content import as_lines
from records.transfer.cell_types import TYPES_HEADER, UNREAD, as_cell, read_as, stated_types
from records.transfer.destination import Destination
from records.transfer.mapping import FIELD
from records.transfer.rows import RecordRow, record_id


def rows_from_table(
    table: Table, mapping: Sequence[str], destination: Destination, *, region: str
) -> tuple[list[RecordRow], list[str]]:
    """One row for each of the table's, and the notices to show."""
    reader = _Reader(table, mapping, destination)
    rows = [reader.read(row) for row in table.rows]
    notices = [notice for name in reader.fields if (notice := reader.type_field(name, rows, region))]
    if not table.has_header:
        notices.append(_("This file has no header, so its columns are numbered. To name them, add a header."))
    elif not all(any(map(str.isalpha, header)) for header in table.headers):
        notices.append(_("The first row was taken for the columns’ names. If it is a record, add a header."))
    for row, source in zip(rows, table.rows, strict=True):
        row.data = {name: row.data[name] for name in reader.fields if name in row.data} | row.data
        row.identify(reader.text(source, "id"))
    return rows, [*table.notices, *notices]


class _Reader:
    def __init__(self, table: Table, mapping: Sequence[str], destination: Destination) -> None:
        self.table, self.headers = table, table.headers
        self.kinds, self.records = destination.fields, destination.known
        self.positions = {target: index for index, target in enumerate(mapping)}
        self.fields = {
            target.removeprefix(FIELD): index
            for target, index in self.positions.items()
            if target.startswith(FIELD)
        }

    def text(self, source: Row, target: str) -> str:
        return cell_text(source.cells[self.positions[target]]) if target in self.positions else ""

    def read(self, source: Row) -> RecordRow:
        """All but the values that depend on the rest of their column."""
        version = self.text(source, "version")
        row = RecordRow(
            source.line,
            version=int(version) if version.isdecimal() and len(version) < 10 else None,
            key=self.text(source, "key"),
            person=self.text(source, "person") if "person" in self.positions else None,
            cells={name: source.cells[index] for name, index in self.fields.items()},
        )
        texts = {name: cell_text(cell) for name, cell in row.cells.items() if cell != ""}
        row.problem = source.problem or secret_problem({"key": row.key, "data": as_lines(texts)})
        if "+" in row.key and SHORTENED.fullmatch(row.key):
            row.problem = shortened_problem(self.headers[self.positions["key"]])
        try:
            if not row.problem:
                self._read_stated(row, stated_types(self.text(source, TYPES_HEADER)))
                self._restore_shortened(row, record_id(self.text(source, "id")))
        except Refusal as refusal:
            row.problem = refusal.message
        return row

    def type_field(self, name: str, rows: list[RecordRow], region: str) -> str:
        """Refused rows have no say in the type of a column."""
        header = self.headers[self.fields[name]]
        open_rows = [row for row in rows if not row.problem and name not in row.data]
        table = replace(self.table, headers=[header], rows=[Row(r.line, [r.cells[name]]) for r in open_rows])
        kind = self.kinds.get(name, "")
        column = type_column(table, 0, region=region, expected=kind if kind in {"number", "date"} else "")
        for row, value, currency in zip(open_rows, column.values, column.currencies, strict=True):
            row.problem = column.problems.get(row.line, "")
            if value is not None:
                row.data[name] = value
            if currency:
                _note_currency(row, name, currency)
        return column.notice

    def _restore_shortened(self, row: RecordRow, id: UUID | None) -> None:
        """In an export, the record still has the digits that a spreadsheet cut off."""
        stored = self.records[id].data if id and id in self.records else {}
        for name in row.cells.keys() & stored.keys():
            text = cell_text(row.cells[name])
            if SHORTENED.fullmatch(text) and is_respelled(text, text, as_cell(stored[name])):
                row.data[name] = text

    def _read_stated(self, row: RecordRow, types: dict[str, str]) -> None:
        for name, index in self.fields.items():
            header = self.headers[index]
            kind = types.get(header, "")
            if not kind and self.kinds.get(name) in {"list", "object"}:
                kind = "json" if cell_text(row.cells[name]).startswith(("[", "{")) else ""
            if kind and (value := read_as(kind, row.cells[name], header)) is not UNREAD:
                row.data[name] = value


def _note_currency(row: RecordRow, name: str, currency: str) -> None:
    """An amount in another currency than the row's gets a field of its own."""
    stated = cell_text(row.cells.get("currency", "")) or row.data.get("currency")
    if not stated:
        row.data["currency"] = currency
    elif stated.upper() != currency:
        row.data.setdefault(f"{name}_currency", currency)


def check_headers(table: Table) -> None:
    if secret_problem({"headers": "\n".join(table.headers)}):
        message = _("The line of column names seems to hold a secret. Take it out and import again.")
        raise Refusal("secret_found", message)
