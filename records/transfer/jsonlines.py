"""Records from JSON objects: each as Classeur exports it, or a plain object of fields."""

from typing import Any

from django.utils.translation import gettext as _

from office.jsontext import is_too_deep, object_in
from office.row_reports import secret_problem
from office.tables import Row, Table, type_column
from office.tables.dates import is_date
from office.tables.header_words import names_dates, zone_named
from records.content import as_lines
from records.models import Data, Record, compact_json
from records.transfer.destination import Destination
from records.transfer.json_objects import objects_in
from records.transfer.mapping import OWN_COLUMNS
from records.transfer.rows import RecordRow, record_id
from records.values import looks_like_a_date

# What the API says of a record beside its data, so that its answers can be imported too.
_ENVELOPE = {
    *OWN_COLUMNS,
    "data",
    "module",
    "department",
    "written_by",
    "created_at",
    "updated_at",
    "warnings",
}


def own_values(record: Record) -> dict[str, Any]:
    person = record.person_id and str(record.person_id)
    return dict(zip(OWN_COLUMNS, [str(record.id), record.version, record.key or None, person], strict=True))


def as_line(record: Record) -> bytes:
    return f"{compact_json({**own_values(record), 'data': record.data})}\n".encode()


def rows_from_json(
    text: str, destination: Destination, *, region: str, ids_are_keys: bool = True
) -> tuple[list[RecordRow], list[str]]:
    """The rows, and the notices to show."""
    rows = [_row(line, source, destination, ids_are_keys) for line, source in objects_in(text)]
    plain = [row for row in rows if not (row.problem or row.is_whole)]
    texts = ((name, value) for row in plain for name, value in row.data.items() if isinstance(value, str))
    names = dict.fromkeys(name for name, text in texts if _is_a_date_to_respell(name, text))
    return rows, [notice for name in names if (notice := _type_dates(name, plain, region))]


def _is_a_date_to_respell(name: str, text: str) -> bool:
    if looks_like_a_date(text):
        return bool(zone_named(name))
    return any(map(str.isdecimal, text[:12])) and (names_dates(name) or is_date(text))


def _type_dates(name: str, rows: list[RecordRow], region: str) -> str:
    """JSON has its own numbers, but no dates."""
    rows = [row for row in rows if isinstance(row.data.get(name), str)]
    column = type_column(Table([name], [Row(row.line, [row.data[name]]) for row in rows]), 0, region=region)
    if column.kind == "date":
        for row, value in zip(rows, column.values, strict=True):
            if value and value != row.data[name]:
                row.cells[name], row.data[name] = row.data[name], value
    return column.notice if column.kind in ("date", "text") else ""


def _row(number: int, source: str, destination: Destination, ids_are_keys: bool) -> RecordRow:
    given = object_in(source)
    if given is None or any(map(is_too_deep, given.values())):
        return RecordRow(number, _("This line cannot be read: it must hold one whole JSON object."))
    is_record = isinstance(given.get("data"), dict) and given.keys() <= _ENVELOPE
    own = given if is_record else _take_own_values(given, destination, ids_are_keys)
    version, person = own.get("version"), own.get("person")
    row = RecordRow(
        number,
        version=version if type(version) is int else None,
        key=_text(own.get("key")),
        person=_text(person.get("id") if isinstance(person, dict) else person) if "person" in own else None,
        data=given["data"] if is_record else given,
        is_whole=is_record,
        is_json=True,
    )
    row.identify(_text(own.get("id")))
    row.problem = secret_problem({"key": row.key, "data": as_lines(row.data)})
    return row


def _take_own_values(fields: Data, destination: Destination, ids_are_keys: bool) -> Data:
    """Another program's id becomes the key, and its version or person stay fields."""
    names = ("key", "id") if ids_are_keys else ("key",)
    own = {name: fields.pop(name) for name in names if type(fields.get(name)) in {str, int}}
    id = record_id(_text(own.get("id")))
    if id and destination.knows_any([id]):
        own |= {name: fields.pop(name) for name in ("version", "person") if name in fields}
    elif "id" in own and "key" in own:
        fields["id"] = own.pop("id")
    elif "id" in own:
        own["key"] = own.pop("id")
    return own


def _text(value: Any) -> str:
    return "" if value is None else str(value)
