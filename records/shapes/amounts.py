"""Guesses a module's amount, its unit and its sign, or says that it can't.

A name is trusted only as a whole: “Montant de l’opération” is the amount, and “Montant des frais de
livraison” merely might be. Where two columns have an equal claim, neither is chosen.
"""

import re
from enum import Enum, auto

from office.tables.header_words import names_references
from records.shapes import orders, stripe
from records.shapes.reader import as_time_alone
from records.shapes.shape import Shape
from records.shapes.statuses import (
    folded_status,
    names_a_part,
    names_a_payment,
    speaks_of_payment,
    status_key,
)
from records.shapes.survey import Column, Rows, Survey
from records.values import as_number


class Doubt(Exception):
    """This key can't be guessed safely."""


class Side(Enum):
    IN = auto()
    OUT = auto()
    REFUND = auto()


_BOTH_SIDES = {Side.IN, Side.OUT}


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_CENTS = _words("cents centimes")
_UNITS = _CENTS | _words("eur euro euros usd gbp chf cad")
_NEUTRAL = _UNITS | _words("de d du l la en of operation transaction document")
# Hours, points and kilometres have one too.
_SUMS = _words("total somme")
_TOTALS = _words("amount montant total somme gross brut ttc")
# PayPal's French for “gross”.
_BEFORE_FEES = _words("avant commission")
_BALANCES = _words("solde balance")
_PRICES = _words("price prix tarif cost cout cotisation")
_MONEY = _TOTALS | _PRICES | _words("ht net fee")
_THOUSANDS = re.compile("k(?:eur|euros?|usd|gbp|chf|cad)?")
# What a price may have to be multiplied by.
_HOURS = _words("hours heures")
_MULTIPLIERS = orders.QUANTITIES | _HOURS | _words("count nombre stock")
_HEADS = _words("guests participants personnes")
_TAXES = _words("tva vat")
_NOT_THE_AMOUNT = _MULTIPLIERS | _HEADS | _BALANCES | _TAXES | _words("id unit unitaire")
_LARGEST_COUNT = 100
# Goods and visitors come in and go out too.
_MOVEMENTS = _words("in entree entrees")
_DEBITS = _words("debit debits depense depenses expense expenses sortie sorties out withdrawal withdrawals")
_DEBITS |= _words("decaissement decaissements")
_CREDITS = _words("credit credits recette recettes income entree entrees in deposit deposits")
_CREDITS |= _words("encaissement encaissements")
_BESIDE_A_SIDE = _NEUTRAL | _words("amount montant money paid ttc")
_REFUND = re.compile("refund|rembours")
# What an import calls the columns of a file that has no header.
_NAMELESS = re.compile(r"(?i)col(?:umn|onne)[ _]\w{1,3}")

_DIRECTIONS = _words("sens direction d c dc debit credit")
_KINDS = _words("type nature kind mouvement object")
_PAYMENT_METHODS = _words("card carte funding method mode moyen payment paiement")
_SIDES = {
    status_key(word): side
    for side, words in {
        Side.OUT: _DEBITS | _words("d db dr dbit -"),
        Side.IN: _CREDITS | _words("c cr crdt + sale vente invoice facture revenue"),
        Side.REFUND: {"avoir", "credit note", "chargeback"},
    }.items()
    for word in words
}
# Money out beside “sale”, and money in where the buyer is a customer.
_PURCHASES = _words("achat achats purchase")
_SPENDING = re.compile("depense|expense|fournisseur|supplier")
_CUSTOMERS = _words("client customer")
_NUMBERED_CREDIT_NOTE = re.compile(r"(?i)(?:avoir|credit note)\b.{0,12}\d")


