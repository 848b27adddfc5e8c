"""A file is expired once the day in its front matter's `valid_until` has passed, where the company is."""

from datetime import date, datetime

from django.utils import timezone
from django.utils.translation import gettext as _

from dossier.front_matter import field_of

FIELD = "valid_until"


def last_valid_day(body: str) -> date | None:
    try:
        return datetime.fromisoformat(field_of(body, FIELD)).date()
    except ValueError:
        return None


def has_passed(day: date | None) -> bool:
    return day is not None and day < timezone.localdate()


def expiry_problem(body: str) -> str | None:
    if field_of(body, FIELD) and last_valid_day(body) is None:
        return _("valid_until is not a day written as 2027-03-31, so this file will never be marked expired.")
    return None
