"""Values that outweigh a record's status: it may say “succeeded” of money that never came in."""

import re

from records.shapes.amounts import kinds_beside_invoices
from records.shapes.shape import Overrides
from records.shapes.statuses import Meaning, calls_off, folded_status, meaning_of, meaning_of_answer
from records.shapes.survey import Column, Rows, Survey
from records.values import as_number

_UNCAPTURED = "uncaptured"
# Beside “debit” and “credit”, the mark of a line that moves no money, such as an authorisation.
_MEMO = "memo"
# A payment service's transfer to the company's own bank, which would cancel the takings that it carries.
_PAYOUT = re.compile("payout|withdrawal|retrait|virement standard")
_TRANSFER = re.compile(f"transfer|virement|{_PAYOUT.pattern}")
_KINDS = ({"type"}, {"reporting", "category"})
_FEES = {"fee", "fees", "frais", "commission"}


def flags_in(survey: Survey) -> Overrides:
    """Such as `"refunded": true`, and `"captured": false`."""
    found: Overrides = {}
    for column in survey.columns.values():
        if len(column.words - {"is", "est"}) != 1 or any(type(each) is not bool for each in column.values):
            continue
        if calls_off(column.name) and True in column.values:
            found[column.name] = {"True": column.name}
        elif column.words == {"captured"} and False in column.values:
            found[column.name] = {"False": _UNCAPTURED}
    return found


def blanks_in(survey: Survey, paid: Column) -> Overrides:
    """Where a column such as “Paid” is only ever ticked or dated, to leave it empty is to say no."""
    is_only_ticked = all(meaning_of_answer(folded_status(each)) is Meaning.SETTLED for each in paid.values)
    has_blanks = any(paid.name not in layout for layout in survey.layouts)
    return {paid.name: {"None": False}} if (is_only_ticked or paid.holds_dates) and has_blanks else {}


def documents_in(survey: Survey) -> Overrides:
    return {
        name: {kind: kind for kind in kinds_beside_invoices(each)} for name, each in survey.columns.items()
    }


def cancellations_in(columns: list[Column]) -> Overrides:
    return {column.name: {text: text for text in column.texts if calls_off(text)} for column in columns}


def movements_in(survey: Survey, amount: str, rows: Rows) -> Overrides:
    """The lines of a payment service's account that are neither takings nor spending."""
    columns = survey.columns.values()
    if not (any(each.words == {"net"} for each in columns) and any(each.words & _FEES for each in columns)):
        return {}
    found: Overrides = {}
    for column in columns:
        if {_MEMO} < set(map(folded_status, column.texts)) <= {_MEMO, "debit", "credit"}:
            found[column.name] = {text: text for text in column.texts if folded_status(text) == _MEMO}
        elif column.words in _KINDS:
            found[column.name] = {text: text for text in _transfers_out(column, amount, rows)}
    return found


def meaning_of_override(status: str) -> Meaning | None:
    """A transfer that is not plainly a payout has none, and is asked about."""
    folded = folded_status(status)
    return Meaning.DRAFT if folded in (_MEMO, _UNCAPTURED) or _PAYOUT.search(folded) else meaning_of(status)


def _transfers_out(column: Column, amount: str, rows: Rows) -> list[str]:
    kinds = [text for text in column.texts if _TRANSFER.search(folded_status(text))]
    going_out = {
        kind
        for row in (rows() if kinds else ())
        if (kind := row.get(column.name)) in kinds and (as_number(row.get(amount)) or 0) < 0
    }
    return [kind for kind in kinds if kind in going_out]
