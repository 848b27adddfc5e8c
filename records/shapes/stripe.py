"""Objects copied from Stripe's API as they stand. https://docs.stripe.com/currencies gives their units."""

import re

from records.shapes.statuses import Meaning
from records.shapes.survey import Survey

# Not ISO's list: Stripe counts ISK, HUF and UGX in hundredths, and MGA whole.
_DECIMALS = {
    **dict.fromkeys(("BIF", "CLP", "DJF", "GNF", "JPY", "KMF", "KRW", "MGA", "PYG"), 0),
    **dict.fromkeys(("RWF", "VND", "VUV", "XAF", "XOF", "XPF"), 0),
    **dict.fromkeys(("BHD", "JOD", "KWD", "OMR", "TND"), 3),
}
# A charge or a refund; a checkout session; an invoice, from which a copy may have dropped some.
_AMOUNTS = (("amount",), ("amount_total",), ("total", "amount_due", "amount_paid"))
_OBJECTS = {"charge", "payment_intent", "refund", "invoice", "checkout.session"}
_ID = re.compile("(?:ch|py|pi|re|in|cs)_[A-Za-z0-9_]{4,}")


def decimals_of(currency: str) -> int:
    return _DECIMALS.get(currency, 2)


def amount_fields(survey: Survey) -> list[str]:
    """One for each kind of object. Several kinds may well tell of the same money."""
    found = ([name for name in names if name in survey.columns] for names in _AMOUNTS)
    return [names[0] for names in found if names]


def is_raw(survey: Survey) -> bool:
    if not _has_its_fields(survey):
        return False
    return not _OBJECTS.isdisjoint(objects_in(survey)) or (_is_stamped(survey) and _has_its_codes(survey))


def may_be_raw(survey: Survey) -> bool:
    """Whoever rewrote the rest may or may not have converted the amounts."""
    columns = survey.columns.values()
    # The exports of Stripe's own dashboard are in main units, and head their dates “Created (UTC)”.
    if not _has_its_fields(survey) or any("utc" in column.words for column in columns):
        return False
    has_its_ids = any(_ID.fullmatch(text) for column in columns for text in column.texts[:1])
    return _is_stamped(survey) or (has_its_ids and _has_its_codes(survey))


def objects_in(survey: Survey) -> list[str]:
    return survey.columns["object"].texts if "object" in survey.columns else []


def is_an_attempt(status: str) -> bool:
    """In its API's words, which its exports keep."""
    return status.startswith("requires_") or status.lower() in ("uncaptured", "incomplete")


def meaning_of(status: str, *, in_sessions: bool) -> Meaning | None:
    """Nobody owes for a checkout that they left."""
    if status == "open" and not in_sessions:
        return Meaning.OWED
    if status in ("open", "unpaid", "uncollectible", "no_payment_required"):
        return Meaning.DRAFT
    return Meaning.OWED if status == "processing" else None


def _has_its_fields(survey: Survey) -> bool:
    amounts = [survey.columns[name] for name in amount_fields(survey)]
    are_whole = all(type(value) is int for column in amounts for value in column.values)
    return bool(amounts) and are_whole and "currency" in survey.columns


def _has_its_codes(survey: Survey) -> bool:
    return all(map(str.islower, survey.columns["currency"].texts))


def _is_stamped(survey: Survey) -> bool:
    return "created" in survey.columns and survey.columns["created"].holds_stamps
