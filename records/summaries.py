"""Counts and exact sums, by group."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, tzinfo
from decimal import Decimal, localcontext
from functools import lru_cache
from typing import Any

from django.utils.translation import gettext as _

from office.refusals import invalid_argument
from records.doubts import Doubts
from records.models import Data, Module, compact_json
from records.queries import rows_where, sort_key
from records.values import as_day, as_number, company_zone, getter

PERIODS: dict[str, Callable[[date], str]] = {
    "day": date.isoformat,
    "week": lambda day: "{}-W{:02}".format(*day.isocalendar()),
    "month": lambda day: day.isoformat()[:7],
    "year": lambda day: str(day.year),
}
# Enough digits to add the largest double to the smallest without rounding.
EXACT_DIGITS = 1000
# To a dict, true is 1, and the other two can't be keys at all.
_UNFIT_AS_KEYS = frozenset({bool, dict, list})


@dataclass
class Group:
    value: Any
    count: int = 0
    sum: Decimal = Decimal(0)
    # Values of the summed field that are no number.
    skipped: int = 0


def summarize_records(
    *,
    module: Module,
    where: Data | None = None,
    sum: str = "",
    group_by: str = "",
    period: str = "",
    doubts: Doubts | None = None,
) -> list[Group]:
    """In the order of their values. Records without one make the last group, None."""
    if period and not group_by:
        raise invalid_argument("group_by", _("With a period, name the date field in group_by."))
    zone = company_zone()
    group_of, amount_of = _grouper(group_by, period, zone), getter(sum)
    groups: dict[Any, Group] = {} if group_by else {None: Group(None)}
    with localcontext(prec=EXACT_DIGITS):
        for _serial, data in rows_where(module.live_records(), where or {}, zone, doubts):
            value = group_of(data)
            identity = (compact_json(value),) if type(value) in _UNFIT_AS_KEYS else value
            group = groups.get(identity) or groups.setdefault(identity, Group(value))
            group.count += 1
            if sum and (amount := amount_of(data)) is not None:
                if (number := as_number(amount)) is None:
                    group.skipped += 1
                else:
                    group.sum += number
    return sorted(groups.values(), key=lambda group: (group.value is None, sort_key(group.value, zone)))


def _grouper(field: str, period: str, zone: tzinfo) -> Callable[[Data], Any]:
    if not field:
        return lambda data: None
    read = getter(field)
    if not period:
        return read

    @lru_cache(maxsize=1024)
    def period_of(text: str) -> str | None:
        return PERIODS[period](day) if (day := as_day(text, zone)) else None

    return lambda data: period_of(value) if isinstance(value := read(data), str) else None
