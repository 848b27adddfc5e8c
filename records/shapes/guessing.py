"""Completes a description with the guesses that are safe, and names the keys that have none."""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC
from decimal import Decimal
from typing import Any

from records.shapes import amounts, orders, overrides, stripe
from records.shapes.amounts import Doubt
from records.shapes.reader import Reader, as_time
from records.shapes.shape import COUNTED, KEYS, Described, Overrides, Shape
from records.shapes.statuses import (
    NO_PAYMENT,
    Meaning,
    asks_if_paid,
    folded_status,
    meaning_of,
    meaning_of_answer,
    notes_the_payment,
    speaks_of_payment,
    status_key,
    status_text,
)
from records.shapes.survey import Column, Rows, Survey, words_of
from records.values import as_number

# Agents that take turns in a module may each use their own language for the same field.
USUAL_NAMES = {
    "currency": ("currency", "devise", "monnaie"),
    "date": ("date",),
    "time": ("time", "heure", "horaire"),
    "status": ("status", "statut", "state", "etat"),
}
_STARTS = {"start", "starts", "debut", "arrivee"}
_PAYMENTS = {"paid", "payment", "paiement", "reglement", "financial"}
_BIRTHS = {"birth", "birthday", "birthdate", "born", "dob", "naissance", "anniversaire"}
# Dates that serve only where there is no other.
_SIDE_DATES = {"due", "echeance", "end", "ends", "fin", "expiry", "expires", "updated", "value", "valeur"}
_SIDE_DATES |= {"val", "local", "refunded", "remboursement", "dispute", "available", "completed"}
_OPERATIONS = {"operation", "op", "transaction"}
_ZONES = ({"timezone"}, {"time", "zone"}, {"tz"}, {"fuseau"}, {"fuseau", "horaire"})
# The last word of a field that holds seconds since 1970.
_STAMPS = {"created", "date", "timestamp", "at"}
_ASKING_ORDER = (
    "amount",
    "unit",
    "minus",
    "negative_when",
    "currency",
    "status",
    "not_counted",
    "date",
    "time",
)


def guess_shape(survey: Survey, described: Described, rows: Rows, module: str = "") -> Shape:
    shape = Shape(**{key: described[key] for key in KEYS if key in described})

    def settle(key: str, guess: Callable[..., Any], *more: Any) -> None:
        if key not in described:
            try:
                setattr(shape, key, guess(survey, shape, *more))
            except Doubt:
                shape.unsure.append(key)

    settle("date", _guess_date)
    settle("time", _guess_time)
    settle("currency", _guess_currency)
    settle("amount", amounts.guess_amount, rows)
    if "amount" not in described and amounts.is_a_bare_total(survey, shape, rows):
        shape.bare_total, shape.amount = shape.amount, None
        shape.unsure.append("amount")
    if "amount" not in shape.unsure and described.get("amount", "") is not None:
        settle("minus", amounts.guess_minus)
    settle("unit", amounts.guess_unit)
    settle("status", _guess_status)
    settle("negative_when", amounts.guess_negative_when, rows)
    if amount := survey.columns.get(shape.amount or ""):
        shape.in_thousands = "unit" not in described and amounts.is_in_thousands(amount)
        shape.part_payments = orders.part_payments_in(
            survey, amount.name, rows, has_statuses=bool(shape.status)
        )
        shape.quantity = amounts.quantity_beside(survey, shape, amount)
        shape.is_spending = amounts.is_spending(survey, shape, amount, module)
        shape.is_amount_repeated = orders.is_the_whole_orders(survey, amount, rows)
        shape.unsure += ["amount"] * shape.is_amount_repeated
    shape.spellings = _spellings(survey, shape)
    shape.overrides = _overrides(survey, shape, described, rows)
    shape.zone = _zone(survey)
    _sort_statuses(survey, shape, described, rows)
    # With no money to add up, only the calendar is worth a question.
    matter = _ASKING_ORDER if shape.has_amounts else ("amount", "minus", "date", "time")
    shape.unsure = [key for key in matter if key in shape.unsure]
    return shape


def statuses_in(survey: Survey, shape: Shape) -> list[str]:
    """One spelling of each, as it is written."""
    texts = [
        status_text(value) for name in shape.fields_for("status") for value in survey.samples.get(name, ())
    ]
    texts += [str(status) for statuses in shape.overrides.values() for status in statuses.values()]
    return sorted({status_key(text): text for text in sorted(texts, reverse=True) if text}.values())


def is_about_payment(name: str) -> bool:
    """A field such as “payment_status” or “Réglé ?”."""
    return not _PAYMENTS.isdisjoint(words_of(name)) or asks_if_paid(name)


