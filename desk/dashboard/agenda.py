"""A module's records to come, as the home page lists them."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from functools import cached_property

from django.utils import timezone

from desk.dashboard.charts import short_month
from desk.dashboard.figures import Figures
from records.formatting import record_label
from records.models import Module, Record
from records.shapes.queries import holds_bookings
from records.shapes.reader import Reader
from records.values import looks_like_a_date

UPCOMING_SHOWN = 5
TODAY_SHOWN = 5


@dataclass(frozen=True)
class Dated:
    record: Record
    label: str
    day: date
    time: time | None

    @property
    def month(self) -> str:
        return short_month(self.day)


@dataclass
class Agenda:
    module: Module
    figures: Figures
    reader: Reader
    # Today, where the company is.
    day: date
    # By serial, the records that the page lists.
    records: Mapping[int, Record] = field(default_factory=dict)

    @cached_property
    def todays_serials(self) -> list[int]:
        """Today's bookings, those already over included."""
        if not holds_bookings(self.module):
            return []
        return self.figures["serials"][self._first_on(self.day) : self._first_on(self._tomorrow)]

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
        over = bisect_left(self.figures["ends"], timezone.now().timestamp()) - self._first_on(self.day)
        return self.todays_serials[: max(over, 0) + TODAY_SHOWN][-TODAY_SHOWN:]

    @property
    def _tomorrow(self) -> date:
        return self.day + timedelta(days=1)

    def _first_on(self, day: date) -> int:
        midnight = datetime.combine(day, time.min, self.reader.zone)
        return bisect_left(self.figures["ends"], midnight.timestamp())

    def _dated(self, serials: list[int]) -> list[Dated]:
        records = [self.records[serial] for serial in serials if serial in self.records]
        return [
            Dated(record, self._label(record), entry.day, entry.time)
            for record in records
            if (entry := self.reader.read(record.data)).day
        ]

    def _label(self, record: Record) -> str:
        times = self.reader.shape.fields_for("time")
        undated = {
            name: value
            for name, value in record.data.items()
            if not (looks_like_a_date(value) or name in times)
        }
        return record_label(Record(data=undated))


def load_records(agendas: Sequence[Agenda]) -> None:
    """Those that they show, in one query."""
    serials = {serial for agenda in agendas for serial in agenda.serials_shown}
    quoted = Record.objects.filter(serial__in=serials).select_related("person")
    needed = ("serial", "data", "person__name", "person__emails", "person__phones")
    records = {record.serial: record for record in quoted.only(*needed)}
    for agenda in agendas:
        agenda.records = records
