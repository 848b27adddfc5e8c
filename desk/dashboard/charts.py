"""The bars of a card's chart."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from babel.dates import get_month_names
from django.utils.dates import MONTHS
from django.utils.formats import date_format
from django.utils.text import capfirst
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from desk.dashboard.figures import start_of

MOST_BARS = 12
FEWEST_BARS = 6
MOST_BARS_AHEAD = 2


@dataclass(frozen=True)
class Bar:
    name: str
    tick: str
    value: str
    # In percent of the chart's height.
    bottom: int
    height: int
    # "past", "current" or "future".
    when: str
    is_featured: bool


def bars_of(
    series: Mapping[str, Decimal], period: str, today: date, show: Callable[[Decimal], str]
) -> list[Bar]:
    if not series:
        return []
    current = start_of(period, today)
    starts = _window(sorted(map(date.fromisoformat, series)), period, current)
    values = [series.get(start.isoformat(), Decimal(0)) for start in starts]
    floor = min(Decimal(0), *values)
    span = max(Decimal(0), *values) - floor or 1
    featured = min(starts, key=lambda start: abs(start - current))
    return [
        Bar(
            name=_name(period, start),
            tick=_tick(period, start, len(starts), index),
            value=show(value),
            bottom=round((min(value, Decimal(0)) - floor) / span * 100),
            height=round(abs(value) / span * 100),
            when="current" if start == current else "past" if start < current else "future",
            is_featured=start == featured,
        )
        for index, (start, value) in enumerate(zip(starts, values, strict=True))
    ]


def short_month(day: date) -> str:
    """As calendars write it, where Django would cut “août” to three letters."""
    return str(get_month_names("abbreviated", locale=(get_language() or "en")[:2])[day.month])


def _window(filled: list[date], period: str, current: date) -> list[date]:
    """The periods round today, or where there is nothing in those, round the nearest that has something."""

    def shift(start: date, steps: int) -> date:
        if period == "week":
            return start + timedelta(weeks=steps)
        year, month = divmod(start.year * 12 + start.month - 1 + steps, 12)
        return date(year, month + 1, 1)

    horizon = shift(current, MOST_BARS_AHEAD)
    last = max((start for start in filled if start <= horizon), default=None)
    if last is None:
        last = min(filled[-1], shift(filled[0], MOST_BARS - 1))
    elif shift(current, 1 - MOST_BARS) <= last < current:
        last = current
    starts = [shift(last, -steps) for steps in reversed(range(MOST_BARS))]
    first = min(start for start in filled if start >= starts[0])
    return starts[min(starts.index(first), MOST_BARS - FEWEST_BARS) :]


def _name(period: str, start: date) -> str:
    if period == "week":
        return _("Week of %(day)s") % {"day": date_format(start, "DATE_FORMAT")}
    return f"{capfirst(MONTHS[start.month])} {start.year}"


def _tick(period: str, start: date, bars: int, index: int) -> str:
    """Where the bars are narrow, every other one has a label, the last included."""
    if bars > FEWEST_BARS and (bars - index) % 2 == 0:
        return ""
    month = short_month(start)
    return f"{start.day} {month}" if period == "week" else month
