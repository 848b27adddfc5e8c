"""The tables that a query can read. Each gives only the columns asked for, a few rows at a time."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from office.catalogue.operation import timestamp
from office.chunks import in_chunks
from people.models import Person
from records.models import Module, compact_json
from records.reading import ROWS_AT_A_TIME
from records.shapes.queries import reader_for, shape_of
from records.shapes.reader import Entry
from records.sql.columns import field_columns

Rows = list[tuple[Any, ...]]

PEOPLE = "_people"

# Each column's type, where it comes from, and how that is written.
_STORED: dict[str, tuple[str, str, Callable[[Any], Any]]] = {
    "_id": ("TEXT", "id", str),
    "_version": ("INTEGER", "version", int),
    "_key": ("TEXT", "key", lambda key: key or None),
    "_person": ("TEXT", "person_id", lambda id: id and str(id)),
    "_created_at": ("TEXT", "created_at", timestamp),
    "_archived": ("INTEGER", "module__archived", int),
}
_READ: dict[str, tuple[str, Callable[[Entry], Any]]] = {
    "_date": ("TEXT", lambda entry: entry.day and entry.day.isoformat()),
    "_amount": ("REAL", lambda entry: None if entry.amount is None else float(entry.amount)),
    "_currency": ("TEXT", lambda entry: entry.currency),
    # So that 'Payé' finds it too.
    "_status": ("TEXT COLLATE folded", lambda entry: entry.status or None),
    "_counts": ("INTEGER", lambda entry: entry.counts),
}
_OF_PEOPLE: dict[str, Callable[[Any], str]] = {
    **dict.fromkeys(("id", "name", "organisation"), str),
    **dict.fromkeys(("tags", "emails", "phones"), compact_json),
}


class ModuleTable:
    def __init__(self, module: Module, named: frozenset[str]) -> None:
        self.module = module
        own = {name: column[0] for name, column in (_STORED | _READ).items()}
        self.fields = field_columns(module, taken=own, named=named)
        self.columns = {name: column.kind for name, column in self.fields.items()} | own
        # Working a shape out takes time, which a query that has no use for it is spared.
        self.reader = reader_for(shape_of(module)) if named & {"*", *_READ} else None

    def rows(self, columns: Sequence[str]) -> Iterator[Rows]:
        stored = [name for name in columns if name in _STORED]
        records = self.module.live_records(archives=True).order_by("serial")
        sources: list[Any] = [Cast("data", TextField()), *(_STORED[name][1] for name in stored)]
        for chunk in _chunks(records.values_list(*sources)):
            texts, *others = zip(*chunk, strict=True)
            data = json.loads(f"[{','.join(texts)}]")
            values = {name: self.fields[name].values(data) for name in columns if name in self.fields}
            for name, column in zip(stored, others, strict=True):
                values[name] = list(map(_STORED[name][2], column))
            if self.reader:
                entries = list(map(self.reader.read, data))
                values |= {name: list(map(_READ[name][1], entries)) for name in columns if name in _READ}
            yield list(zip(*(values[name] for name in columns), strict=True))


class PeopleTable:
    columns = dict.fromkeys(_OF_PEOPLE, "TEXT")

    def rows(self, columns: Sequence[str]) -> Iterator[Rows]:
        for chunk in _chunks(Person.objects.filter(deleted=False).order_by("id").values_list(*columns)):
            by_column = zip(columns, zip(*chunk, strict=True), strict=True)
            yield list(zip(*(map(_OF_PEOPLE[name], values) for name, values in by_column), strict=True))


def _chunks(rows: QuerySet[Any, Any]) -> Iterator[Rows]:
    return in_chunks(rows.iterator(ROWS_AT_A_TIME), ROWS_AT_A_TIME)