def guess_amount(survey: Survey, shape: Shape, rows: Rows) -> str | None:
    if stripe.is_raw(survey):
        return _only(stripe.amount_fields(survey))
    named = [
        column
        for column in survey.columns.values()
        if (_is_named(column, _TOTALS) or column.words == _BEFORE_FEES) and _has_digits(column)
    ]
    credits, debits = _side_columns(survey, _CREDITS), _side_columns(survey, _DEBITS)
    if credits and debits:
        if not named and credits[0].words <= _MOVEMENTS and not _look_like_money([*credits, *debits], shape):
            raise Doubt
        # An amount with its signs already holds both sides.
        signed = [column for column in named if column.has_negatives]
        return _only([column.name for column in signed or (*credits, *named)])
    if named:
        best = [column for column in named if "ttc" in column.words] or named
        if len(best) > 1 and not (survey.never_meet(best) and len({_in_cents(each) for each in best}) == 1):
            raise Doubt
        if orders.repeated_lines(survey, best[0], rows):
            raise Doubt
        return min(column.name for column in best)
    if any("debit" in column.words for column in debits):
        return None
    return _lone_amount(survey, shape)


def is_a_bare_total(survey: Survey, shape: Shape, rows: Rows) -> bool:
    """“Total” says that something was added up. That it is money has to show elsewhere."""
    total = survey.columns.get(shape.amount or "")
    if total is None or not total.words & _SUMS or _is_plainly_money(total) or stripe.is_raw(survey):
        return False
    others = [column for column in survey.columns.values() if column is not total]
    priced = [column for column in others if column.holds_numbers and _is_plainly_money(column)]
    if shape.currency and not priced:
        return False
    clocks = [column for column in others if any(map(as_time_alone, column.texts))]
    if len(clocks) > 1 or any(column.words & _HOURS for column in (total, *others)):
        # A timesheet may well have a rate, or say what was paid, and still add up hours.
        return not orders.is_a_product(survey, total, rows)
    is_paid = any(speaks_of_payment(text) for column in others for text in (column.name, *column.texts))
    return not (priced or is_paid or orders.holds_orders(survey))


def quantity_beside(survey: Survey, shape: Shape, price: Column) -> str | None:
    """What a price may have to be multiplied by: a column that is named so, or that counts from one."""
    if price.words & (_TOTALS - {"ttc"}) and not price.words & {"unit", "unitaire"}:
        return None
    size = (shape.capacity or {}).get("size")
    counts = [
        column
        for column in _numeric(survey)
        if column is not price and set(column.numbers) != {1} and not _is_plainly_money(column)
    ]
    named = [each for each in counts if each.name == size or each.words & (_MULTIPLIERS | _HEADS)]
    counting = [
        column
        for column in counts
        if price.words & _PRICES
        and not (column.has_fractions or names_references(column.name) or "id" in column.words)
        and min(column.numbers) == 1
        and max(column.numbers) <= _LARGEST_COUNT
    ]
    return next((column.name for column in (*named, *counting)), None)


def is_spending(survey: Survey, shape: Shape, amount: Column, module: str) -> bool:
    """A list of expenses or of suppliers' bills, with nothing coming in."""
    if shape.negative_when or not amount.has_positives or amount in _side_columns(survey, _CREDITS):
        return False
    if any(_SPENDING.search(folded_status(name)) for name in (module, amount.name)):
        return True
    columns = survey.columns.values()
    if amount.has_negatives or any(column.words & _CUSTOMERS for column in columns):
        return False
    return any(
        _SPENDING.search(folded_status(column.name))
        or (column.words <= _KINDS | _NEUTRAL and set(map(_side_of, column.texts)) == {Side.OUT})
        for column in columns
        if not column.holds_numbers
    )


def other_amounts(survey: Survey, name: str) -> list[str]:
    """The same field under another name, in the records that lack this one."""
    chosen = survey.columns.get(name)
    if chosen is None or not _is_named(chosen, _TOTALS):
        return []
    return [
        column.name
        for column in survey.columns.values()
        if column is not chosen
        and _is_named(column, _TOTALS)
        and _in_cents(column) == _in_cents(chosen)
        and survey.never_meet([column, chosen])
    ]


def guess_unit(survey: Survey, shape: Shape) -> str:
    column = survey.columns.get(shape.amount or shape.minus or "")
    if column and (_in_cents(column) or stripe.is_raw(survey)):
        return "cents"
    if column and stripe.may_be_raw(survey):
        raise Doubt
    return "main"


