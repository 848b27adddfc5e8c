"""A module's card: its figures, with the words that they leave in the records."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from decimal import Decimal
from functools import cached_property
from itertools import cycle
from zoneinfo import ZoneInfo

from django.utils import timezone
from django.utils.text import Truncator, capfirst
from django.utils.translation import gettext as _

from desk.dashboard.charts import Bar, bars_of, short_month
from desk.dashboard.conventions import holds_bookings, status_id, usually_counts
from desk.dashboard.figures import Figures
from desk.dashboard.models import CardSettings
from desk.dashboard.reader import Reader
from desk.dashboard.storing import current_figures
from office.models import Company
from records.formatting import format_money, format_number, format_value, record_label
from records.models import Data, Module, Record
from records.values import looks_like_a_date

STATUSES_SHOWN = 6
UPCOMING_SHOWN = 5
WORD_LENGTH = 40
TONES = ("first", "second", "third", "fourth", "fifth")


@dataclass(frozen=True)
class Status:
    id: str
    label: str
    records: int
    counts: bool
    usually_counts: bool
    tone: str


@dataclass(frozen=True)
class Upcoming:
    record: Record
    label: str
    moment: datetime
    is_timed: bool

    @property
    def month(self) -> str:
        return short_month(self.moment)


def cards_for(settings: Sequence[CardSettings], company: Company) -> list["Card"]:
    """In two queries however many there are, once their figures are stored."""
    records: dict[int, Record] = {}
    figures = current_figures(settings, company)
    cards = [Card(each.module, own, company, records) for each, own in zip(settings, figures, strict=True)]
    serials = {serial for card in cards for serial in card.serials()}
    quoted = Record.objects.filter(serial__in=serials).select_related("person")
    needed = ("serial", "data", "person__name", "person__emails", "person__phones")
    records.update((record.serial, record) for record in quoted.only(*needed))
    return cards


@dataclass
class Card:
    module: Module
    figures: Figures
    company: Company
    # By serial, the records that the figures point to.
    records: Mapping[int, Record]

    def serials(self) -> list[int]:
        return [
            *(serial for places in self.figures["fields"].values() for serial, _place in places),
            *(total["example"] for total in self.figures["totals"]),
            *(share["example"] for share in self.figures["statuses"]),
            *self.ahead[:UPCOMING_SHOWN],
        ]

    @cached_property
    def reader(self) -> Reader:
        # A slice, as the record may have lost that field since the page began.
        roles = {
            role: [name for serial, place in places for name in list(self._data(serial))[place : place + 1]]
            for role, places in self.figures["fields"].items()
        }
        return Reader(roles, ZoneInfo(self.company.timezone), self.company.currency)

    @property
    def counted(self) -> int:
        return self.module.count - self.figures["left_out"]

    @cached_property
    def totals(self) -> list[str]:
        totals = zip(self.figures["totals"], self._currencies, strict=True)
        return [format_money(Decimal(total["sum"]), currency) for total, currency in totals]

    @cached_property
    def bars(self) -> list[Bar]:
        def show(value: Decimal) -> str:
            return format_money(value, self._currencies[0]) if self._currencies else format_number(value)

        today = timezone.localdate(timezone=self.reader.zone)
        return bars_of(self.figures["series"], self.figures["period"], today, show)

    @cached_property
    def statuses(self) -> list[Status]:
        tones, statuses = cycle(TONES), []
        for share in self.figures["statuses"]:
            data = self._data(share["example"])
            text, counts = self.reader.status(data), share["counts"]
            label = _shortened(str(capfirst(format_value(self.reader.written_status(data)))))
            tone = next(tones) if counts else "left-out"
            statuses.append(
                Status(status_id(text), label, share["records"], counts, usually_counts(text), tone)
            )
        return statuses

    @cached_property
    def split(self) -> list[Status]:
        """The main statuses, and one for all other records."""
        shown = sorted(self.statuses[:STATUSES_SHOWN], key=lambda status: not status.counts)
        others = self.module.count - sum(status.records for status in shown)
        if not shown or others <= 0:
            return shown
        label = _("Other") if len(self.statuses) > STATUSES_SHOWN else _("No status")
        return [*shown, Status("", label, others, counts=True, usually_counts=True, tone="other")]

    @property
    def left_out_statuses(self) -> str:
        return ", ".join([status.label for status in self.statuses if not status.counts][:STATUSES_SHOWN])

    @cached_property
    def ahead(self) -> list[int]:
        """Serials. Today's bookings are still to come, whereas today's payments have been made."""
        since = timezone.localtime(timezone=ZoneInfo(self.company.timezone))
        if not holds_bookings(self.module.name):
            since = datetime.combine(since + timedelta(days=1), time.min, since.tzinfo)
        return self.figures["serials"][bisect_left(self.figures["ends"], int(since.timestamp())) :]

    @cached_property
    def upcoming(self) -> list[Upcoming]:
        return [
            Upcoming(self.records[serial], self._label(self._data(serial)), *found)
            for serial in self.ahead[:UPCOMING_SHOWN]
            if (found := self.reader.moment(self._data(serial)))
        ]

    @cached_property
    def _currencies(self) -> list[str]:
        examples = (self._data(total["example"]) for total in self.figures["totals"])
        return [_shortened(self.reader.currency(data)) for data in examples]

    def _data(self, serial: int) -> Data:
        return self.records[serial].data if serial in self.records else {}

    def _label(self, data: Data) -> str:
        times = self.reader.roles["time"]
        undated = {
            name: value for name, value in data.items() if not (looks_like_a_date(value) or name in times)
        }
        return record_label(Record(data=undated))


def _shortened(text: str) -> str:
    return text if len(text) <= WORD_LENGTH else Truncator(text).chars(WORD_LENGTH)
