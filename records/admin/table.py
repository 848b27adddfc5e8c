"""A module as a table, with columns from its data."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, time
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from office.admin.pages import Crumb, Page, Text
from records.admin.base import InModule, modules_crumb
from records.admin.shape_form import question_about
from records.admin.table_search import DisplayedValues
from records.briefs import Brief
from records.fields import date_fields_of, fields_of
from records.formatting import field_label, format_field
from records.models import Module, Record
from records.modules import visible_modules
from records.queries import matching_serials
from records.reading import stream
from records.shapes.guessing import statuses_in
from records.shapes.queries import reader_for, shape_of, survey_of
from records.shapes.reader import Entry, Reader
from records.shapes.shape import Shape
from records.shapes.statuses import status_key, status_text
from records.shapes.totals import total

MOST_COLUMNS = 20
MOST_STATUSES = 30
CELL_LENGTH = 80
PERIODS = {
    "today": _("Today"),
    "upcoming": _("Upcoming"),
    "month": _("This month"),
    "last_month": _("Last month"),
    "year": _("This year"),
    "last_year": _("Last year"),
    "past": _("Before today"),
    "undated": _("No date"),
}
# What the lines of a card link to.
PARTS: dict[str, tuple[Text, Callable[[Entry], bool]]] = {
    "counted": (_("Counted in the totals"), lambda entry: entry.counts),
    "owed": (_("Still to collect"), lambda entry: entry.is_owed),
    "to_pay": (_("Still to pay"), lambda entry: entry.is_to_pay),
    "left_out": (_("Left out of the totals"), lambda entry: not (entry.counts or entry.is_unpaid)),
    "no_amount": (_("No amount that can be read"), lambda entry: entry.counts and entry.amount is None),
}


@dataclass(frozen=True)
class Column:
    name: str
    kind: str
    # "ascending", "descending" or empty, as aria-sort has it.
    sorted: str

    @property
    def label(self) -> str:
        return field_label(self.name)

    @property
    def next_order(self) -> str:
        return f"-{self.name}" if self.sorted == "ascending" else self.name


def in_period(period: str, day: date | None, today: date) -> bool:
    if day is None:
        return period == "undated"
    months_ago = 12 * (today.year - day.year) + today.month - day.month
    match period:
        case "today":
            return day == today
        case "upcoming":
            return day >= today
        case "past":
            return day < today
        case "month" | "last_month":
            return months_ago == (period == "last_month")
        case "year" | "last_year":
            return today.year - day.year == (period == "last_year")
    return False


class TablePage(InModule, Page):
    template_name = "records/table.html"
    staff_allowed = True

    def get_title(self) -> str:
        return self.module.label

    def get_crumbs(self) -> list[Crumb]:
        return [modules_crumb()]

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        order = self.request.GET.get("order") or (
            self.date_field if self.period in ("today", "upcoming") else ""
        )
        entries = self.matching_entries(order)
        page = self.paginate(list(entries))
        found = self.records.prefetch_related("person").in_bulk(list(page), field_name="serial")
        records = [found[serial] for serial in page if serial in found]
        columns = self.columns(order)
        return super().get_context_data(
            page=page,
            columns=columns,
            rows=[(record, _cells(record, columns, self.reader)) for record in records],
            briefs=[Brief.of(record, self.reader) for record in records],
            totals=total(entries.values()),
            shape=self.shape,
            question=question_about(self.shape),
            has_people=self.records.filter(person__isnull=False).exists(),
            has_keys=any(record.key for record in records),
            has_deleted=self.module.records.filter(deleted=True).exists(),
            periods=PERIODS if self.date_field else {},
            date_fields=[(name, field_label(name)) for name in self.date_fields],
            statuses=statuses_in(survey_of(self.module), self.shape)[:MOST_STATUSES],
            is_filtered=bool(self.search or self.period or self.status or self.part),
            **kwargs,
        )

    @cached_property
    def shape(self) -> Shape:
        return shape_of(self.module)

    @cached_property
    def reader(self) -> Reader:
        is_usual = self.date_field == (self.shape.date or "")
        return reader_for(self.shape if is_usual else replace(self.shape, date=self.date_field))

    @cached_property
    def archives(self) -> list[Module]:
        """Those that this actor may see."""
        return list(visible_modules(self.actor).filter(archive_of=self.module))

    @property
    def can_show_archives(self) -> bool:
        return 0 < len(self.archives) == len(self.module.with_archives()) - 1

    @cached_property
    def shows_archives(self) -> bool:
        return bool(self.request.GET.get("archives")) and self.can_show_archives

    @property
    def records(self) -> QuerySet[Record]:
        return self.module.live_records(archives=self.shows_archives)

    @cached_property
    def date_fields(self) -> list[str]:
        return list(dict.fromkeys(filter(None, [self.shape.date, *date_fields_of(self.module)])))

    @cached_property
    def date_field(self) -> str:
        asked = self.request.GET.get("by", "")
        return asked if asked in self.date_fields else next(iter(self.date_fields), "")

    @cached_property
    def period(self) -> str:
        asked = self.request.GET.get("when", "")
        return asked if asked in PERIODS and self.date_field else ""

    @cached_property
    def part(self) -> str:
        asked = self.request.GET.get("show", "")
        return asked if asked in PARTS else ""

    @property
    def part_label(self) -> Text:
        return PARTS[self.part][0] if self.part else ""

    @cached_property
    def status(self) -> str:
        return status_key(status_text(self.request.GET.get("status")))

    @cached_property
    def search(self) -> str:
        return self.request.GET.get("search", "").strip()

    def matching_entries(self, order: str) -> dict[int, Entry]:
        """By serial, in the table's order."""
        today, entries = timezone.localdate(), {}
        displayed = DisplayedValues(self.search, self.reader)
        for serial, data in stream(self.records):
            if self._keeps(entry := self.reader.read(data), today):
                entries[serial] = entry
                displayed.note(serial, data)
        serials = matching_serials(
            actor=self.actor,
            module=self.module,
            search="" if displayed.exact else self.search,
            order=order,
            archives=self.shows_archives,
            shown=displayed.texts,
        )
        serials = [serial for serial in serials if serial in (displayed.exact or entries)]
        if order.removeprefix("-") == self.shape.date == self.date_field and self.shape.time:
            # The time has a field of its own, and orders each day.
            dated = [serial for serial in serials if entries[serial].day]
            dated.sort(key=lambda serial: _moment(entries[serial]), reverse=order.startswith("-"))
            serials = list(dict.fromkeys([*dated, *serials]))
        return {serial: entries[serial] for serial in serials}

    def _keeps(self, entry: Entry, today: date) -> bool:
        return (
            (not self.period or in_period(self.period, entry.day, today))
            and (not self.status or status_key(entry.status) == self.status)
            and (not self.part or PARTS[self.part][1](entry))
        )

    def columns(self, order: str) -> list[Column]:
        fields: dict[str, str] = {}
        for module in [self.module, *(self.archives if self.shows_archives else ())]:
            fields = fields | {name: kind for name, kind in fields_of(module).items() if name not in fields}
        # An amount is shown with its currency, which then needs no column.
        hidden = self.shape.fields_for("currency") if self.shape.money_fields else ()
        return [
            Column(name, kind, {name: "ascending", f"-{name}": "descending"}.get(order, ""))
            for name, kind in fields.items()
            if name not in hidden
        ][:MOST_COLUMNS]


def _moment(entry: Entry) -> tuple[date, time]:
    return entry.day or date.max, entry.time or time.max


def _cells(record: Record, columns: list[Column], reader: Reader) -> list[tuple[str, str]]:
    return [
        (column.kind, Truncator(format_field(record.data, column.name, reader)).chars(CELL_LENGTH))
        for column in columns
    ]