def guess_minus(survey: Survey, shape: Shape) -> str | None:
    amount = survey.columns.get(shape.amount or "")
    if amount is None or amount in _side_columns(survey, _CREDITS):
        columns = [each for each in _side_columns(survey, _DEBITS) if amount or "debit" in each.words]
    else:
        columns = [
            column
            for column in _numeric(survey)
            if column is not amount and _REFUND.search(folded_status(column.name)) and any(column.numbers)
        ]
        # “Amount Refunded” goes with “Amount”, and “Converted Amount Refunded” with another.
        columns = [each for each in columns if _is_refund_of(each, amount)] or columns
        # The amount may be net of them already, or they may be there a second time as lines of their own.
        if columns and (not amount.words & (_TOTALS | _PRICES) or _has_refund_lines(survey)):
            raise Doubt
    if any(column.has_negatives and column.has_positives for column in columns):
        raise Doubt
    return _only([column.name for column in columns]) if columns else None


def guess_negative_when(survey: Survey, shape: Shape, rows: Rows) -> dict[str, list[str]]:
    amount = survey.columns.get(shape.amount or "")
    if amount is None or amount in _side_columns(survey, _CREDITS):
        return {}
    found = {
        column.name: values
        for column in survey.columns.values()
        if column.name != shape.status and (values := _negative_values(column, amount.has_negatives))
    }
    if found and amount.has_negatives:
        # The amounts carry their own signs, which is enough unless they say otherwise.
        # On a statement they are the bank's, and a refund may well be money coming in.
        for row in () if _has_a_balance(survey) else rows():
            is_negative = any(folded_status(row.get(name)) in values for name, values in found.items())
            if is_negative and (as_number(row.get(amount.name)) or 0) > 0:
                raise Doubt
        return {}
    return found


def is_in_thousands(column: Column) -> bool:
    """As in “Montant (k€)”."""
    return any(map(_THOUSANDS.fullmatch, column.words)) and not _NAMELESS.fullmatch(column.name)


def kinds_beside_invoices(column: Column) -> list[str]:
    """In a list of documents, those that are neither an invoice nor a credit note, such as a quote."""
    if not (column.words <= _KINDS | _NEUTRAL and orders.INVOICES & set(map(status_key, column.texts))):
        return []
    return [text for text in column.texts if _side_of(text) is None]


def may_tell_the_sign(column: Column) -> bool:
    is_named_so = bool(column.words & (_DIRECTIONS | _KINDS))
    return is_named_so or any(map(_side_of, column.texts)) or _numbers_credit_notes(column)


def _lone_amount(survey: Survey, shape: Shape) -> str | None:
    """With no column named as the amount, one will do that has no rival."""
    numeric = _numeric(survey)
    possible = [
        column
        for column in numeric
        if column.name != shape.date
        and _NOT_THE_AMOUNT.isdisjoint(column.words)
        and not _REFUND.search(folded_status(column.name))
    ]
    if any("ttc" in column.words for column in possible):
        possible = [column for column in possible if "ht" not in column.words]
    likely = [
        column
        for column in possible
        if column.words & (_MONEY | _DEBITS | _CREDITS)
        or column.has_fractions
        or _has_a_currency_sign(column)
    ]
    if not likely and not (possible and shape.currency):
        return None
    if len(likely) == 1 and _is_named(likely[0], _PRICES | _TOTALS):
        possible = likely
    column = survey.columns[_only([column.name for column in possible])]
    may_be_for_one = not column.words & (_TOTALS - {"ttc"}) and any(e.words & _MULTIPLIERS for e in numeric)
    if may_be_for_one or is_in_thousands(column) or names_a_part(column.name):
        raise Doubt
    is_of_an_account = _NAMELESS.fullmatch(column.name) or _has_a_balance(survey)
    is_a_statement = is_of_an_account and column.has_negatives and shape.date
    if column.words & _MONEY or shape.currency or _has_a_currency_sign(column) or is_a_statement:
        return column.name
    raise Doubt


