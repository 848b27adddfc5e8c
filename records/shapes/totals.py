"""Adds entries up, exactly, and never across currencies."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Context, Decimal

from records.shapes.reader import Entry, Standing
from records.summaries import EXACT_DIGITS

_add_exactly = Context(prec=EXACT_DIGITS).add


@dataclass
class Sum:
    records: int = 0
    without_amount: int = 0
    _amounts: dict[str, Decimal] = field(default_factory=dict)
    _uses: Counter[str] = field(default_factory=Counter)

    @property
    def amounts(self) -> dict[str, Decimal]:
        """By currency, the most used first."""
        order = sorted(self._amounts, key=lambda currency: (-self._uses[currency], currency))
        return {currency: self._amounts[currency] for currency in order}

    def add(self, amount: Decimal | None, currency: str, records: int = 1) -> None:
        self.records += records
        if amount is None:
            self.without_amount += records
        else:
            self._amounts[currency] = _add_exactly(self._amounts.get(currency, 0), amount)
            self._uses[currency] += records


@dataclass
class Totals:
    counted: Sum = field(default_factory=Sum)
    owed: Sum = field(default_factory=Sum)
    to_pay: Sum = field(default_factory=Sum)
    # Neither counted nor unpaid.
    left_out: Sum = field(default_factory=Sum)

    @property
    def records(self) -> int:
        return self.counted.records + self.owed.records + self.to_pay.records + self.left_out.records

    def sum_for(self, standing: Standing) -> Sum:
        if standing == Standing.COUNTED:
            return self.counted
        if standing == Standing.TO_PAY:
            return self.to_pay
        return self.owed if standing == Standing.OWED else self.left_out


def total(entries: Iterable[Entry]) -> Totals:
    totals = Totals()
    for entry in entries:
        totals.sum_for(entry.standing).add(entry.amount, entry.currency)
    return totals
