"""A module as a table, with columns from its data."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import Any

from django.db.models import prefetch_related_objects
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from office.admin.pages import Crumb, Page
from office.text import fold
from records.admin.base import InModule, modules_crumb
from records.fields import date_fields_of, fields_of
from records.formatting import CURRENCY_FIELDS, STATUS_FIELDS, field_label, format_field, is_amount_field
from records.models import Data, Record
from records.queries import matching_serials, records_by_serial
from records.summaries import summarize_records

MOST_COLUMNS = 20
MOST_STATUSES = 30
CELL_LENGTH = 80
PERIODS = {
    "today": _("Today"),
    "upcoming": _("Upcoming"),
    "month": _("This month"),
    "past": _("Before today"),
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


def period_condition(period: str, today: date) -> dict[str, str]:
    first = today.replace(day=1)
    conditions = {
        "today": {"eq": today},
        "upcoming": {"gte": today},
        "month": {"gte": first, "lt": (first + timedelta(days=31)).replace(day=1)},
        "past": {"lt": today},
    }
    return {operator: day.isoformat() for operator, day in conditions[period].items()}


class TablePage(InModule, Page):
    template_name = "records/table.html"
    staff_allowed = True

    def get_title(self) -> str:
        return self.module.label

    def get_crumbs(self) -> list[Crumb]:
        return [modules_crumb()]

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        search, where = self.request.GET.get("search", "").strip(), self.where()
        order = self.request.GET.get("order") or (
            self.date_field if self.period in ("today", "upcoming") else ""
        )
        page = self.paginate(
            matching_serials(actor=self.actor, module=self.module, where=where, search=search, order=order)
        )
        records = records_by_serial(self.module, list(page))
        prefetch_related_objects(records, "person")
        columns = self.columns(order)
        return super().get_context_data(
            page=page,
            columns=columns,
            rows=[(record, _cells(record, columns)) for record in records],
            has_people=self.module.live_records().filter(person__isnull=False).exists(),
            has_keys=any(record.key for record in records),
            has_deleted=self.module.records.filter(deleted=True).exists(),
            periods=PERIODS if self.date_field else {},
            date_fields=[(name, field_label(name)) for name in date_fields_of(self.module)],
            statuses=self.statuses(),
            is_filtered=bool(search or where),
            **kwargs,
        )

    @cached_property
    def date_field(self) -> str:
        names, asked = date_fields_of(self.module), self.request.GET.get("by", "")
        return asked if asked in names else next(iter(names), "")

    @cached_property
    def status_field(self) -> str:
        return next((name for name in fields_of(self.module) if fold(name) in STATUS_FIELDS), "")

    @property
    def period(self) -> str:
        asked = self.request.GET.get("when", "")
        return asked if asked in PERIODS and self.date_field else ""

    def where(self) -> Data:
        where: Data = {}
        if self.period:
            where[self.date_field] = period_condition(self.period, timezone.localdate())
        if self.status_field and (status := self.request.GET.get("status")):
            where[self.status_field] = status
        return where

    def statuses(self) -> list[str]:
        if not self.status_field:
            return []
        groups = summarize_records(module=self.module, group_by=self.status_field)
        return [group.value for group in groups if group.value and isinstance(group.value, str)][
            :MOST_STATUSES
        ]

    def columns(self, order: str) -> list[Column]:
        fields = fields_of(self.module)
        # An amount is shown with its currency, which then needs no column.
        hidden = CURRENCY_FIELDS if any(map(is_amount_field, fields)) else ()
        return [
            Column(name, kind, {name: "ascending", f"-{name}": "descending"}.get(order, ""))
            for name, kind in fields.items()
            if fold(name) not in hidden
        ][:MOST_COLUMNS]


def _cells(record: Record, columns: list[Column]) -> list[tuple[str, str]]:
    return [
        (column.kind, Truncator(format_field(record.data, column.name)).chars(CELL_LENGTH))
        for column in columns
    ]