def _negative_values(column: Column, amounts_are_signed: bool) -> list[str]:
    if not column.texts or column.holds_numbers:
        return []
    sides = {folded_status(text): _side_of(text) for text in column.texts}
    found, name = set(sides.values()), column.words - (_NEUTRAL - _DIRECTIONS)
    is_a_kind = bool(name & _KINDS) and name <= _KINDS | {"d"}
    is_a_direction = bool(name - {"d"}) and name <= _DIRECTIONS | _KINDS and not is_a_kind
    # “In/Out” as a name, or nothing but “Recette” and “Dépense” under any name.
    is_spelled_out = found == _BOTH_SIDES and min(map(len, sides)) > 2 and not name & _PAYMENT_METHODS
    is_a_direction |= is_spelled_out or set(map(_side_of, column.words)) == _BOTH_SIDES
    if is_a_direction:
        is_doubtful = None in found
    elif is_a_kind:
        # Beside “expense”, or alone beside “sale”, an unknown kind may be on either side.
        is_doubtful = {None, Side.OUT} <= found or found == {None, Side.IN}
    elif name & _PAYMENT_METHODS:
        # Here “debit” and “credit” are cards.
        is_doubtful = Side.REFUND in found and bool(name & _KINDS)
    elif not name:
        # “Opération” may hold kinds, or mere labels.
        is_doubtful = Side.REFUND in found or found >= _BOTH_SIDES
    else:
        is_doubtful = Side.IN in found and bool(found & {Side.OUT, Side.REFUND})
    is_doubtful |= Side.IN in found and not _PURCHASES.isdisjoint(map(status_key, column.texts))
    if (is_doubtful or _numbers_credit_notes(column)) and not amounts_are_signed:
        raise Doubt
    # A list of expenses alone, or of Stripe's refunds alone, adds up as it is written.
    is_one_sided = found == {Side.REFUND if column.name == "object" else Side.OUT}
    if is_a_direction or (is_a_kind and not is_one_sided):
        return [text for text, side in sides.items() if side in (Side.OUT, Side.REFUND)]
    return []


def _numbers_credit_notes(column: Column) -> bool:
    return any(map(_NUMBERED_CREDIT_NOTE.match, column.texts))


def _side_of(text: str) -> Side | None:
    key = status_key(text.strip())
    return Side.REFUND if _REFUND.search(key) else _SIDES.get(key)


def _has_refund_lines(survey: Survey) -> bool:
    kinds = [column for column in survey.columns.values() if column.words & _KINDS]
    return any(_side_of(text) is Side.REFUND for column in kinds for text in column.texts)


def _is_refund_of(column: Column, amount: Column) -> bool:
    return {word for word in column.words if not _REFUND.search(word)} == amount.words


def _has_a_balance(survey: Survey) -> bool:
    return any(_is_named(column, _BALANCES) for column in _numeric(survey))


def _numeric(survey: Survey) -> list[Column]:
    return [column for column in survey.columns.values() if column.holds_numbers]


def _side_columns(survey: Survey, side: frozenset[str]) -> list[Column]:
    return [
        column
        for column in survey.columns.values()
        if column.words & side and column.words <= side | _BESIDE_A_SIDE and column.numbers
    ]


def _is_named(column: Column, words: frozenset[str]) -> bool:
    return bool(column.words & words) and column.words <= words | _NEUTRAL | {"in"}


def _in_cents(column: Column) -> bool:
    return bool(column.words & _CENTS)


def _has_digits(column: Column) -> bool:
    return bool(column.numbers) or any(character.isdigit() for text in column.texts for character in text)


def _look_like_money(columns: list[Column], shape: Shape) -> bool:
    return bool(shape.currency) or any(each.has_fractions or _has_a_currency_sign(each) for each in columns)


def _is_plainly_money(column: Column) -> bool:
    words = _MONEY - _SUMS | _UNITS | _TAXES | _BALANCES
    return bool(column.words & words) or names_a_payment(column.name) or _has_a_currency_sign(column)


def _has_a_currency_sign(column: Column) -> bool:
    return any(sign in text for text in (column.name, *column.texts) for sign in "€$£")


def _only(names: list[str]) -> str:
    if len(names) != 1:
        raise Doubt
    return names[0]
