"""Reads a record's amount, currency, date and status."""

import re
from dataclasses import dataclass
from datetime import datetime, tzinfo
from decimal import Decimal
from functools import cached_property
from typing import Any

from classeur.desk.dashboard.conventions import Roles, is_in_cents
from records.models import Data
from records.values import as_moment, as_number, has_time

_CURRENCY_NAMES = {"€": "EUR", "EURO": "EUR", "EUROS": "EUR", "£": "GBP", "US$": "USD", "$US": "USD"}
_DOLLARS = ("USD", "CAD", "AUD", "NZD", "SGD", "HKD")
_FIGURE = re.compile(r"[\d\s.,'’()+−–-]")
_TIME = re.compile(r"([01]?[0-9]|2[0-3]) ?[:h] ?([0-5][0-9])?(?::[0-9]{2})?")


@dataclass
class Reader:
    roles: Roles
    zone: tzinfo
    # For amounts that name no currency.
    home_currency: str

    def value(self, role: str, data: Data) -> Any:
        for name in self.roles[role]:
            if (value := data.get(name)) is not None and value != "":
                return value
        return None

    def amount(self, data: Data) -> Decimal | None:
        amount = as_number(self.value("amount", data))
        return amount.scaleb(-2) if amount and self._in_cents else amount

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
        status = self.value("status", data)
        return "" if status is None else str(status).strip()

    def moment(self, data: Data) -> tuple[datetime, bool] | None:
        """With whether its time of day is known, which a site's form sends in a field of its own."""
        written = self.value("date", data)
        if (moment := as_moment(written, self.zone)) is None:
            return None
        if has_time(written):
            return moment, True
        if self.roles["time"] and (time := _TIME.fullmatch(str(self.value("time", data)))):
            return moment.replace(hour=int(time[1]), minute=int(time[2] or 0)), True
        return moment, False

    @cached_property
    def _in_cents(self) -> bool:
        return any(map(is_in_cents, self.roles["amount"]))
