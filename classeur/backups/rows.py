"""A table's rows as lines of JSON, the same from either database."""

import base64
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any
from uuid import UUID

import orjson
from django.db import connections
from django.db.models import BooleanField, CharField, Field, IntegerField, JSONField, Model, TextField, Value
from django.utils.duration import duration_iso_string

from classeur.backups.search_index import LEFT_BLANK

# These have rows by the hundred thousand, all short. Elsewhere one row can hold a whole image.
_APPS_OF_SHORT_ROWS = {"office", "people", "records"}
_SHORT_ROWS_A_FETCH, _LONG_ROWS_A_FETCH = 250, 20


def fields_of(model: type[Model]) -> dict[str, Field[Any, Any]]:
    """By column. A model that extends another leaves the parent's columns to the parent's table."""
    return {field.attname: field for field in model._meta.local_concrete_fields if not field.generated}


def lines_of(model: type[Model], columns: Sequence[str]) -> Iterator[bytes]:
    size = _SHORT_ROWS_A_FETCH if model._meta.app_label in _APPS_OF_SHORT_ROWS else _LONG_ROWS_A_FETCH
    values = [Value("") if (model._meta.label_lower, name) in LEFT_BLANK else name for name in columns]
    for row in model._base_manager.order_by("pk").values_list(*values).iterator(size):
        yield _as_line(row)


def insert(model: type[Model], columns: Sequence[str], lines: Iterable[bytes]) -> None:
    """In SQL, since saving a model would stamp dates and hash secrets afresh. One row is held at a time."""
    connection = connections["default"]
    fields, quote = [fields_of(model)[column] for column in columns], connection.ops.quote_name
    table = f"{quote(model._meta.db_table)} ({', '.join(quote(str(field.column)) for field in fields)})"
    rows = _stored_rows(fields, lines)
    # Past Django's cursor, which has no COPY, and on SQLite keeps every row that it is given.
    with connection.wrap_database_errors, closing(connection.connection.cursor()) as cursor:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            cursor.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(fields))})", rows)


def _stored_rows(fields: Sequence[Field[Any, Any]], lines: Iterable[bytes]) -> Iterator[list[Any]]:
    readers = {place: _reader(field) for place, field in enumerate(fields) if not _is_plain(field)}
    for line in lines:
        row = json.loads(line.decode())
        for place, read in readers.items():
            row[place] = read(row[place])
        yield row


def _is_plain(field: Field[Any, Any]) -> bool:
    """Whether JSON already gives what the database takes."""
    if target := getattr(field, "target_field", None):
        return _is_plain(target)
    return isinstance(field, BooleanField | CharField | IntegerField | TextField)


def _reader(field: Field[Any, Any]) -> Callable[[Any], Any]:
    connection = connections["default"]
    if isinstance(field, JSONField):
        return lambda value: None if value is None and field.null else json.dumps(value)
    return lambda value: None if value is None else field.get_db_prep_save(field.to_python(value), connection)


def _as_line(row: Sequence[Any]) -> bytes:
    try:
        return orjson.dumps(row, default=_as_text, option=orjson.OPT_APPEND_NEWLINE)
    except orjson.JSONEncodeError:
        # It takes no integer over 64 bits, nor half a character.
        return json.dumps(row, default=_as_text, separators=(",", ":")).encode() + b"\n"


def _as_text(value: Any) -> str:
    """What each field's `to_python` reads back. Django's own JSON encoder drops microseconds."""
    match value:
        case date() | time():
            return value.isoformat()
        case UUID() | Decimal():
            return str(value)
        case timedelta():
            return duration_iso_string(value)
        case bytes() | memoryview():
            return base64.b64encode(value).decode()
    raise TypeError(f"A backup can't hold a {type(value).__name__}.")
