"""Turns a `where` into a test of a record's data. It runs in Python, so no field name ever reaches SQL."""

import operator
from collections.abc import Callable
from datetime import tzinfo
from typing import Any

from django.utils.translation import gettext as _

from office.jsontext import is_too_deep
from office.refusals import Refusal, invalid_argument
from office.text import fold
from records.models import Data
from records.values import as_day, as_moment, as_number, getter, has_time, is_number

Test = Callable[[Any], bool]

_RANGES = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}
OPERATORS = ("eq", "ne", *_RANGES, "in", "contains")
MOST_CONDITIONS = 50
MOST_CHOICES = 500


def matcher(where: Data, zone: tzinfo) -> Callable[[Data], bool]:
    if len(where) > MOST_CONDITIONS or is_too_deep(where):
        raise _refusal(
            _("Filter on at most %(limit)d fields, with plain values.") % {"limit": MOST_CONDITIONS}
        )
    tests = []
    for field, condition in where.items():
        conditions = condition if isinstance(condition, dict) else {"eq": condition}
        if not conditions or not conditions.keys() <= set(OPERATORS):
            message = _("The operators are: %(operators)s. Reach a nested field with dots, as in “a.b”.")
            raise _refusal(message % {"operators": ", ".join(OPERATORS)})
        tests += [(getter(field), _test(name, operand, zone)) for name, operand in conditions.items()]

    def matches(data: Data) -> bool:
        for read, test in tests:  # noqa: SIM110 (all() doubles the time of a query)
            if not test(read(data)):
                return False
        return True

    return matches


def _test(name: str, operand: Any, zone: tzinfo) -> Test:
    if name in _RANGES:
        return _in_range(_RANGES[name], operand, zone)
    if name == "in":
        return _one_of(operand, zone)
    equals = _equals(operand, zone)
    if name == "contains":
        return _contains(operand, equals)
    return equals if name == "eq" else lambda value: not equals(value)


def _scale(operand: Any, zone: tzinfo) -> Callable[[Any], Any] | None:
    """How to read a value so that it compares with this number or date. A day covers all its hours."""
    if is_number(operand):
        if not (number := as_number(operand)) or number.is_finite():
            return as_number
        raise _refusal(_("A number is infinite, too large or NaN. Write it as text."))
    if as_moment(operand, zone) is None:
        return None
    if not has_time(operand):
        return lambda value: as_day(value, zone)
    return lambda value: moment.timestamp() if (moment := as_moment(value, zone)) else None


def _equals(operand: Any, zone: tzinfo) -> Test:
    if read := _scale(operand, zone):
        wanted = read(operand)
        return lambda value: bool(read(value) == wanted)
    return lambda value: value == operand and type(value) is type(operand)


def _one_of(operand: Any, zone: tzinfo) -> Test:
    if not isinstance(operand, list) or len(operand) > MOST_CHOICES:
        raise _refusal(_("“in” takes a list of at most %(limit)d values.") % {"limit": MOST_CHOICES})
    texts = {choice for choice in operand if isinstance(choice, str) and not _scale(choice, zone)}
    numbers = {as_number(choice) for choice in operand if is_number(choice) and _scale(choice, zone)}
    others = [
        _equals(choice, zone)
        for choice in operand
        if not (is_number(choice) or (isinstance(choice, str) and choice in texts))
    ]
    return lambda value: (
        (isinstance(value, str) and value in texts)
        or (bool(numbers) and as_number(value) in numbers)
        or any(equals(value) for equals in others)
    )


def _in_range(compare: Callable[[Any, Any], Any], operand: Any, zone: tzinfo) -> Test:
    if not (is_number(operand) or isinstance(operand, str)):
        raise _refusal(_("gt, gte, lt and lte take a number, an ISO date or a text."))
    read = _scale(operand, zone) or (_folded if as_number(operand) is None else as_number)
    bound = read(operand)
    return lambda value: (found := read(value)) is not None and compare(found, bound)


def _contains(operand: Any, equals: Test) -> Test:
    """A part of a text or an item of a list, whatever its case and accents."""
    part = _folded(operand)

    def contains(value: Any) -> bool:
        if isinstance(value, list):
            return any(equals(item) or (part is not None and _folded(item) == part) for item in value)
        return part is not None and isinstance(value, str) and part in fold(value)

    return contains


def _folded(value: Any) -> str | None:
    return fold(value) if isinstance(value, str) else None


def _refusal(message: str) -> Refusal:
    return invalid_argument("where", message)
