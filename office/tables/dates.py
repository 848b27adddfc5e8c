"""Dates and times as French and English people write them."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import cache

from office.tables.cells import cell_text, plain_words

_MONTH_NAMES = [
    "janvier january janv jan", "fevrier february fevr fev feb", "mars march mar", "avril april avr apr",
    "mai may", "juin june jun", "juillet july juil jul", "aout august aug", "septembre september sept sep",
    "octobre october oct", "novembre november nov", "decembre december dec",
]  # fmt: skip
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, start=1) for name in names.split()}
_WEEKDAY = r"(?:(?:lun|mar|mer|jeu|ven|sam|dim|mon|tue|wed|thu|fri|sat|sun)[a-z]*) "
_DAY = r"(?P<day>\d\d?)(?: (?:er|st|nd|rd|th))?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_WORDED = [
    re.compile(rf"(?:{_WEEKDAY})?{_DAY} (?:de )?(?P<month>[a-z]+) (?:de )?{_YEAR}"),
    re.compile(rf"(?:{_WEEKDAY})?(?P<month>[a-z]+) {_DAY} {_YEAR}"),
]
_YEAR_FIRST = re.compile(r"(\d{4})([-/.])(\d\d?)\2(\d\d?)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)")
_VERSION_NUMBER = re.compile(r"(?:\d\.\d\d?|\d\d\.\d)\.\d\d")
_TIME = (
    r"(?P<hour>\d\d?)(?::| ?h ?)(?P<minute>\d\d)(?::(?P<second>\d\d)(?P<fraction>\.\d{1,9})?)?"
    r" ?(?P<half>[ap]\.?m\.?)?"
)
_TIME_ALONE = re.compile(_TIME, re.IGNORECASE)
_DATE_AND_TIME = re.compile(
    rf"(?P<date>.+?)(?:T|,? (?:à |at |- )?){_TIME} ?(?P<zone>Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)?", re.IGNORECASE
)
_ISO_MOMENT = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d\S*")
_MAX_LENGTH = 60
_SERIAL = re.compile(r"[1-5][0-9]{4}(?:[.,][0-9]+)?")
_EXCEL_EPOCH = datetime.fromisoformat("1899-12-30")
_COMPACT_YEAR_FIRST = re.compile(r"((?:19|20)\d\d)(0[1-9]|1[0-2])(\d\d)(?:[T ]?(\d\d)(\d\d)(\d\d)?)?")
_COMPACT_YEAR_LAST = re.compile(r"(\d\d?)(\d\d)((?:19|20)\d\d)")


def read_time(text: str) -> str | None:
    match = _TIME_ALONE.fullmatch(" ".join(text.split()))
    clock = _clock(match) if match else None
    return None if clock is None else cell_text(clock)


def read_date(text: str, *, day_first: bool) -> str | None:
    """The date, with its time if it has one, in ISO form. None if it is no date when read in that order."""
    if len(text) > _MAX_LENGTH:
        return None
    text = " ".join(text.split())
    with suppress(ValueError):
        if _ISO_MOMENT.fullmatch(text):
            datetime.fromisoformat(text)
            return text
        if not (match := _DATE_AND_TIME.fullmatch(text)):
            return _day(text, day_first).isoformat()
        if (clock := _clock(match)) is not None:
            zone = (match["zone"] or "").upper().replace("UTC", "Z").replace("GMT", "Z")
            moment = f"{_day(match['date'], day_first)}T{clock}{match['fraction'] or ''}{zone}"
            return datetime.fromisoformat(moment).isoformat()
    return None


def is_date(text: str) -> bool:
    return bool(read_date(text, day_first=True) or read_date(text, day_first=False))


def spelled_out(digits: str) -> str:
    """A date that was written as one number, such as 20270131 or Excel's 46418. Any other text as it is."""
    if _SERIAL.fullmatch(digits):
        moment = _EXCEL_EPOCH + timedelta(seconds=round(float(digits.replace(",", ".")) * 86_400))
        return moment.isoformat().removesuffix("T00:00:00")
    if found := _COMPACT_YEAR_FIRST.fullmatch(digits):
        clock = ":".join(filter(None, found.groups()[3:]))
        return f"{'-'.join(found.groups()[:3])} {clock}".strip()
    return "/".join(found.groups()) if (found := _COMPACT_YEAR_LAST.fullmatch(digits)) else digits


def month_named(word: str) -> int | None:
    return _MONTHS.get(word) or _foreign_months().get(word)


@cache
def _foreign_months() -> dict[str, int]:
    from babel.dates import get_month_names

    return {
        plain_words(name): number
        for language in ("de", "es", "it", "nl", "pt")
        for names in (
            get_month_names("wide", locale=language),
            get_month_names("abbreviated", locale=language),
        )
        for number, name in names.items()
    }


def _clock(match: re.Match[str]) -> time | None:
    hour, minute, second = int(match["hour"]), int(match["minute"]), int(match["second"] or 0)
    if match["half"] and hour <= 12:
        hour = hour % 12 + (12 if match["half"][0] in "pP" else 0)
    return time(hour, minute, second) if hour < 24 and minute < 60 and second < 60 else None


def _day(text: str, day_first: bool) -> date:
    if match := _YEAR_FIRST.fullmatch(text):
        return date(int(match[1]), int(match[3]), int(match[4]))
    if (match := _YEAR_LAST.fullmatch(text)) and not _VERSION_NUMBER.fullmatch(text):
        day, month = (match[1], match[3]) if day_first else (match[3], match[1])
        return date(_year(match[4]), int(month), int(day))
    words = plain_words(text)
    for pattern in _WORDED:
        if (match := pattern.fullmatch(words)) and (number := month_named(match["month"])):
            return date(_year(match["year"]), number, int(match["day"]))
    raise ValueError(text)


def _year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) == 4 else year + (2000 if year < 50 else 1900)
