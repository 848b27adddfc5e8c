"""Shows values and records in the reader's language and the company's time zone."""

import re
from collections.abc import Mapping
from datetime import datetime
from decimal import Decimal
from typing import Any

from babel import dates, numbers
from django.utils import timezone
from django.utils.text import Truncator, capfirst
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from office.text import fold
from records.models import Data, Record
from records.shapes.guessing import USUAL_NAMES
from records.shapes.queries import reader_for, shape_of
from records.shapes.reader import Reader
from records.shapes.shape import Described
from records.shapes.statuses import NO_PAYMENT
from records.values import as_moment, as_number, has_time, is_number, looks_like_a_date

AMOUNT_WORDS = ("amount", "montant", "total", "price", "prix", "tarif", "cost", "cout", "somme")
CURRENCY_FIELDS = USUAL_NAMES["currency"]
TITLE_FIELDS = ("label", "libelle", "title", "titre", "name", "nom", "subject", "objet", "description")
STATUS_FIELDS = USUAL_NAMES["status"]
LABEL_LENGTH = 60
STATUS_LENGTH = 40
# Agents and imports name fields without accents or capitals.
_FRENCH_WORDS = (
    "activité année arrivée catégorie coût créneau début départ désignation durée échéance état HT libellé "
    "modèle numéro période prénom quantité référence règlement société téléphone TTC TVA unité"
)
_FRENCH_SPELLINGS = {fold(word): word for word in _FRENCH_WORDS.split()}
# Babel rounds past this, and a figure that long is an identifier anyway.
_LARGEST_FORMATTED = 10**15


def format_number(number: Decimal | int) -> str:
    number = Decimal(number)
    if abs(number) >= _LARGEST_FORMATTED:
        return str(number)
    # No separator under 10,000, where it would spoil a year.
    return numbers.format_decimal(
        round(number, 10), locale=_locale(), decimal_quantization=False, group_separator=abs(number) >= 10_000
    )


def format_money(amount: Decimal, currency: str) -> str:
    code = currency.strip().upper()
    if abs(amount) >= _LARGEST_FORMATTED or not re.fullmatch("[A-Z]{3}", code):
        return f"{format_number(amount)} {currency}".strip()
    return numbers.format_currency(amount, code, locale=_locale())


def format_moment(moment: datetime, *, with_time: bool) -> str:
    day = dates.format_date(moment.date(), locale=_locale())
    return f"{day}, {dates.format_time(moment.time(), 'short', locale=_locale())}" if with_time else day


def format_value(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    if is_number(value):
        return format_number(Decimal(repr(value)))
    if isinstance(value, list):
        return ", ".join(map(format_value, value))
    if isinstance(value, dict):
        return " · ".join(f"{name}: {format_value(inner)}" for name, inner in value.items())
    moment = as_moment(value, timezone.get_current_timezone())
    return format_moment(moment, with_time=has_time(value)) if moment else str(value)


def format_amounts(amounts: Mapping[str, Decimal]) -> list[str]:
    return [format_money(amount, currency) for currency, amount in amounts.items()]


def format_field(data: Data, name: str, reader: Reader | None = None) -> str:
    """As `format_value`, and an amount in the record's own currency. A `reader` knows its unit too."""
    value = data.get(name)
    if reader and is_number(value) and name in reader.shape.fields_for("date"):
        entry = reader.read(data)
        if entry.day and entry.time is not None:
            return format_moment(datetime.combine(entry.day, entry.time), with_time=True)
    if reader and name in reader.shape.money_fields and (amount := as_number(value)) is not None:
        currency = reader.currency(data)
        return format_money(reader.in_main_units(amount, currency), currency)
    may_be_cents = reader is not None and (reader.shape.unit == "cents" or "unit" in reader.shape.unsure)
    if not may_be_cents and is_amount_field(name) and (amount := as_number(value)) is not None:
        currency = first_text(data, CURRENCY_FIELDS)
        if currency or is_number(value):
            return format_money(amount, currency)
    return format_value(value)


def status_label(written: Any) -> str:
    if written == NO_PAYMENT:
        return _("No payment noted")
    return Truncator(capfirst(format_value(written).replace("_", " "))).chars(STATUS_LENGTH)


def field_label(name: str) -> str:
    """The fields that agents are told to use are English words, whatever the company's language."""
    usual = {
        "amount": _("Amount"),
        "currency": _("Currency"),
        "status": _("Status"),
        "label": _("Label"),
        "name": _("Name"),
        "time": _("Time"),
    }
    spellings = _FRENCH_SPELLINGS if _locale() == "fr" else {}
    words = [spellings.get(word, word) for word in name.split("_")]
    return usual.get(name) or str(capfirst(" ".join(words))).strip() or "—"


def labelled_values(
    data: Data, *, beside: dict[str, str] | None = None, reader: Reader | None = None
) -> dict[str, str]:
    """A record's values as a person reads them, after those `beside`. Two fields never share a label."""
    shown = dict(beside or {})
    for name in data:
        label = field_label(name)
        while label in shown:
            label += " *"
        shown[label] = format_field(data, name, reader)
    return shown


def labelled_shape(described: Described) -> dict[str, str]:
    labels = {
        "amount": _("Amount"),
        "minus": _("Taken off the amount"),
        "currency": _("Currency"),
        "date": _("Date"),
        "time": _("Time"),
        "status": _("Status"),
        "negative_when": _("Counted as negative"),
        "not_counted": _("Left out of the totals"),
        "owed": _("Still to collect"),
        "capacity": _("Places"),
    }
    shown = {label: format_value(described[key]) or "—" for key, label in labels.items() if key in described}
    if "unit" in described:
        shown[_("Amounts in cents")] = format_value(described["unit"] == "cents")
    return shown


def is_amount_field(name: str) -> bool:
    words = re.findall("[a-z]+", fold(name))
    return any(word in AMOUNT_WORDS for word in words) and not {"cents", "centimes"} & set(words)


def first_text(data: Data, names: tuple[str, ...]) -> str:
    """The text of the first of these fields that has one, whatever the case and accents of its name."""
    texts = {fold(name): value for name, value in data.items() if isinstance(value, str) and value.strip()}
    return next((texts[name] for name in names if name in texts), "")


def record_label(record: Record) -> str:
    """A few words by which a person knows the record, such as “Annual service · 15 Mar 2027”."""
    data = record.data
    day = next((value for value in data.values() if looks_like_a_date(value)), None)
    others = (
        format_field(data, name, _reader_of(record) if is_number(value) else None)
        for name, value in data.items()
        if not looks_like_a_date(value) and fold(name) not in CURRENCY_FIELDS + STATUS_FIELDS
    )
    title = first_text(data, TITLE_FIELDS) or record.key or next(filter(None, others), "")
    parts = [Truncator(" ".join(title.split())).chars(LABEL_LENGTH), format_value(day)]
    return " · ".join(filter(None, parts)) or _("Record")


def _reader_of(record: Record) -> Reader | None:
    return reader_for(shape_of(record.module)) if record.module_id else None


def _locale() -> str:
    return "fr" if get_language() == "fr" else "en"
