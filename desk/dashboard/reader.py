"""Reads a record's amount, currency, date and status."""

import re
from dataclasses import dataclass
from datetime import datetime, tzinfo
from decimal import Decimal
from typing import Any

from babel.numbers import get_currency_precision

from desk.dashboard.conventions import Roles
from records.models import Data
from records.values import as_moment, as_number, has_time, is_number

_CURRENCY_NAMES = {"€": "EUR", "EURO": "EUR", "EUROS": "EUR", "£": "GBP", "US$": "USD", "$US": "USD"}
_DOLLARS = ("USD", "CAD", "AUD", "NZD", "SGD", "HKD")
_FIGURE = re.compile(r"[\d\s.,'’()+−–-]")
# The start of “14h30”, “14:30-16:00” or “2 pm”.
_TIME = re.compile(
    r"([01]?[0-9]|2[0-3]) ?(?:[:h] ?|(?=[ap]\.?m))([0-5][0-9])?(?::[0-9]{2})?(?: ?([ap])\.?m)?", re.IGNORECASE
)
# Seconds since 1970, from 2001 to 2096: any other number is taken for something else.
_FIRST_STAMP, _LAST_STAMP = 10**9, 4 * 10**9


@dataclass
class Reader:
    roles: Roles
    zone: tzinfo
    # For amounts that name no currency.
    home_currency: str
    in_cents: bool = False

    def value(self, role: str, data: Data) -> Any:
        for name in self.roles[role]:
            if (value := data.get(name)) is not None and value != "":
                return value
        return None

    def amount(self, data: Data) -> Decimal | None:
        amount = as_number(self.value("amount", data))
        if amount and self.in_cents:
            # A yen has no cents.
            return amount.scaleb(-get_currency_precision(self.currency(data)))
        return amount

    def currency(self, data: Data) -> str:
        """A sign written in the amount itself, as in “12,50 €”, serves where no field names one."""
        named = self.value("currency", data)
        if named is None and isinstance(amount := self.value("amount", data), str):
            named = _FIGURE.sub("", amount)
        code = str(named or "").strip().upper()
        if not code or (code == "$" and self.home_currency in _DOLLARS):
            return self.home_currency
        return _CURRENCY_NAMES.get(code, code)

    def status(self, data: Data) -> str:
        status = self.written_status(data)
        return "" if status is None else str(status).strip()

    def written_status(self, data: Data) -> Any:
        for name in self.roles["flag"]:
            if data.get(name) is True:
                return name
        return self.value("status", data)

    def moment(self, data: Data) -> tuple[datetime, bool] | None:
        """With whether its time of day is known, which a site's form sends in a field of its own."""
        written = self.value("date", data)
        if (moment := as_moment(written, self.zone)) is None:
            return self._stamped(written) if is_number(written) else None
        if has_time(written):
            return moment, True
        if self.roles["time"] and (time := _TIME.match(str(self.value("time", data)))):
            hour = int(time[1]) % 12 + 12 * (time[3] in "pP") if time[3] else int(time[1])
            return moment.replace(hour=hour, minute=int(time[2] or 0)), True
        return moment, False

    def _stamped(self, number: float) -> tuple[datetime, bool] | None:
        """JavaScript counts in milliseconds."""
        seconds = number if number < _LAST_STAMP else number // 1000
        return (
            (datetime.fromtimestamp(seconds, self.zone), True)
            if _FIRST_STAMP <= seconds < _LAST_STAMP
            else None
        )
