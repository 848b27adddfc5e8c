"""`company.json`: its checks, and the company row that mirrors it."""

import re
import zoneinfo
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.resources import files
from typing import Any

import phonenumbers
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import URLValidator, validate_email
from django.utils.translation import gettext as _

from office.company import COMPANY_ID, find_company
from office.jsontext import pretty_json
from office.models import Company
from office.phones import parse_phone
from office.refusals import Refusal
from office.text import is_storable

SETTINGS = ("name", "language", "region", "timezone", "currency")
# Countries of several zones, where the first in the table would be a poor guess.
MAIN_TIME_ZONES = {
    "AU": "Australia/Sydney",
    "BR": "America/Sao_Paulo",
    "CA": "America/Toronto",
    "CD": "Africa/Kinshasa",
    "US": "America/New_York",
}


def as_file_body(value: dict[str, Any]) -> str:
    return pretty_json(value)


def settings_of(company: Company) -> dict[str, str]:
    return {name: getattr(company, name) for name in SETTINGS}


def company_from(document: Any) -> Company:
    """The row as this content would make it, unsaved. A setting that is left out keeps its value."""
    if not isinstance(document, dict):
        raise Refusal("invalid_body", _("company.json must be a JSON object."))
    given = {name: value for name, value in document.items() if value is not None}
    company = find_company() or Company(
        id=COMPANY_ID, language="en", region="FR", timezone="UTC", currency="EUR"
    )
    if problems := _problems(given, company.region):
        message = " ".join(f"{name}: {problem}" for name, (problem,) in problems.items())
        raise Refusal("invalid_body", message, fields=problems)
    for name in SETTINGS:
        setattr(company, name, given.get(name, getattr(company, name)))
    company.region, company.currency = company.region.upper(), company.currency.upper()
    company.website = given.get("website", "")
    company.contacts = [
        *filter(None, [given.get("email"), given.get("phone")]),
        *given.get("public_contacts", []),
    ]
    return company


def _problems(given: dict[str, Any], region: str) -> dict[str, list[str]]:
    region = str(given.get("region", region)).upper()
    rules: dict[str, tuple[Callable[[str], Any], str]] = {
        "name": (lambda name: name.strip() and len(name) <= 200, _("Give the company’s name.")),
        "language": (lambda code: code in dict(settings.LANGUAGES), _("Use “fr” or “en”.")),
        "region": (
            lambda code: code.upper() in phonenumbers.SUPPORTED_REGIONS,
            _("Use a country code, such as FR."),
        ),
        "timezone": (lambda name: name in time_zones(), _("Use a time zone’s name, such as Europe/Paris.")),
        "currency": (lambda code: re.fullmatch("[A-Za-z]{3}", code), _("Use a currency code, such as EUR.")),
        "email": (
            lambda text: not text or _passes(validate_email, text),
            _("This is not an e-mail address."),
        ),
        "phone": (lambda text: not text or parse_phone(text, region), _("This is not a phone number.")),
        "website": (lambda text: not text or _is_website(text), _("This is not a website’s address.")),
    }
    problems = {
        name: [advice]
        for name, (is_valid, advice) in rules.items()
        if name in given and not (_is_text(given[name]) and is_valid(given[name]))
    }
    contacts = given.get("public_contacts", [])
    if not isinstance(contacts, list) or not all(map(_is_text, contacts)):
        problems["public_contacts"] = [_("Give a list of e-mail addresses and phone numbers, each as text.")]
    return problems


@cache
def time_zones() -> set[str]:
    return zoneinfo.available_timezones() - {"localtime", "Factory"}


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and is_storable(value)


def _is_website(text: str) -> bool:
    return "@" not in text.split("/")[0] and _passes(
        URLValidator(["http", "https"]), text if "://" in text else f"https://{text}"
    )


def _passes(validate: Callable[[str], None], text: str) -> bool:
    with suppress(ValidationError):
        validate(text)
        return True
    return False


def usual_time_zone(region: str) -> str:
    table = (files("tzdata") / "zoneinfo" / "zone.tab").read_text(encoding="utf-8")
    zones = (line.split("\t")[2] for line in table.splitlines() if line.startswith(f"{region}\t"))
    return MAIN_TIME_ZONES.get(region) or next(zones, "UTC")
