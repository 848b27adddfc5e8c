"""Opaque ids and cursors. A cursor holds the last key seen, so writes between pages shift nothing."""

import base64
import json
from collections.abc import Callable
from typing import Any, TypeVar
from uuid import UUID

from django.db.models import Model, QuerySet
from django.utils.translation import gettext as _

from office.jsontext import parse_json
from office.refusals import invalid_argument

M = TypeVar("M", bound=Model)
LARGEST_ID = 2**63 - 1


def parse_id(text: str) -> int:
    """The row number in an id, or 0, which no row has."""
    return int(text) if text.isascii() and text.isdigit() and len(text) < 19 else 0


def parse_uuid(text: str | UUID | None) -> UUID | None:
    try:
        return UUID(str(text))
    except ValueError:
        return None


def is_id(value: Any) -> bool:
    return type(value) is int and 0 <= value <= LARGEST_ID


def encode_cursor(position: Any) -> str:
    return base64.urlsafe_b64encode(json.dumps(position, separators=(",", ":")).encode()).decode().rstrip("=")


def decode_cursor(cursor: str, is_valid: Callable[[Any], bool]) -> Any:
    try:
        position = parse_json(base64.urlsafe_b64decode(cursor + "=="))
    except ValueError:
        position = None
    if position is None or not is_valid(position):
        raise invalid_argument("cursor", _("Send the next_cursor of the previous page unchanged, or none."))
    return position


def newest_first(rows: QuerySet[M], *, cursor: str, size: int) -> tuple[list[M], str | None]:
    """A page of rows that have numeric ids, and the cursor of the next."""
    if cursor:
        rows = rows.filter(pk__lt=decode_cursor(cursor, is_id))
    page = list(rows.order_by("-pk")[: size + 1])
    return page[:size], encode_cursor(page[size - 1].pk) if len(page) > size else None