def _guess_date(survey: Survey, shape: Shape) -> str | None:
    if stripe.is_raw(survey) and "created" in survey.columns:
        return "created"
    columns = [column for column in survey.columns.values() if _BIRTHS.isdisjoint(column.words)]
    dates = [column for column in columns if column.holds_dates] or [
        column for column in columns if _is_a_stamp(column)
    ]
    dates = [column for column in dates if _SIDE_DATES.isdisjoint(column.words)] or dates
    return _best(dates, "date", _STARTS, _PAYMENTS, _OPERATIONS, {"date", "day", "jour"})


def _guess_time(survey: Survey, shape: Shape) -> str | None:
    times = [
        column
        for column in survey.columns.values()
        if column.words & {*USUAL_NAMES["time"], *_STARTS, "creneau", "slot"}
        and column.words.isdisjoint({"end", "fin"})
        and any(map(as_time, column.texts))
    ]
    return _best(times, "time", _STARTS)


def _zone(survey: Survey) -> str | None:
    """Only by its whole name: a guest's time zone says nothing of the record's time."""
    return next((column.name for column in survey.columns.values() if column.words in _ZONES), None)


def _guess_currency(survey: Survey, shape: Shape) -> str | None:
    return _best([column for column in _named(survey, "currency") if not column.holds_numbers], "currency")


def _guess_status(survey: Survey, shape: Shape) -> str | None:
    named = [column for column in _named(survey, "status") if not _is_part_of_an_address(column)]
    if shape.has_amounts and not stripe.is_raw(survey):
        others = [column for column in survey.columns.values() if column not in named]
        named += [
            column
            for column in others
            if _says_if_paid(column) or ((column.words & _PAYMENTS or not named) and _holds_statuses(column))
        ]
    about_money = [column for column in named if column.words & _PAYMENTS or _says_if_paid(column)]
    return _best(about_money if about_money and shape.has_amounts else named, "status")


def _named(survey: Survey, key: str) -> list[Column]:
    return [column for column in survey.columns.values() if not column.words.isdisjoint(USUAL_NAMES[key])]


def _usual(columns: list[Column], key: str) -> list[Column]:
    names = USUAL_NAMES[key]
    usual = [column for column in columns if folded_status(column.name) in names]
    return sorted(usual, key=lambda column: (names.index(folded_status(column.name)), column.name))


def _best(columns: list[Column], key: str, *preferred: set[str]) -> str | None:
    """The one with the usual name, else the only one with a preferred word, else the only one."""
    if usual := _usual(columns, key):
        return usual[0].name
    groups = ([column for column in columns if column.words & words] for words in preferred)
    best = next(filter(None, groups), columns)
    if len(best) > 1:
        raise Doubt
    return best[0].name if best else None


def _is_a_stamp(column: Column) -> bool:
    return not _STAMPS.isdisjoint(words_of(column.name)[-1:]) and column.holds_stamps


def _is_part_of_an_address(column: Column) -> bool:
    """A “state” that is Ohio or OH."""
    is_a_region = len(column.words) > 1 or all(len(text) == 2 and text.isupper() for text in column.texts)
    return "state" in column.words and is_a_region and not any(map(meaning_of, column.texts))


def _says_if_paid(column: Column) -> bool:
    if not asks_if_paid(column.name):
        return False
    answers = [meaning_of_answer(folded_status(each)) for each in column.values]
    return all(answers) or (any(answers) and not column.numbers)


def _holds_statuses(column: Column) -> bool:
    """Whatever its name: “Situation” or “Résultat” may keep money out as well as “Statut” does."""
    meanings = [meaning for text in column.texts if (meaning := meaning_of(text))]
    if 2 * len(meanings) < len(column.values) or set(meanings) <= {Meaning.SETTLED, Meaning.REFUNDED}:
        return False
    # “Pending” alone may be said of a delivery.
    return (
        bool(column.words & _PAYMENTS)
        or Meaning.CALLED_OFF in meanings
        or any(map(asks_if_paid, column.texts))
    )


def _spellings(survey: Survey, shape: Shape) -> dict[str, list[str]]:
    spellings = {"amount": amounts.other_amounts(survey, shape.amount) if shape.amount else []}
    for key in USUAL_NAMES:
        usual = _usual(list(survey.columns.values()), key)
        if (chosen := survey.columns.get(getattr(shape, key))) in usual:
            others = [column for column in usual if column is not chosen]
            spellings[key] = [column.name for column in others if survey.never_meet([column, chosen])]
    return {key: names for key, names in spellings.items() if names}


def _overrides(survey: Survey, shape: Shape, described: Described, rows: Rows) -> Overrides:
    found = {} if "status" in described else overrides.flags_in(survey)
    chosen = survey.columns.get(shape.status or "")
    if chosen and (chosen.words & _PAYMENTS or _says_if_paid(chosen)):
        found |= overrides.cancellations_in(_usual(list(survey.columns.values()), "status"))
    if chosen and _says_if_paid(chosen) and not _named(survey, "status"):
        found |= overrides.blanks_in(survey, chosen)
    if shape.amount and not shape.status and "status" not in described:
        found |= _unpaid_invoices(survey)
    if shape.amount and not stripe.is_raw(survey) and described.get("status", "") is not None:
        found |= _missing_payments(survey, shape, shape.amount, found, rows)
    if shape.amount:
        documents = {} if stripe.is_raw(survey) else overrides.documents_in(survey)
        found = documents | found | overrides.movements_in(survey, shape.amount, rows)
    return {name: statuses for name, statuses in found.items() if statuses}


