"""Orders, quotes and invoices, where a record's amount may not be what came in."""

from decimal import Decimal
from itertools import pairwise

from office.tables.header_words import names_references
from records.models import Data
from records.shapes.statuses import names_a_payment
from records.shapes.survey import Column, Rows, Survey
from records.values import as_number

QUANTITIES = frozenset({"quantity", "quantite", "qty", "qte"})
INVOICES = frozenset({"invoice", "facture"})
_ORDERS = INVOICES | {"order", "commande"}
_QUOTES = {"quote", "devis"}


def repeated_lines(survey: Survey, total: Column, rows: Rows) -> list[tuple[Data, Data]]:
    """Neighbouring lines of one order, where they always have the same total.

    Shops export a row for each item, and some write the whole order's total on every one.
    """
    columns = survey.columns.values()
    order = next((each.name for each in columns if each.words & _ORDERS and names_references(each.name)), "")
    if not (order and (_names_an_order(total) or any(each.words & QUANTITIES for each in columns))):
        return []
    repeated = []
    for one, other in pairwise(row for row in rows() if order in row and total.name in row):
        if one[order] == other[order]:
            if one[total.name] != other[total.name]:
                return []
            repeated.append((one, other))
    return repeated


def is_the_whole_orders(survey: Survey, total: Column, rows: Rows) -> bool:
    """Not where the items may merely have cost the same."""
    repeated = repeated_lines(survey, total, rows)
    if repeated and _names_an_order(total):
        return True
    others = [each for each in survey.columns.values() if each.holds_numbers and each is not total]
    quantities = [each.name for each in others if each.words & QUANTITIES]

    def is_a_product(line: Data) -> bool:
        products = (_number(line, name) * _number(line, each.name) for name in quantities for each in others)
        return _number(line, total.name) in products

    return any(
        any(one.get(each.name) != other.get(each.name) for each in others)
        and not (is_a_product(one) and is_a_product(other))
        for one, other in repeated
    )


def part_payments_in(survey: Survey, amount: str, rows: Rows) -> str | None:
    """A field such as “Deposit” or “Reste à payer”, where it holds only part of some record's amount."""
    names = [
        column.name
        for column in survey.columns.values()
        if column.holds_numbers and names_a_payment(column.name) and not column.values <= {0, 1}
    ]
    for row in rows() if names else ():
        for name in names:
            if 0 < _number(row, name) < _number(row, amount):
                return name
    return None


def holds_quotes(survey: Survey) -> bool:
    """A quote that is pending waits for an answer, not for money."""
    words = {word for column in survey.columns.values() for word in column.words}
    return bool(words & _QUOTES) and not words & _ORDERS


def _names_an_order(total: Column) -> bool:
    return bool(total.words & (_ORDERS - INVOICES))


def _number(row: Data, name: str) -> Decimal:
    return as_number(row.get(name)) or Decimal(0)
