"""A module's figures, with those of its archives, as JSON.

They don't depend on today's date, so the first visit of the morning is as quick as any other.
"""

import json
from collections import defaultdict
from dataclasses import asdict
from datetime import date, datetime, time, timedelta
from decimal import Decimal, localcontext
from functools import lru_cache
from typing import Any, NamedTuple, TypedDict
from zoneinfo import ZoneInfo

from django.utils import timezone

from office.models import Company
from records.models import Module
from records.reading import stream_module
from records.shapes.queries import shape_of
from records.shapes.reader import Reader, Standing
from records.shapes.shape import Shape
from records.shapes.statuses import status_key, status_text
from records.summaries import EXACT_DIGITS

LONGEST_SPAN_IN_WEEKS = timedelta(weeks=10)
_TALLIES_KEPT = 50
_NOTHING = Decimal(0)
_END_OF_THE_DAY = time(23, 59, 59)


class Cell(NamedTuple):
    """The records of one period, currency and status."""

    # The period's first day, or empty for records with no date.
    start: str
    currency: str
    # A key of `statuses`.
    status: str
    standing: str
    records: int
    # None for records with no amount.
    sum: str | None


class Figures(TypedDict):
    shape: dict[str, Any]
    # By key, a status as some record writes it.
    statuses: dict[str, Any]
    # Cells, which JSON gives back as lists. Only a young module has weeks.
    months: list[Cell]
    weeks: list[Cell]
    # The records from today on, soonest first: when each will be over, and its serial.
    ends: list[int]
    serials: list[int]


class _Tally(NamedTuple):
    # By day, currency, status, standing and whether there is an amount: how many, and their sum.
    days: dict[tuple[date | None, str, str, Standing, bool], tuple[int, Decimal]]
    statuses: dict[str, Any]
    ahead: list[tuple[int, int]]


def start_of(period: str, day: date) -> date:
    return day.replace(day=1) if period == "month" else day - timedelta(days=day.weekday())


def figures_of(module: Module, company: Company) -> Figures:
    shape = asdict(shape_of(module))
    reading = json.dumps(shape), company.timezone, company.currency
    with localcontext(prec=EXACT_DIGITS):
        tallies = [_tally(each.id, each.revision, *reading) for each in module.with_archives()]
        days = {day for tally in tallies for day, *_rest in tally.days if day}
        is_young = days and max(days) - min(days) < LONGEST_SPAN_IN_WEEKS
        ahead = sorted(pair for tally in tallies for pair in tally.ahead)
        return Figures(
            shape=shape,
            statuses={
                status_key(status): written
                for tally in reversed(tallies)
                for status, written in reversed(tally.statuses.items())
            },
            months=_cells(tallies, "month"),
            weeks=_cells(tallies, "week") if is_young else [],
            ends=[end for end, _serial in ahead],
            serials=[serial for _end, serial in ahead],
        )


@lru_cache(maxsize=_TALLIES_KEPT)
def _tally(module_id: int, revision: str, shape: str, zone: str, currency: str) -> _Tally:
    """Remembered, so that a change to a module doesn't have its archives read again."""
    reader = Reader(Shape(**json.loads(shape)), ZoneInfo(zone), currency)
    today = timezone.localdate(timezone=reader.zone)
    amounts: defaultdict[Any, list[Decimal]] = defaultdict(list)
    statuses: dict[str, Any] = {}
    ahead = []
    for serial, data in stream_module(module_id):
        day, hour, amount, currency, status, standing = reader.read(data)
        amounts[day, currency, status, standing, amount is not None].append(amount or _NOTHING)
        if status not in statuses:
            written = reader.written_status(data)
            statuses[status] = written if isinstance(written, bool) else status_text(written)
        if day and day >= today and standing is not Standing.CANCELLED:
            end = datetime.combine(day, _END_OF_THE_DAY if hour is None else hour, reader.zone)
            ahead.append((int(end.timestamp()), serial))
    return _Tally({key: (len(each), sum(each, _NOTHING)) for key, each in amounts.items()}, statuses, ahead)


def _cells(tallies: list[_Tally], period: str) -> list[Cell]:
    cells: dict[tuple[str, str, str, str, bool], tuple[int, Decimal]] = {}
    for tally in tallies:
        for (day, currency, status, standing, has_amount), (records, amount) in tally.days.items():
            start = start_of(period, day).isoformat() if day else ""
            key = start, currency, status_key(status), standing.value, has_amount
            records_so_far, so_far = cells.get(key, (0, 0))
            cells[key] = records_so_far + records, so_far + amount
    return [
        Cell(*key[:4], records, str(amount) if key[4] else None) for key, (records, amount) in cells.items()
    ]
