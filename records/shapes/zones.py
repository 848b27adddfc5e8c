"""Time zones as a column of an export names them."""

import re
from datetime import timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

# Hours ahead of UTC. Abbreviations that several parts of the world use, such as CST and IST, are left out.
_OFFSETS = {
    "UTC": 0,
    "GMT": 0,
    "WET": 0,
    "WEST": 1,
    "BST": 1,
    "CET": 1,
    "CEST": 2,
    "EET": 2,
    "EEST": 3,
    "PST": -8,
    "PDT": -7,
    "MST": -7,
    "MDT": -6,
    "EST": -5,
    "EDT": -4,
}
_OFFSET = re.compile(r"(?:UTC|GMT)? ?([-+])(0?\d|1[0-4])(?::?([0-5]\d))?")
_places = cache(available_timezones)


def as_zone(text: str) -> tzinfo | None:
    """“PDT”, “GMT+02:00” or “Europe/London”."""
    if text in _OFFSETS:
        return timezone(timedelta(hours=_OFFSETS[text]))
    if found := _OFFSET.fullmatch(text):
        offset = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
        return timezone(offset if found[1] == "+" else -offset)
    return ZoneInfo(text) if text in _places() else None
