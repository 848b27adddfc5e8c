"""What one person has paid, and what they owe."""

from collections.abc import Iterable
from dataclasses import dataclass

from records.models import Module, Record
from records.shapes.queries import reader_for, shape_of
from records.shapes.shape import Shape
from records.shapes.totals import Totals, total


@dataclass(frozen=True)
class Balance:
    """Modules are not added together: a booking and its payment may hold the same money."""

    module: Module
    # None while the module's amounts are in doubt.
    totals: Totals | None
    shape: Shape


def balances_of(records: Iterable[Record]) -> list[Balance]:
    """One for each module with amounts, its archives included."""
    by_module: dict[Module, list[Record]] = {}
    for record in records:
        by_module.setdefault(record.module.source, []).append(record)
    balances = []
    for module, own in by_module.items():
        shape = shape_of(module)
        if shape.is_money_in_doubt:
            balances.append(Balance(module, None, shape))
        elif shape.gives_money:
            totals = total(map(reader_for(shape).read, (record.data for record in own)))
            if totals.counted.amounts or totals.owed.amounts or totals.to_pay.amounts:
                balances.append(Balance(module, totals, shape))
    return balances
