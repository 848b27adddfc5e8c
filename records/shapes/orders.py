"""Orders, quotes and invoices, where a record's amount may not be what came in."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import combinations, islice, pairwise, product

from office.tables.header_words import names_references
from records.models import Data
from records.shapes.statuses import names_a_debt, names_a_payment, status_key
from records.shapes.survey import Column, Rows, Survey
from records.values import as_number

QUANTITIES = frozenset({"quantity", "quantite", "qty", "qte"})
INVOICES = frozenset({"invoice", "facture"})
_ORDERS = INVOICES | {"order", "commande"}
_QUOTES = {"quote", "devis"}
_ROWS_TRIED = 10
_CENT = Decimal("0.01")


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
    quantities = [each for each in others if each.words & QUANTITIES]

    def is_the_items_own(line: Data) -> bool:
        return _number(line, total.name) in _products(line, product(quantities, others))

    return any(
        any(one.get(each.name) != other.get(each.name) for each in others)
        and not (is_the_items_own(one) and is_the_items_own(other))
        for one, other in repeated
    )


def is_a_product(survey: Survey, total: Column, rows: Rows) -> bool:
    """Of two other columns, such as hours and a rate, in most of the first records."""
    others = [each for each in survey.columns.values() if each.holds_numbers and each is not total]
    found = [
        any(abs(_number(row, total.name) - each) < _CENT for each in _products(row, combinations(others, 2)))
        for row in islice((row for row in rows() if _number(row, total.name)), _ROWS_TRIED)
    ]
    return 2 * sum(found) > len(found)


def part_payments_in(survey: Survey, amount: str, rows: Rows, *, has_statuses: bool) -> str | None:
    """A field such as “Deposit” or “Reste à payer”, where it holds only part of some record's amount.

    With no status to say so, a debt of the whole amount is missed as well.
    """
    names = [
        column.name
        for column in survey.columns.values()
        if column.holds_numbers and names_a_payment(column.name) and not column.values <= {0, 1}
    ]
    debts = [] if has_statuses else [name for name in names if name != amount and names_a_debt(name)]
    for row in rows() if names else ():
        for name in names:
            if (part := _number(row, name)) > 0 and (part < _number(row, amount) or name in debts):
                return name
    return None


def holds_orders(survey: Survey) -> bool:
    """Or invoices or quotes, as a column's name or its values say."""
    columns = survey.columns.values()
    words = {word for each in columns for word in (*each.words, *map(status_key, each.texts))}
    return bool(words & (_ORDERS | _QUOTES))


def holds_quotes(survey: Survey) -> bool:
    """A quote that is pending waits for an answer, not for money."""
    words = {word for column in survey.columns.values() for word in column.words}
    return bool(words & _QUOTES) and not words & _ORDERS


def _names_an_order(total: Column) -> bool:
    return bool(total.words & (_ORDERS - INVOICES))


def _products(row: Data, pairs: Iterable[tuple[Column, Column]]) -> Iterator[Decimal]:
    return (_number(row, one.name) * _number(row, other.name) for one, other in pairs)


def _number(row: Data, name: str) -> Decimal:
    return as_number(row.get(name)) or Decimal(0)
