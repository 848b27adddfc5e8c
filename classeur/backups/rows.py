"""A table's rows as lines of JSON, the same from either database."""

import base64
import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any
from uuid import UUID

from django.db import connections
from django.db.models import Field, JSONField, Model
from django.utils.duration import duration_iso_string

# Few, since one row can hold a whole image.
ROWS_A_FETCH = 20


@dataclass
class Tally:
    """Counts and digests rows, whatever order a database gives them or their JSON keys."""

    rows: int = 0
    total: int = 0

    def add(self, row: Sequence[Any]) -> None:
        self.rows += 1
        self.total += int.from_bytes(hashlib.sha256(as_line(row, sort_keys=True)).digest())

    @property
    def digest(self) -> str:
        return f"{self.total % 2**256:064x}"


def fields_of(model: type[Model]) -> dict[str, Field[Any, Any]]:
    """By column. A model that extends another leaves the parent's columns to the parent's table."""
    return {field.attname: field for field in model._meta.local_concrete_fields if not field.generated}


def rows_of(model: type[Model], columns: Sequence[str]) -> Iterator[Sequence[Any]]:
    return model._base_manager.order_by("pk").values_list(*columns).iterator(ROWS_A_FETCH)


def as_line(row: Sequence[Any], *, sort_keys: bool = False) -> bytes:
    return json.dumps(row, default=_as_text, separators=(",", ":"), sort_keys=sort_keys).encode() + b"\n"


def insert(model: type[Model], columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """In SQL, since saving a model would stamp dates and hash secrets afresh."""
    connection = connections["default"]
    fields, quote = [fields_of(model)[column] for column in columns], connection.ops.quote_name

    def stored(field: Field[Any, Any], value: Any) -> Any:
        if not isinstance(field, JSONField):
            return field.get_db_prep_save(None if value is None else field.to_python(value), connection)
        return None if value is None and field.null else field.get_db_prep_value(value, connection)

    names, marks = ", ".join(quote(str(field.column)) for field in fields), ", ".join(["%s"] * len(fields))
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({marks})",
            [[stored(*pair) for pair in zip(fields, row, strict=True)] for row in rows],
        )


def _as_text(value: Any) -> str:
    """What each field's `to_python` reads back. Django's own JSON encoder drops microseconds."""
    match value:
        case date() | time():
            return value.isoformat()
        case timedelta():
            return duration_iso_string(value)
        case bytes() | memoryview():
            return base64.b64encode(value).decode()
        case UUID() | Decimal():
            return str(value)
    raise TypeError(f"A backup can't hold a {type(value).__name__}.")
