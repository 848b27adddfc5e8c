"""Reads a record as its module's shape says."""

import re
from collections.abc import Callable
from datetime import UTC, date, datetime, time, tzinfo
from decimal import Decimal
from enum import StrEnum
from functools import lru_cache
from operator import methodcaller
from typing import Any, NamedTuple
from unicodedata import normalize

from babel.numbers import is_currency

from records.models import Data
from records.shapes.shape import Shape
from records.shapes.statuses import (
    NO_PAYMENT,
    Meaning,
    calls_off,
    folded_status,
    meaning_of,
    status_key,
    status_text,
)
from records.shapes.stripe import decimals_of
from records.shapes.zones import as_zone
from records.values import as_moment, as_number, has_time, is_number

LONGEST_CURRENCY = 40
_REMEMBERED = 4096
_CURRENCY_NAMES = {"€": "EUR", "EURO": "EUR", "EUROS": "EUR", "£": "GBP", "US$": "USD", "$US": "USD"}
_DOLLARS = ("USD", "CAD", "AUD", "NZD", "SGD", "HKD")
_FIGURE = re.compile(r"[\d\s.,'’()+−–-]")
# “Amount (USD)”, “Prix en €” or “total_chf”.
_CURRENCY_IN_A_NAME = re.compile(
    r"[€£$]|(?<=\()[A-Z]{3}(?=\))|(?i:(?<![a-z])(?:eur|usd|gbp|chf|cad)(?![a-z]))"
)
# The start of “14h30”, “14:30-16:00” or “2 pm”.
_TIME = re.compile(
    r"([01]?[0-9]|2[0-3]) ?(?:[:h] ?|(?=[ap]\.?m))([0-5][0-9])?(?::[0-9]{2})?(?: ?([ap])\.?m)?", re.IGNORECASE
)
# What may stand in a text that is nothing but a time, or a span from one.
_TIME_WORDS = re.compile(r"[\d\W]|heures?|min|[ap]\.?m|to|[hàa]", re.IGNORECASE)
# Seconds since 1970, from 2001 to 2096: any other number is taken for something else.
_FIRST_STAMP, _LAST_STAMP = 10**9, 4 * 10**9


class Standing(StrEnum):
    COUNTED = "counted"
    OWED = "owed"
    # Unpaid too, but by the company: never set against what it is owed.
    TO_PAY = "to_pay"
    # Out of the totals, but still to happen: a draft, or a pending record that nobody owes.
    SET_ASIDE = "set_aside"
    CANCELLED = "cancelled"


class Entry(NamedTuple):
    """A record as its shape reads it. Day and time are the company's."""

    day: date | None
    time: time | None
    # Signed, in main units. None where there is none to read, and while the shape is unsure of the money.
    amount: Decimal | None
    currency: str
    # Without case or accents.
    status: str
    standing: Standing

    @property
    def counts(self) -> bool:
        return self.standing is Standing.COUNTED

    @property
    def is_owed(self) -> bool:
        return self.standing is Standing.OWED

    @property
    def is_to_pay(self) -> bool:
        return self.standing is Standing.TO_PAY

    @property
    def is_unpaid(self) -> bool:
        return self.is_owed or self.is_to_pay

    @property
    def is_cancelled(self) -> bool:
        """Or failed, or refunded."""
        return self.standing is Standing.CANCELLED


def as_time(value: Any) -> time | None:
    """“9h”, “11h30”, “14:00-16:00” or “2:30 PM”."""
    if not (isinstance(value, str) and (found := _TIME.match(value.strip()))):
        return None
    hour = int(found[1]) % 12 + 12 * (found[3] in "pP") if found[3] else int(found[1])
    return time(hour, int(found[2] or 0))


def as_time_alone(value: Any) -> time | None:
    """As `as_time`, but not for “9h yoga” or “3 hats”."""
    hour = as_time(value)
    return None if hour is None or _TIME_WORDS.sub("", value) else hour


