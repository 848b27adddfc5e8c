"""A module's card: its figures for one period, in the reader's words."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from itertools import cycle
from zoneinfo import ZoneInfo

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from desk.dashboard.agenda import Agenda, load_records
from desk.dashboard.charts import Bar, bars_of
from desk.dashboard.figures import Cell, Figures
from desk.dashboard.models import CardSettings
from desk.dashboard.storing import current_figures
from office.models import Company
from records.admin.shape_form import question_about
from records.formatting import field_label, format_money, format_number, status_label
from records.models import Module
from records.shapes.queries import reader_for
from records.shapes.reader import Standing
from records.shapes.shape import Shape
from records.shapes.totals import Sum, Totals
from records.templatetags.records import money

PERIODS = {
    "month": gettext_lazy("This month"),
    "year": gettext_lazy("This year"),
    "all": gettext_lazy("All time"),
}
# Under this many records, a chart says less than a line.
FEWEST_CHARTED = 10
STATUSES_SHOWN = 6
TONES = ("first", "second", "third", "fourth", "fifth")


@dataclass(frozen=True)
class Status:
    label: str
    records: int
    standing: str
    tone: str


@dataclass(frozen=True)
class Progress:
    percent: int
    target: str


def cards_for(settings: Sequence[CardSettings], company: Company, period: str) -> list["Card"]:
    """In two queries however many there are, once their figures are stored."""
    figures = current_figures([each.module for each in settings], company)
    cards = [Card(each, own, company, period) for each, own in zip(settings, figures, strict=True)]
    load_records([card.agenda for card in cards])
    return cards


@dataclass
class Card:
    settings: CardSettings
    figures: Figures
    company: Company
    asked_period: str

    @property
    def module(self) -> Module:
        return self.settings.module

    @cached_property
    def shape(self) -> Shape:
        return Shape(**self.figures["shape"])

    @cached_property
    def agenda(self) -> Agenda:
        return Agenda(self.module, self.figures, reader_for(self.shape, self.company), self._today)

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
    def _today(self) -> date:
        return timezone.localdate(timezone=ZoneInfo(self.company.timezone))

    @cached_property
    def _months(self) -> list[Cell]:
        return [Cell(*cell) for cell in self.figures["months"]]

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
