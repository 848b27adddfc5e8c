"""What a template is given: plain JSON, worded in the active language. An empty value is left out."""

import re
from typing import Any

import phonenumbers
from babel import dates
from django.utils import timezone
from django.utils.translation import get_language

from dossier.company_file import settings_of
from dossier.paths import COMPANY_FILE
from dossier.reading import find_file
from office.company import current_company
from office.jsontext import parse_json
from office.text import fold
from people.models import Person
from people.noted import address_of
from records.formatting import (
    TITLE_FIELDS,
    first_text,
    format_field,
    format_money,
    format_value,
    is_amount_field,
    labelled_values,
    status_label,
)
from records.models import Data, Record
from records.shapes.queries import reader_for, shape_of
from records.shapes.reader import Reader
from records.values import is_number

Values = dict[str, Any]


def values_for(record: Record, person: Person | None) -> Values:
    reader, language = reader_for(shape_of(record.module)), get_language()
    entry = reader.read(record.data)
    fields = _with_plain_names(_worded(record.data, reader, entry.currency))
    lines = labelled_values(record.data, reader=reader)
    ours = {
        "record": fields,
        "raw": _with_plain_names(record.data),
        "fields": [{"label": label, "value": value} for label, value in lines.items() if value],
        "label": first_text(record.data, TITLE_FIELDS) or record.module.label,
        "reference": record.key or fields.get("reference") or record.id.hex[-8:].upper(),
        "amount": None if entry.amount is None else format_money(entry.amount, entry.currency),
        "currency": entry.currency,
        "date": entry.day and dates.format_date(entry.day, "long", locale=language),
        "time": None if entry.time is None else dates.format_time(entry.time, "short", locale=language),
        "status": status_label(reader.written_status(record.data)),
        "standing": "owed" if entry.is_unpaid else entry.standing.value,
        "today": dates.format_date(timezone.localdate(), "long", locale=language),
        "person": person and _person(person),
        "company": settings_of(current_company()) | _document(COMPANY_FILE),
        "brand": _document("brand.json"),
    }
    values: Values = _without_blanks(fields | ours)
    return values


def _worded(data: Data, reader: Reader, currency: str, *, is_nested: bool = False) -> Values:
    """Lists and objects stay so, for loops, and so do true and false, for conditions."""

    def word(name: str, value: Any) -> Any:
        if isinstance(value, dict):
            return _worded(value, reader, currency, is_nested=True)
        if isinstance(value, list):
            return [word(name, item) for item in value]
        if isinstance(value, bool):
            return value
        if not is_nested and value is data[name]:
            return format_field(data, name, reader)
        # The shape says nothing of an invoice's lines, which are in its currency unless they may be cents.
        may_be_cents = reader.shape.unit == "cents" or "unit" in reader.shape.unsure
        if is_number(value) and is_amount_field(name) and not may_be_cents:
            return format_field({name: value, "currency": first_text(data, ("currency",)) or currency}, name)
        return format_value(value)

    return {name: word(name, value) for name, value in data.items()}


def _with_plain_names(fields: Values) -> Values:
    """“Date du cours” is also `date_du_cours`, unless another field has that name or would take it too."""
    spelled: dict[str, list[Any]] = {}
    for name, value in fields.items():
        spelled.setdefault("_".join(re.findall("[a-z0-9]+", fold(name))), []).append(value)
    return {name: values[0] for name, values in spelled.items() if len(values) == 1} | fields


def _person(person: Person) -> Values:
    """Notes and tags are the company's own, and stay out of what a customer is handed."""
    return {
        "name": person.name,
        "organisation": person.organisation,
        "email": address_of(person),
        "phone": person.phones and _as_dialled(person.phones[0]),
    }


def _as_dialled(phone: str) -> str:
    number, formats = phonenumbers.parse(phone), phonenumbers.PhoneNumberFormat
    is_local = number.country_code == phonenumbers.country_code_for_region(current_company().region)
    return phonenumbers.format_number(number, formats.NATIONAL if is_local else formats.INTERNATIONAL)


def _document(path: str) -> Values:
    file = find_file(path)
    document = parse_json(file.body) if file else {}
    return document if isinstance(document, dict) else {}


def _without_blanks(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_without_blanks, value))
    if not isinstance(value, dict):
        return value
    return {
        name: _without_blanks(part)
        for name, part in value.items()
        if part not in (None, []) and (not isinstance(part, str) or part.strip())
    }