def _unpaid_invoices(survey: Survey) -> Overrides:
    """Those that have a date of their own, and none of payment."""
    dates = [column for column in survey.columns.values() if column.holds_dates]
    paid = [each for each in dates if is_about_payment(each.name) and _SIDE_DATES.isdisjoint(each.words)]
    if len(paid) != 1 or survey.never_meet(dates):
        return {}
    return overrides.blanks_in(survey, paid[0])


def _missing_payments(survey: Survey, shape: Shape, amount: str, found: Overrides, rows: Rows) -> Overrides:
    """Unless something else says which records are paid."""
    names = [
        name
        for name in survey.samples
        if notes_the_payment(name) and name not in shape.fields_for("amount") and name != shape.date
    ]
    statuses = [column for column in _named(survey, "status") if column.name not in names]
    if shape.status in survey.columns and shape.status not in names:
        statuses.append(survey.columns[shape.status])
    is_told = any(speaks_of_payment(text) for column in statuses for text in column.texts)
    if not names or is_told or any(False in each.values() for each in found.values()):
        return {}
    payment = shape.status if shape.status in names else names[0]
    return overrides.missing_payments_in(survey, payment, amount, statuses, rows)


def _sort_statuses(survey: Survey, shape: Shape, described: Described, rows: Rows) -> None:
    """Adds to the lists the statuses that nobody has placed."""
    placed = set(map(status_key, [*shape.not_counted, *shape.owed, *described.get(COUNTED, ())]))
    meanings = {
        folded_status(status): _meaning(survey, shape, status)
        for status in statuses_in(survey, shape)
        if status_key(status) not in placed
    }

    def meaning(*wanted: Meaning | None) -> list[str]:
        return [status for status, found in meanings.items() if found in wanted]

    refunded, left_out = meaning(Meaning.REFUNDED), meaning(Meaning.CALLED_OFF)
    owed: list[str] = []
    doubtful = []
    if shape.has_amounts:
        left_out += meaning(Meaning.DRAFT)
        doubtful = meaning(None)
        pending = left_out if "owed" in described else doubtful if orders.holds_quotes(survey) else owed
        pending += meaning(Meaning.OWED)
        try:
            if refunded and _refunds_are_in_the_amounts(survey, shape, refunded, rows):
                refunded = []
        except Doubt:
            doubtful += refunded
    shape.not_counted = [*shape.not_counted, *left_out, *refunded]
    shape.owed = [*shape.owed, *owed]
    if "not_counted" in described:
        # Those who answered before saw no such record, and nothing in it says that it was paid.
        doubtful = [status for status in doubtful if status == NO_PAYMENT]
    if doubtful:
        shape.doubtful_statuses = doubtful
        shape.unsure.append("not_counted")


def _meaning(survey: Survey, shape: Shape, status: str) -> Meaning | None:
    if stripe.is_raw(survey) and (
        found := stripe.meaning_of(status, in_sessions=shape.amount == "amount_total")
    ):
        return found
    if stripe.is_an_attempt(status):
        return Meaning.DRAFT
    if any(status in statuses.values() for statuses in shape.overrides.values()):
        return overrides.meaning_of_override(status)
    # With no field for it, a status comes from a date of payment that was left empty.
    is_an_answer = not shape.status or asks_if_paid(shape.status)
    answer = meaning_of_answer(folded_status(status)) if is_an_answer else None
    return answer or meaning_of(status)


def _refunds_are_in_the_amounts(survey: Survey, shape: Shape, refunded: list[str], rows: Rows) -> bool:
    """If they are, leaving the refunded records out as well would take them off twice."""
    amount = survey.columns.get(shape.amount or "")
    if not (shape.minus or shape.negative_when or (amount and amount.has_negatives and amount.has_positives)):
        return False
    reader = Reader(replace(shape, not_counted=refunded, owed=[], unsure=[]), UTC, "")
    # The amounts of refunded sales; of negative lines with a refund's status; of other negative lines.
    sales: set[Decimal] = set()
    refund_lines: set[Decimal] = set()
    other_lines: set[Decimal] = set()
    in_part = False
    for row in rows():
        entry = reader.read(row)
        if not entry.amount:
            continue
        if entry.amount < 0:
            (other_lines if entry.counts else refund_lines).add(-entry.amount)
        elif not entry.counts and as_number(row.get(shape.minus or "")):
            in_part = True
        elif not entry.counts:
            sales.add(entry.amount)
    if sales & other_lines or (sales - refund_lines and (refund_lines or in_part)):
        raise Doubt
    return bool(refund_lines) or in_part
