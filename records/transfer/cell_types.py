"""What a cell cannot say for itself: that "12" is a text, that a blank is a null, that `[1]` is a list.

An export that holds such values ends with a `_types` column, which names their types row by row.
"""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from django.utils.translation import gettext as _

from office.jsontext import is_too_deep, object_in, parse_json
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


class TypesToState:
    """Finds, from a module's records taken a few at a time, the values that a table would misread."""

    def __init__(self, *, region: str) -> None:
        self.region = region
        self.headers: dict[str, str] = {}
        self._kinds: dict[str, set[str]] = defaultdict(set)
        self._needs_stating: set[str] = set()
        self._has_special_values = False

    def survey(self, records: Sequence[Data], header_for: Callable[[str], str]) -> None:
        columns = defaultdict(list)
        for data in records:
            for name, value in data.items():
                columns[name].append(value)
        for name, values in columns.items():
            header = self.headers.setdefault(name, header_for(name))
            plain = [value for value in values if not _special_type(value)]
            self._has_special_values |= len(plain) < len(values)
            if plain:
                self._kinds[name].add(_kind_read_back(header, plain, self.region))
            if any(map(_plain_type, plain)):
                self._needs_stating.add(name)

    @property
    def are_any(self) -> bool:
        return self._has_special_values or any(map(self._is_misread, self._needs_stating))

    def of(self, data: Data) -> dict[str, str]:
        """By header."""
        types = {
            name: _special_type(value) or (self._is_misread(name) and _plain_type(value))
            for name, value in data.items()
        }
        return {self.headers[name]: kind for name, kind in types.items() if kind}

    def _is_misread(self, name: str) -> bool:
        return len(self._kinds[name]) > 1 or "" in self._kinds[name]


def stated_types(cell: Cell) -> dict[str, str]:
    """By header."""
    if (types := object_in(cell_text(cell) or "{}")) is not None:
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


def _plain_type(value: Any) -> str:
    if not isinstance(value, str):
        return "boolean" if isinstance(value, bool) else "number"
    # Excel respells dates, which must then be read as dates.
    return "" if _ISO_DAY.fullmatch(value) else "text"


def _kind_read_back(header: str, values: list[Any], region: str) -> str:
    """Empty unless each value is read back as it is."""
    table = Table([header], [Row(line, [cell_text(value)]) for line, value in enumerate(values)])
    column = type_column(table, 0, region=region)
    is_a_guess = column.kind != "text" and bool(column.notice)
    is_exact = not (is_a_guess or column.problems) and all(
        read == value and (type(read) is type(value) or isinstance(value, float))
        for read, value in zip(column.values, values, strict=True)
    )
    return column.kind if is_exact else ""
