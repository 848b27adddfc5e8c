"""What a cell cannot say for itself: that "12" is a text, that a blank is a null, that `[1]` is a list.

An export that holds such values ends with a `_types` column, which names their types row by row.
"""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from django.utils.translation import gettext as _

from office.jsontext import is_too_deep, parse_json
from office.refusals import Refusal
from office.tables import Cell, Row, Table, Value, cell_text, tidy, type_column
from records.models import Data, compact_json

TYPES_HEADER = "_types"
# What `read_as` gives when the stated type no longer fits, since someone edited the cell.
UNREAD = object()

_BLANKS = {"null": None, "empty": ""}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f]")
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def as_cell(value: Any) -> Value:
    if _needs_json(value):
        text = compact_json(value)
        return text if tidy(text) == text else json.dumps(value)
    plain: Value = value
    return plain


def types_of(name: str, header: str, records: Sequence[Data], *, region: str) -> dict[int, str]:
    """By the record's position, the type to state for each value of this field that would be misread."""
    values = {position: data[name] for position, data in enumerate(records) if name in data}
    types = {position: kind for position, value in values.items() if (kind := _special_type(value))}
    plain = {position: value for position, value in values.items() if position not in types}
    if not _reads_back(header, list(plain.values()), region):
        for position, value in plain.items():
            if not isinstance(value, str):
                types[position] = "boolean" if isinstance(value, bool) else "number"
            elif not _ISO_DAY.fullmatch(value):  # Excel respells dates, which must then be read as dates
                types[position] = "text"
    return types


def stated_types(cell: Cell) -> dict[str, str]:
    """By header."""
    with suppress(ValueError):
        if isinstance(types := parse_json(cell_text(cell) or "{}"), dict):
            return {header: str(kind) for header, kind in types.items()}
    message = _("The cell “%(column)s” is damaged. Put it back as it was exported, or empty it.")
    raise Refusal("invalid_data", message % {"column": TYPES_HEADER})


def read_as(kind: str, cell: Cell, header: str) -> Any:
    text = cell_text(cell)
    if not text:
        return _BLANKS.get(kind, UNREAD)
    if kind == "text":
        return text
    if kind in {"number", "boolean"}:
        with suppress(ValueError):
            if isinstance(value := parse_json(text.lower().replace(",", ".")), int | float):
                return value
    if kind == "json" and text[0] in '[{"':
        with suppress(ValueError):
            if not is_too_deep(value := parse_json(text)):
                return value
        message = _("The list or group in “%(column)s” cannot be read. Check its brackets and quotes.")
        raise Refusal("invalid_data", message % {"column": header})
    return UNREAD


def _needs_json(value: Any) -> bool:
    if isinstance(value, str):
        return tidy(value) != value.strip() or bool(_CONTROL.search(value))
    return isinstance(value, list | dict)


def _special_type(value: Any) -> str:
    if value is None:
        return "null"
    if value == "":
        return "empty"
    return "json" if _needs_json(value) else ""


def _reads_back(header: str, values: list[Any], region: str) -> bool:
    table = Table([header], [Row(line, [cell_text(value)]) for line, value in enumerate(values)])
    column = type_column(table, 0, region=region)
    is_a_guess = column.kind != "text" and bool(column.notice)
    return not (is_a_guess or column.problems) and all(
        read == value and (type(read) is type(value) or isinstance(value, float))
        for read, value in zip(column.values, values, strict=True)
    )
