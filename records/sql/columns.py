"""The columns that a module's fields make: their names, and whether each holds numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import Any

from records.models import Data, Module, compact_json
from records.reading import ROWS_AT_A_TIME, stream_module
from records.sql.sums import LARGEST_INTEGER
from records.sql.tokens import caseless
from records.values import as_number

# Records that each invent their own names must not fill the memory. Past these, a field is found by name.
MOST_FIELDS = 500
NUMBERS = ("REAL", "NUMERIC")
_LONGEST_NAME = 200
_DIGITS_IN_A_FLOAT = 15
_DIGIT = re.compile("[0-9]")
# What a column of numbers would turn into one: the postcode “01400”, the phone number “+33639980001”.
_CODE = re.compile(r"\s*[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?\s*")


@dataclass
class Contents:
    """What a module's records hold."""

    # By field, how many of its values are of each kind.
    kinds: dict[str, Counter[str]] = field(default_factory=dict)
    # The caseless names of which one record has two spellings.
    clashes: set[str] = field(default_factory=set)
    is_complete: bool = True


@dataclass(frozen=True)
class FieldColumn:
    # More than one where records spell it in different cases.
    fields: list[str]
    # SQLite's affinity, by which 12 equals '12'.
    kind: str

    def values(self, records: list[Data]) -> list[Any]:
        values = [data.get(self.fields[0]) for data in records]
        for name in self.fields[1:]:
            values = [data.get(name, value) for data, value in zip(records, values, strict=True)]
        if self.kind in NUMBERS:
            values = [_from_text(value) if type(value) is str else value for value in values]
        return [value if type(value) in (str, float) else _storable(value) for value in values]


def field_columns(module: Module, *, taken: Collection[str], named: frozenset[str]) -> dict[str, FieldColumn]:
    """A field whose name is `taken`, or is not its alone in SQLite's eyes, gets a number: “_id:1”."""
    kinds: defaultdict[str, Counter[str]] = defaultdict(Counter)
    clashes = set(taken)
    for each in module.with_archives():
        contents = _cached_contents(each.id, each.revision)
        for part in [contents] if contents.is_complete else [contents, _contents(each.id, only=named)]:
            clashes |= part.clashes
            for name, counts in part.kinds.items():
                kinds[name].update(counts)
    spellings = defaultdict(list)
    for name in kinds:
        spellings[caseless(name)].append(name)
    columns = {}
    for key, names in spellings.items():
        if key not in clashes:
            columns[names[0]] = FieldColumn(names, _affinity(kinds[name] for name in names))
            continue
        free = (number for number in range(1, len(kinds) + 1) if f"{key}:{number}" not in spellings)
        for name, number in zip(names, free, strict=False):
            columns[f"{name}:{number}"] = FieldColumn([name], _affinity([kinds[name]]))
    return columns


@lru_cache(maxsize=100)
def _cached_contents(module_id: int, revision: str) -> Contents:
    return _contents(module_id)


def _contents(module_id: int, *, only: frozenset[str] | None = None) -> Contents:
    contents = Contents()
    rows = stream_module(module_id)
    while chunk := [data for _serial, data in islice(rows, ROWS_AT_A_TIME)]:
        layouts = [_admitted(contents, layout, only) for layout in dict.fromkeys(map(tuple, chunk))]
        for layout in layouts:
            contents.clashes.update(key for key, uses in Counter(map(caseless, layout)).items() if uses > 1)
        for name in set().union(*layouts):
            _count_kinds(contents.kinds[name], [data.get(name) for data in chunk])
    return contents


def _admitted(contents: Contents, names: Collection[str], only: frozenset[str] | None) -> list[str]:
    """Those of a record's fields that make a column, after adding the new ones that there is room for."""
    for name in names:
        if name in contents.kinds:
            continue
        has_room = len(contents.kinds) < MOST_FIELDS and len(name) <= _LONGEST_NAME
        if has_room if only is None else caseless(name) in only:
            contents.kinds[name] = Counter()
        else:
            contents.is_complete = False
    return [name for name in names if name in contents.kinds]


def _count_kinds(kinds: Counter[str], values: list[Any]) -> None:
    types = Counter(map(type, values))
    kinds.update(float=types[float], integer=types[int] + types[bool], text=types[dict] + types[list])
    for text, count in Counter(value for value in values if type(value) is str and value).items():
        kinds[_kind_of(text)] += count


def _kind_of(text: str) -> str:
    if not _DIGIT.search(text):
        return "text"
    if (number := _from_text(text)) is not text:
        return "written integer" if isinstance(number, int) else "written float"
    return "code" if _CODE.fullmatch(text) else "text"


def _affinity(counts: Iterable[Counter[str]]) -> str:
    kinds: Counter[str] = sum(counts, Counter())
    floats = kinds["float"] + kinds["written float"]
    if not kinds["code"] and floats + kinds["integer"] + kinds["written integer"] >= max(kinds["text"], 1):
        return "REAL" if floats else "NUMERIC"
    return "BLOB" if kinds["float"] or kinds["integer"] else "TEXT"


def _from_text(text: str) -> int | float | str | None:
    """The number that a text spells, as `find_records` reads it, if none of its digits would be lost."""
    number = None if text.startswith("+") and text[1:].isdecimal() else as_number(text)
    if number is None or len(number.as_tuple().digits) > _DIGITS_IN_A_FLOAT:
        return text or None
    return int(number) if text.removeprefix("-").isdecimal() else float(number)


def _storable(value: Any) -> Any:
    if isinstance(value, dict | list):
        return compact_json(value)
    return float(value) if isinstance(value, int) and abs(value) > LARGEST_INTEGER else value
