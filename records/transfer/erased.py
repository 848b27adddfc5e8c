"""Tells the rows of a person who was erased, from what the erasure left of their records.

Nothing is kept of an erased person, not even a hash. So a row is theirs if it says what one of those records
says, with something else where the marks are.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any
from uuid import UUID

from django.db.models import Q, TextField
from django.db.models.functions import Cast
from django.utils.translation import gettext_lazy

from office.languages import in_every_language
from records.models import Data, Record, compact_json
from records.transfer.destination import Destination
from records.transfer.rows import RecordRow
from records.values import looks_like_a_date


def has_a_mark(value: Any) -> bool:
    text = value if isinstance(value, str) else compact_json(value)
    return any(mark in text for mark in _marks())


def was_erased(record: Record) -> bool:
    return has_a_mark([record.key, record.data])


def agrees_but_for_the_marks(row: RecordRow, data: Data, *, region: str) -> bool:
    """On the fields that both have: the file may have gained a column since."""
    shared = [name for name in data if name in row.data or name in row.cells]
    return 2 * len(shared) >= len(data) and all(
        _fits(row.data.get(name), data[name])
        if has_a_mark(data[name])
        else row.says(name, data[name], region=region)
        for name in shared
    )


def erased_lines(
    rows: Sequence[RecordRow], destination: Destination, lines: Mapping[UUID | str, int], *, region: str
) -> set[int]:
    """Among `rows`, which match no record. `lines` has the line of each record that the file does hold."""
    found: set[int] = set()
    if not rows or not (erased := _erased_records(destination)):
        return found
    everyone = sorted({*destination.known.values(), *erased}, key=lambda record: record.serial)
    ranks = {record.id: rank for rank, record in enumerate(everyone)}
    placed = {ranks[id]: line for id, line in lines.items() if isinstance(id, UUID) and id in ranks}
    firsts = dict(
        Record.history.filter(id__in=[each.id for each in erased], version=1).values_list("id", "data")
    )
    for record in (record for record in erased if record.id not in lines):
        versions = [data for data in (record.data, firsts.get(record.id)) if data]
        alike = [
            row.line
            for row in rows
            if row.line not in found
            and (not row.key or has_a_mark(record.key) or row.key == record.key)
            and any(agrees_but_for_the_marks(row, data, region=region) for data in versions)
        ]
        if not alike:
            continue
        # Records keep the order of their rows, so its neighbours tell where it stood.
        rank = ranks[record.id]
        neighbour = min(placed, key=lambda other: (abs(other - rank), other), default=None)
        expected = alike[0] if neighbour is None else placed[neighbour] + rank - neighbour
        line = min(alike, key=lambda line: abs(line - expected))
        is_in_place = line == expected and (bool(placed) or len(erased) == len(everyone))
        if is_in_place or (placed and len(alike) == 1) or _is_telling(record.data):
            found.add(line)
            placed[rank] = line
    return found


@cache
def _marks() -> list[str]:
    return in_every_language(gettext_lazy("[erased]"))


def _erased_records(destination: Destination) -> list[Record]:
    """Deleted ones too."""
    marked = Q(
        *((f"{field}__contains", mark) for field in ("text", "key") for mark in _marks()), _connector=Q.OR
    )
    records = Record.objects.filter(module__in=destination.modules).alias(text=Cast("data", TextField()))
    return list(records.filter(marked).order_by("serial"))


def _is_telling(data: Data) -> bool:
    """Whether what is left could hardly be someone else's."""
    left = [value for value in data.values() if not has_a_mark(value)]
    return any(map(looks_like_a_date, left)) or len(left) > 2


def _fits(value: Any, erased: Any) -> bool:
    if not isinstance(erased, str):
        return value is not None
    for mark in _marks():
        erased = erased.replace(mark, "\0")
    return value is not None and _has_in_order(str(value), erased.split("\0"))


def _has_in_order(text: str, pieces: Iterable[str]) -> bool:
    at = 0
    for piece in pieces:
        if (at := text.find(piece, at)) < 0:
            return False
        at += len(piece)
    return True
