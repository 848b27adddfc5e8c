"""A module's figures, worked out in one pass over its records.

They are stored, and an erasure must leave no trace, so they hold no text from a record: where a card needs a
field's name, a status or a currency, they give the serial of a record that has it. Nor do they depend on
today's date, so the first visit of the morning is as quick as any other.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from decimal import Decimal, localcontext
from typing import TypedDict

from django.utils import timezone

from desk.dashboard.conventions import status_id, usually_counts
from desk.dashboard.reader import Reader
from records.models import Data
from records.summaries import EXACT_DIGITS

MOST_STATUSES = 30
MOST_CURRENCIES = 8
LONGEST_SPAN_IN_WEEKS = timedelta(weeks=10)
_REST_OF_THE_DAY = timedelta(days=1, seconds=-1)


class Total(TypedDict):
    example: int
    sum: str


class Share(TypedDict):
    example: int
    records: int
    counts: bool


class Figures(TypedDict):
    # By role, each field as a record's serial and the field's place in that record.
    fields: dict[str, list[list[int]]]
    # Most used first, as are the statuses.
    totals: list[Total]
    other_currencies: int
    in_cents: bool
    statuses: list[Share]
    left_out: int
    without_amount: int
    period: str
    # By the first day of each period: the sum in the most used currency, or with no amounts the count.
    series: dict[str, str]
    # The records still to come, soonest first: when each will be over, and its serial.
    ends: list[int]
    serials: list[int]


def start_of(period: str, day: date) -> date:
    return day.replace(day=1) if period == "month" else day - timedelta(days=day.weekday())


def figures_of(rows: Iterable[tuple[int, Data]], reader: Reader, corrections: Mapping[str, bool]) -> Figures:
    tally = _Tally(reader, corrections)
    with localcontext(prec=EXACT_DIGITS):
        for serial, data in rows:
            tally.add(serial, data)
        return tally.figures()


class _Tally:
    def __init__(self, reader: Reader, corrections: Mapping[str, bool]) -> None:
        self.reader, self.corrections = reader, corrections
        self.today = timezone.localdate(timezone=reader.zone)
        self.unplaced = {name for names in reader.roles.values() for name in names}
        self.places: dict[str, list[int]] = {}
        self.shares: dict[str, Share] = {}
        self.shares_by_spelling: dict[str, Share] = {}
        self.currencies: Counter[str] = Counter()
        self.examples: dict[str, int] = {}
        self.sums: defaultdict[tuple[str, date | None], Decimal] = defaultdict(Decimal)
        self.days: Counter[date] = Counter()
        self.ahead: list[tuple[int, int]] = []
        self.left_out = self.without_amount = 0

    def add(self, serial: int, data: Data) -> None:
        if self.unplaced:
            for name in self.unplaced & data.keys():
                self.places[name] = [serial, list(data).index(name)]
                self.unplaced.remove(name)
        if status := self.reader.status(data):
            share = self.shares_by_spelling.get(status) or self._share(status, serial)
            share["records"] += 1
            if not share["counts"]:
                self.left_out += 1
                return
        day = self._add_date(serial, data)
        if (amount := self.reader.amount(data)) is None:
            self.without_amount += 1
            return
        currency = self.reader.currency(data)
        self.currencies[currency] += 1
        self.examples.setdefault(currency, serial)
        self.sums[currency, day] += amount

    def figures(self) -> Figures:
        totals: defaultdict[str, Decimal] = defaultdict(Decimal)
        for (currency, _day), amount in self.sums.items():
            totals[currency] += amount
        is_short = self.days and max(self.days) - min(self.days) < LONGEST_SPAN_IN_WEEKS
        period = "week" if is_short else "month"
        self.ahead.sort()
        return Figures(
            fields={
                role: [self.places[name] for name in names if name in self.places]
                for role, names in self.reader.roles.items()
            },
            totals=[
                Total(example=self.examples[currency], sum=str(totals[currency]))
                for currency, _records in self.currencies.most_common(MOST_CURRENCIES)
            ],
            other_currencies=max(0, len(totals) - MOST_CURRENCIES),
            in_cents=self.reader.in_cents and bool(totals),
            statuses=sorted(self.shares.values(), key=lambda share: -share["records"])[:MOST_STATUSES],
            left_out=self.left_out,
            without_amount=self.without_amount if totals else 0,
            period=period,
            series=self._series(period),
            ends=[end for end, _serial in self.ahead],
            serials=[serial for _end, serial in self.ahead],
        )

    def _share(self, status: str, serial: int) -> Share:
        id = status_id(status)
        first = Share(example=serial, records=0, counts=self.corrections.get(id, usually_counts(status)))
        share = self.shares_by_spelling[status] = self.shares.setdefault(id, first)
        return share

    def _add_date(self, serial: int, data: Data) -> date | None:
        if (found := self.reader.moment(data)) is None:
            return None
        moment, is_timed = found
        if (day := moment.date()) >= self.today:
            end = moment if is_timed else moment + _REST_OF_THE_DAY
            self.ahead.append((int(end.timestamp()), serial))
        self.days[day] += 1
        return day

    def _series(self, period: str) -> dict[str, str]:
        by_day: Mapping[date, Decimal | int] = self.days
        if self.currencies:
            [(main, _records)] = self.currencies.most_common(1)
            by_day = {day: sum for (currency, day), sum in self.sums.items() if day and currency == main}
        series: defaultdict[date, Decimal] = defaultdict(Decimal)
        for day, value in by_day.items():
            series[start_of(period, day)] += value
        return {start.isoformat(): str(value) for start, value in series.items()}
