"""JSON Lines: on each line a record as Classeur exports it, or a plain object of fields."""

from collections.abc import Iterable
from typing import Any

from django.utils.translation import gettext as _

from office.jsontext import is_too_deep, parse_json
from office.row_reports import secret_problem
from office.tables import check_row_count
from records.content import as_lines
from records.models import Data, Record, compact_json
from records.transfer.destination import Destination
from records.transfer.mapping import OWN_COLUMNS
from records.transfer.rows import RecordRow, record_id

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


def write_lines(records: Iterable[Record]) -> bytes:
    return "".join(f"{compact_json({**own_values(r), 'data': r.data})}\n" for r in records).encode()


def rows_from_lines(text: str, destination: Destination) -> list[RecordRow]:
    # Not splitlines(), which also cuts at characters that JSON allows inside a string.
    lines = [(number, line) for number, line in enumerate(text.split("\n"), start=1) if line.strip()]
    check_row_count(len(lines))
    return [_row(number, line, destination) for number, line in lines]


def _row(number: int, line: str, destination: Destination) -> RecordRow:
    try:
        given = parse_json(line)
    except ValueError:
        given = None
    if not isinstance(given, dict) or any(map(is_too_deep, given.values())):
        return RecordRow(number, _("This line cannot be read: it must hold one whole JSON object."))
    is_record = isinstance(given.get("data"), dict) and given.keys() <= _ENVELOPE
    own = given if is_record else _take_own_values(given, destination)
    version, person = own.get("version"), own.get("person")
    row = RecordRow(
        number,
        version=version if type(version) is int else None,
        key=_text(own.get("key")),
        person=_text(person.get("id") if isinstance(person, dict) else person) if "person" in own else None,
        data=given["data"] if is_record else given,
        is_whole=is_record,
    )
    row.identify(_text(own.get("id")))
    row.problem = secret_problem({"key": row.key, "data": as_lines(row.data)})
    return row


def _take_own_values(fields: Data, destination: Destination) -> Data:
    """Another program's id becomes the key, and its version or person stay fields."""
    own = {name: fields.pop(name) for name in ("key", "id") if type(fields.get(name)) in {str, int}}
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
