"""Values that outweigh a record's status: it may say “succeeded” of money that never came in."""

import re

from records.shapes.amounts import kinds_beside_invoices
from records.shapes.shape import Overrides
from records.shapes.statuses import (
    NO_PAYMENT,
    Meaning,
    calls_off,
    folded_status,
    meaning_of,
    meaning_of_answer,
    status_text,
)
from records.shapes.survey import Column, Rows, Survey
from records.values import as_number

_UNCAPTURED = "uncaptured"
# A missing or empty value, as text.
_BLANKS = ("None", "")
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
    says_no = (is_only_ticked or paid.holds_dates) and survey.has_blanks(paid.name)
    return {paid.name: dict.fromkeys(_BLANKS, False)} if says_no else {}


def missing_payments_in(
    survey: Survey, payment: str, amount: str, statuses: list[Column], rows: Rows
) -> Overrides:
    """Among other answers, an empty one may be a debt, a gift or an oversight: only the owner knows."""
    column = survey.columns.get(payment)
    # Among amounts paid, a zero is as good as nothing. Beside 1 alone, it is an answer.
    has_zeros = column is not None and 0 in column.numbers and max(column.numbers) > 1
    blanks = {*_BLANKS, *(("0", "0.0") if has_zeros else ())}
    is_missing = (has_zeros or survey.has_blanks(payment)) and any(
        str(row.get(payment)) in blanks
        and as_number(row.get(amount))
        and not any(calls_off(status_text(row.get(each.name))) for each in statuses)
        for row in rows()
    )
    return {payment: dict.fromkeys(sorted(blanks), NO_PAYMENT)} if is_missing else {}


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