class Reader:
    """Make one for a whole module: it remembers the dates, statuses and currencies that it has met."""

    def __init__(self, shape: Shape, zone: tzinfo, home_currency: str) -> None:
        self.shape, self.zone, self.home_currency = shape, zone, home_currency
        self._amount, self._minus, self._currency, self._date, self._time, self._status = (
            _getter(shape.fields_for(key))
            for key in ("amount", "minus", "currency", "date", "time", "status")
        )
        self._gives_money = shape.gives_money
        self._negative = {
            name: set(map(folded_status, values)) for name, values in shape.negative_when.items()
        }
        self._owed, self._not_counted = (
            set(map(status_key, shape.owed)),
            set(map(status_key, shape.not_counted)),
        )
        self._written_in = UTC if re.search(r"(?i)(?<![a-z])utc(?![a-z])", shape.date or "") else zone
        self._usual_currency = home_currency
        if named := _CURRENCY_IN_A_NAME.search(shape.amount or shape.minus or ""):
            code = self._code_of(named[0])
            self._usual_currency = code if code == "$" or is_currency(code) else home_currency
        self._when = lru_cache(_REMEMBERED)(self._day_and_time)
        self._judge = lru_cache(_REMEMBERED)(self._status_and_standing)
        self._code = lru_cache(_REMEMBERED)(self._code_of)

    def read(self, data: Data) -> Entry:
        written = self._date(data)
        day, hour = (None, None) if isinstance(written, (dict, list)) else self._when(written)
        if hour is None and self.shape.time is not None:
            hour = as_time(self._time(data))
            if self.shape.zone and day and hour and (zone := as_zone(str(data.get(self.shape.zone)))):
                moment = datetime.combine(day, hour, zone).astimezone(self.zone)
                day, hour = moment.date(), moment.time()
        status = self.written_status(data)
        currency = self.currency(data)
        amount = self._signed_amount(data, currency) if self._gives_money else None
        folded, standing = self._judge(status if type(status) is str else status_text(status))
        if standing is Standing.OWED and (self.shape.is_spending or (amount or 0) < 0):
            standing = Standing.TO_PAY
        return Entry(day, hour, amount, currency, folded, standing)

    def written_status(self, data: Data) -> Any:
        own = self._status(data)
        for name, statuses in self.shape.overrides.items():
            if (status := statuses.get(str(data.get(name)))) is None:
                continue
            # A kind of record that counts may still be unpaid.
            if own not in (None, "") and self._judge(status_text(status))[1] is Standing.COUNTED:
                continue
            # Where the record's own status already keeps its money out, it says more than an empty cell.
            if status == NO_PAYMENT and self._judge(status_text(own))[1] is not Standing.COUNTED:
                continue
            # A failed charge is uncaptured too, but “failed” says more.
            if calls_off(str(status)) or not calls_off(status_text(own)):
                return status
        return own

    def currency(self, data: Data) -> str:
        """A sign written in the amount itself, as in “12,50 €”, serves where no field names one."""
        if named := self._currency(data):
            return self._code(str(named))
        written = self._amount(data) or self._minus(data)
        if isinstance(written, str) and as_number(written) is not None:
            return self._code(_FIGURE.sub("", written))
        return self._usual_currency

    def in_main_units(self, amount: Decimal, currency: str) -> Decimal:
        if self.shape.in_thousands:
            return amount * 1000
        return amount.scaleb(-decimals_of(currency)) if self.shape.unit == "cents" else amount

    def _signed_amount(self, data: Data, currency: str) -> Decimal | None:
        written = self._amount(data)
        amount = as_number(written)
        if self.shape.minus is not None and (minus := as_number(self._minus(data))) is not None:
            if amount is None and written and not _FIGURE.fullmatch(str(written)):
                return None
            # Banks write their debits with a minus sign or without.
            amount = (amount or 0) - abs(minus)
        if amount is None:
            return None
        for name, values in self._negative.items():
            if folded_status(data.get(name)) in values:
                amount = -abs(amount)
        return self.in_main_units(amount, currency)

    def _code_of(self, named: str) -> str:
        code = normalize("NFKC", named[: 2 * LONGEST_CURRENCY]).strip().rstrip(".").upper()[:LONGEST_CURRENCY]
        if code == "$" and self.home_currency in _DOLLARS:
            return self.home_currency
        return _CURRENCY_NAMES.get(code, code) or self._usual_currency

    def _status_and_standing(self, written: str) -> tuple[str, Standing]:
        text = status_text(written)
        key, standing = status_key(text), Standing.COUNTED
        if key in self._owed:
            standing = Standing.OWED
        elif key in self._not_counted:
            still_stands = meaning_of(text) in (Meaning.OWED, Meaning.DRAFT, Meaning.SETTLED)
            still_stands |= text == NO_PAYMENT
            standing = Standing.SET_ASIDE if still_stands else Standing.CANCELLED
        return folded_status(text), standing

    def _day_and_time(self, written: Any) -> tuple[date | None, time | None]:
        if is_number(written):
            # JavaScript counts in milliseconds.
            seconds = written if written < _LAST_STAMP else written // 1000
            moment = datetime.fromtimestamp(seconds, UTC) if _FIRST_STAMP <= seconds < _LAST_STAMP else None
        elif (moment := as_moment(written, self._written_in)) and not has_time(written):
            return moment.date(), None
        if moment is None:
            return None, None
        moment = moment.astimezone(self.zone)
        return moment.date(), moment.time()


def _getter(names: list[str]) -> Callable[[Data], Any]:
    if len(names) == 1:
        return methodcaller("get", names[0])
    if not names:
        return lambda data: None
    return lambda data: next((data[name] for name in names if name in data), None)
