"""Finds and orders the records of a module."""

import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import tzinfo
from typing import Any

from django.db.models import QuerySet

from office.models import Actor
from office.models.actors import Scope
from office.paging import decode_cursor, encode_cursor, is_id, parse_uuid
from office.text import fold
from people.queries import search_people
from records.content import leaves
from records.doubts import Doubts
from records.fields import fields_of
from records.filters import matcher
from records.models import Data, Module, Record, compact_json
from records.reading import stream
from records.shapes.reader import as_time_alone
from records.values import as_moment, as_number, company_zone, getter

PAGE_SIZE = 50
LARGEST_PAGE = 500
_SORTED_CHARACTERS = 200

Row = tuple[int, Data]


@dataclass(frozen=True)
class Found:
    records: list[Record]
    total: int
    next_cursor: str | None


def find_records(
    *,
    actor: Actor,
    module: Module,
    order: str = "",
    limit: int = PAGE_SIZE,
    cursor: str = "",
    **criteria: Any,
) -> Found:
    """A page of `matching_serials`, which takes the criteria."""
    position = decode_cursor(cursor, is_id) if cursor else None
    serials = matching_serials(actor=actor, module=module, order=order, **criteria)
    # In the default order the cursor is the last serial seen, so writes between pages shift nothing.
    start = 0 if position is None else position if order else sum(serial >= position for serial in serials)
    end = start + min(limit, LARGEST_PAGE)
    next_cursor = encode_cursor(end if order else serials[end - 1]) if end < len(serials) else None
    return Found(records_by_serial(module, serials[start:end]), len(serials), next_cursor)


def matching_serials(
    *,
    actor: Actor,
    module: Module,
    where: Data | None = None,
    search: str = "",
    key: str = "",
    person: str | uuid.UUID = "",
    order: str = "",
    archives: bool = False,
    shown: Mapping[int, str] | None = None,
    doubts: Doubts | None = None,
) -> list[int]:
    """Newest first, unless ordered by a field. `shown` has, by serial, more text to search."""
    records = module.live_records(archives=archives).order_by("-serial")
    if key:
        records = records.filter(key=key)
    if person:
        records = records.filter(person__in=[parse_uuid(person)])
    field = ordering_field(module, order)
    if order.removeprefix("-") != field:
        records = records.order_by(order, "-serial")
    if not (where or search or field):
        return list(records.values_list("serial", flat=True))
    zone = company_zone()
    rows = rows_where(records, where or {}, zone, doubts)
    if search:
        rows = _searched(actor, records, rows, search, shown or {})
    if field:
        return _ordered(rows, field, zone, descending=order.startswith("-"))
    return [serial for serial, _data in rows]


def ordering_field(module: Module, order: str) -> str:
    """Empty where the order is by a record's own dates, which are not in its data."""
    field = order.removeprefix("-")
    return "" if field in ("created_at", "updated_at") and field not in fields_of(module) else field


def rows_where(
    records: QuerySet[Record], where: Data, zone: tzinfo, doubts: Doubts | None = None
) -> Iterator[Row]:
    rows = doubts.watching(stream(records)) if doubts else stream(records)
    if not where:
        return rows
    matches = matcher(where, zone)
    return (row for row in rows if matches(row[1]))


def records_by_serial(module: Module, serials: Sequence[int]) -> list[Record]:
    found = {record.serial: record for record in module.live_records().filter(serial__in=serials)}
    for record in found.values():
        record.module = module
    return [found[serial] for serial in serials if serial in found]


def sort_key(value: Any, zone: tzinfo) -> tuple[int, Any]:
    """Numbers, then dates and times, then all else as text."""
    if moment := as_moment(value, zone):
        return 1, moment.timestamp()
    if hour := as_time_alone(value):
        return 1, 60 * hour.hour + hour.minute
    if (number := as_number(value)) is not None:
        return 0, number
    return 2, fold((value if isinstance(value, str) else compact_json(value))[:_SORTED_CHARACTERS])


def _ordered(rows: Iterable[Row], field: str, zone: tzinfo, *, descending: bool) -> list[int]:
    """Whichever the direction, a stray text comes after the numbers, and a missing value last."""
    read = getter(field)
    ranks: list[dict[int, Any]] = [{}, {}, {}]
    missing = []
    for serial, data in rows:
        if (value := read(data)) is None or value == "":
            missing.append(serial)
        else:
            rank, key = sort_key(value, zone)
            ranks[rank][serial] = key
    ordered = [serial for keys in ranks for serial in sorted(keys, key=keys.__getitem__, reverse=descending)]
    return ordered + missing


def _searched(
    actor: Actor, records: QuerySet[Record], rows: Iterable[Row], search: str, shown: Mapping[int, str]
) -> Iterator[Row]:
    """Records with every word in their values or key, and those linked to a person of that name."""
    words = set(fold(search).split())
    # Unordered, and with a range of keys, so that an index spares the query a walk through the module.
    records = records.order_by()
    keys = dict(records.filter(key__gt="").values_list("serial", "key"))
    linked: set[int] = set()
    if Scope.PEOPLE in actor.scopes:
        people = search_people(search=search).values("id")
        if people.exists():
            linked.update(records.filter(person__in=people).values_list("serial", flat=True))
    for serial, data in rows:
        text = fold(" ".join([keys.get(serial, ""), shown.get(serial, ""), *map(_searchable, data.values())]))
        if serial in linked or all(map(text.__contains__, words)):
            yield serial, data


def _searchable(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, (dict, list)):
        return " ".join(_searchable(leaf) for _name, leaf in leaves(value))
    return "" if value is None else str(value)
