"""A module's card: its figures for one period, in the reader's words."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cached_property
from itertools import cycle
from zoneinfo import ZoneInfo

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from desk.dashboard.charts import Bar, bars_of, short_month
from desk.dashboard.figures import Cell, Figures
from desk.dashboard.models import CardSettings
from desk.dashboard.storing import current_figures
from office.models import Company
from records.admin.shape_form import question_about
from records.formatting import field_label, format_money, format_number, record_label, status_label
from records.models import Module, Record
from records.shapes.queries import holds_bookings, reader_for
from records.shapes.reader import Reader, Standing
from records.shapes.shape import Shape
from records.shapes.totals import Sum, Totals
from records.templatetags.records import money
from records.values import looks_like_a_date

PERIODS = {
    "month": gettext_lazy("This month"),
    "year": gettext_lazy("This year"),
    "all": gettext_lazy("All time"),
}
# Under this many records, a chart says less than a line.
FEWEST_CHARTED = 10
STATUSES_SHOWN = 6
UPCOMING_SHOWN = 5
TODAY_SHOWN = 5
TONES = ("first", "second", "third", "fourth", "fifth")


@dataclass(frozen=True)
class Status:
    label: str
    records: int
    standing: str
    tone: str


@dataclass(frozen=True)
class Dated:
    record: Record
    label: str
    day: date
    time: time | None

    @property
    def month(self) -> str:
        return short_month(self.day)


@dataclass(frozen=True)
class Progress:
    percent: int
    target: str


def cards_for(settings: Sequence[CardSettings], company: Company, period: str) -> list["Card"]:
    """In two queries however many there are, once their figures are stored."""
    records: dict[int, Record] = {}
    figures = current_figures([each.module for each in settings], company)
    cards = [Card(each, own, company, period, records) for each, own in zip(settings, figures, strict=True)]
    serials = {serial for card in cards for serial in card.serials_shown}
    quoted = Record.objects.filter(serial__in=serials).select_related("person")
    needed = ("serial", "data", "person__name", "person__emails", "person__phones")
    records.update((record.serial, record) for record in quoted.only(*needed))
    return cards


@dataclass
class Card:
    settings: CardSettings
    figures: Figures
    company: Company
    asked_period: str
    # By serial, the records that the page lists.
    records: Mapping[int, Record]

    @property
    def module(self) -> Module:
        return self.settings.module

    @cached_property
    def shape(self) -> Shape:
        return Shape(**self.figures["shape"])

    @cached_property
    def question(self) -> str:
        return question_about(self.shape)

    @cached_property
    def period(self) -> str:
        return self.asked_period if self.shape.date else "all"

    @property
    def period_label(self) -> str:
        return str(PERIODS[self.period])

    @cached_property
    def overall(self) -> Totals:
        return self._totals("")

    @cached_property
    def current(self) -> Totals:
        return self.overall if self.period == "all" else self._totals(self._prefix(self._today))

    @cached_property
    def previous(self) -> Totals:
        """Last month, or last year."""
        first = self._today.replace(day=1) if self.period == "month" else self._today.replace(month=1, day=1)
        return self._totals(self._prefix(first - timedelta(days=1)))

    @cached_property
    def headline(self) -> str:
        return self._shown(self.current.counted)

    @cached_property
    def previous_headline(self) -> str:
        return self._shown(self.previous.counted)

    @cached_property
    def overall_headline(self) -> str:
        return self._shown(self.overall.counted)

    @property
    def owed(self) -> Sum:
        """Whatever the period: an old debt is still one."""
        return self.overall.owed

    @property
    def to_pay(self) -> Sum:
        return self.overall.to_pay

    @property
    def counted_without_status(self) -> int:
        """Beside records that have one."""
        cells = self._cells(self._prefix(self._today)) if self.shape.status else []
        return sum(cell.records for cell in cells if not cell.status and cell.sum is not None)

    @cached_property
    def undated(self) -> int:
        return sum(cell.records for cell in self._months if not cell.start) if self.shape.date else 0

    @cached_property
    def currency(self) -> str:
        """That of the chart and the target: the company's, unless the module has only others."""
        used = self.overall.counted.amounts
        return self.company.currency if self.company.currency in used or not used else next(iter(used))

    @cached_property
    def progress(self) -> Progress | None:
        target = self.settings.target
        if not target or self.period != "month" or self.shape.is_money_in_doubt:
            return None
        counted = self.current.counted
        reached = counted.amounts.get(self.currency, 0) if self.shape.has_amounts else counted.records
        return Progress(int(100 * max(reached, 0) / target), self._format(target))

    @cached_property
    def table_url(self) -> str:
        return reverse("admin:module", args=[self.module.name])

    @cached_property
    def period_url(self) -> str:
        """The table of the very records that the card read."""
        return f"{self.table_url}?archives=1" + ("" if self.period == "all" else f"&when={self.period}")

    @cached_property
    def settings_url(self) -> str:
        return reverse("admin:card", args=[self.module.name])

    @property
    def formula(self) -> str:
        shape = self.shape
        names = {"amount": field_label(shape.amount or ""), "minus": field_label(shape.minus or "")}
        if shape.amount and shape.minus:
            return _("“%(amount)s” less “%(minus)s”") % names
        return (_("“%(amount)s”") if shape.amount else _("“%(minus)s”, as negative")) % names

    @property
    def negative_values(self) -> str:
        return ", ".join(
            status_label(value) for values in self.shape.negative_when.values() for value in values
        )

    @property
    def is_small(self) -> bool:
        return self.overall.records < FEWEST_CHARTED

    @cached_property
    def bars(self) -> list[Bar]:
        series: defaultdict[str, Decimal] = defaultdict(Decimal)
        for cell in [Cell(*cell) for cell in self.figures["weeks"]] or self._months:
            if cell.start and cell.standing == Standing.COUNTED:
                if not self.shape.gives_money:
                    series[cell.start] += cell.records
                elif cell.sum and cell.currency == self.currency:
                    series[cell.start] += Decimal(cell.sum)
        return bars_of(series, "week" if self.figures["weeks"] else "month", self._today, self._format)

    @cached_property
    def statuses(self) -> list[Status]:
        """Those of the period, the most used first."""
        uses: Counter[tuple[str, str]] = Counter()
        for cell in self._cells(self._prefix(self._today)):
            if cell.status:
                standing = Standing.OWED.value if cell.standing == Standing.TO_PAY else cell.standing
                uses[cell.status, standing] += cell.records
        tones = cycle(TONES)
        return [
            Status(
                status_label(self.figures["statuses"][status]),
                records,
                standing,
                next(tones) if standing in (Standing.COUNTED, Standing.OWED) else "left-out",
            )
            for (status, standing), records in uses.most_common(2 * STATUSES_SHOWN)
        ]

    @cached_property
    def split(self) -> list[Status]:
        """The main statuses, and one for all other records."""
        shown = sorted(self.statuses[:STATUSES_SHOWN], key=lambda status: status.tone == "left-out")
        others = self.current.records - sum(status.records for status in shown)
        if not shown or others <= 0:
            return shown
        label = _("Other") if len(self.statuses) > STATUSES_SHOWN else _("No status")
        return [*shown, Status(label, others, Standing.COUNTED, "other")]

    @property
    def counted_statuses(self) -> str:
        return ", ".join(status.label for status in self.statuses if status.standing == Standing.COUNTED)

    @property
    def left_out_statuses(self) -> str:
        return ", ".join(status.label for status in self.statuses if status.tone == "left-out")

    @cached_property
    def todays_serials(self) -> list[int]:
        """Today's bookings, those already over included."""
        if not holds_bookings(self.module):
            return []
        return self.figures["serials"][self._first_on(self._today) : self._first_on(self._tomorrow)]

    @cached_property
    def ahead(self) -> list[int]:
        """The serials from tomorrow on."""
        return self.figures["serials"][self._first_on(self._tomorrow) :]

    @property
    def serials_shown(self) -> list[int]:
        return [*self._next_today, *self.ahead[:UPCOMING_SHOWN]]

    @property
    def today(self) -> list[Dated]:
        return self._dated(self._next_today)

    @cached_property
    def upcoming(self) -> list[Dated]:
        return self._dated(self.ahead[:UPCOMING_SHOWN])

    @cached_property
    def _next_today(self) -> list[int]:
        """On a busy day, those that are over give way to those to come."""
        over = bisect_left(self.figures["ends"], timezone.now().timestamp()) - self._first_on(self._today)
        return self.todays_serials[: max(over, 0) + TODAY_SHOWN][-TODAY_SHOWN:]

    @cached_property
    def _today(self) -> date:
        return timezone.localdate(timezone=ZoneInfo(self.company.timezone))

    @property
    def _tomorrow(self) -> date:
        return self._today + timedelta(days=1)

    @cached_property
    def _months(self) -> list[Cell]:
        return [Cell(*cell) for cell in self.figures["months"]]

    @cached_property
    def _reader(self) -> Reader:
        return reader_for(self.shape, self.company)

    def _first_on(self, day: date) -> int:
        midnight = datetime.combine(day, time.min, ZoneInfo(self.company.timezone))
        return bisect_left(self.figures["ends"], midnight.timestamp())

    def _prefix(self, day: date) -> str:
        """What the ISO days of this day's period start with."""
        return {"month": day.isoformat()[:7], "year": day.isoformat()[:4], "all": ""}[self.period]

    def _cells(self, prefix: str) -> list[Cell]:
        return [cell for cell in self._months if cell.start.startswith(prefix)]

    def _totals(self, prefix: str) -> Totals:
        totals = Totals()
        for cell in self._cells(prefix):
            amount = None if cell.sum is None else Decimal(cell.sum)
            totals.sum_for(Standing(cell.standing)).add(amount, cell.currency, cell.records)
        return totals

    def _shown(self, total: Sum) -> str:
        return money(total) or self._format(Decimal(0 if self.shape.gives_money else total.records))

    def _format(self, value: Decimal) -> str:
        return format_money(value, self.currency) if self.shape.gives_money else format_number(value)

    def _dated(self, serials: list[int]) -> list[Dated]:
        records = [self.records[serial] for serial in serials if serial in self.records]
        return [
            Dated(record, self._label(record), entry.day, entry.time)
            for record in records
            if (entry := self._reader.read(record.data)).day
        ]

    def _label(self, record: Record) -> str:
        times = self.shape.fields_for("time")
        undated = {
            name: value
            for name, value in record.data.items()
            if not (looks_like_a_date(value) or name in times)
        }
        return record_label(Record(data=undated))
