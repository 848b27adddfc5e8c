"""Reads values as agents and people really write them: numbers as text, dates with or without a time."""

import re
from collections.abc import Callable
from datetime import date, datetime, tzinfo
from decimal import Decimal
from functools import lru_cache
from typing import Any
from zoneinfo import ZoneInfo

from office.company import current_company
from office.tables.numbers import read_number
from records.models import Data

_LONGEST_NUMBER = 60
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?")
_DIGIT = re.compile("[0-9]")
# Years stay clear of the calendar's ends, where a change of zone would overflow.
_ISO_DATE = re.compile(r"[12][0-9]{3}-[0-9]{2}-[0-9]{2}(?:[T ][0-9]{2}:[0-9]{2}[-+0-9:.,Z]{0,22})?")
_DAY_LENGTH = len("2027-01-31")


def company_zone() -> ZoneInfo:
    return ZoneInfo(current_company().timezone)


def getter(field: str) -> Callable[[Data], Any]:
    """Reads a field, None where it is missing. Dots reach nested fields, unless a name has them itself."""
    if "." not in field:
        return lambda data: data.get(field)
    steps = field.split(".")

    def nested(data: Data) -> Any:
        if field in data:
            return data[field]
        value: Any = data
        for step in steps:
            if isinstance(value, dict):
                value = value.get(step)
            elif isinstance(value, list) and step.isdecimal() and len(step) < 6 and int(step) < len(value):
                value = value[int(step)]
            else:
                return None
        return value

    return nested


def is_number(value: Any) -> bool:
    return type(value) in (int, float)


def as_number(value: Any) -> Decimal | None:
    """12.5, "12.50" and "12,50 €" are numbers. true, the postcode "01400" and a doubtful "1,234" aren’t."""
    if is_number(value):
        return Decimal(repr(value))
    if not isinstance(value, str) or len(value) > _LONGEST_NUMBER:
        return None
    if _PLAIN_NUMBER.fullmatch(value):
        return Decimal(value)
    return _written_number(value) if _DIGIT.search(value) and not _ISO_DATE.match(value) else None


@lru_cache(maxsize=4096)
def _written_number(text: str) -> Decimal | None:
    reading = read_number(text.strip())
    if reading is None or reading.is_ambiguous:
        return None
    return Decimal(repr(next(iter(reading.by_decimal_mark.values()))))


def looks_like_a_date(value: Any) -> bool:
    return isinstance(value, str) and bool(_ISO_DATE.fullmatch(value))


def has_time(value: str) -> bool:
    return len(value) > _DAY_LENGTH


def as_moment(value: Any, zone: tzinfo) -> datetime | None:
    """An ISO date in `zone`, which is also where a time with no zone is. A date alone is its midnight."""
    return _moment(value, zone) if looks_like_a_date(value) else None


@lru_cache(maxsize=4096)
def _moment(text: str, zone: tzinfo) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    if moment.tzinfo:
        return moment.astimezone(zone)
    return datetime.combine(moment, moment.time(), zone)


def as_day(value: Any, zone: tzinfo) -> date | None:
    moment = as_moment(value, zone)
    return moment.date() if moment else None
