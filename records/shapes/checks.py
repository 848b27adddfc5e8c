"""What a description may say."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from django.utils.translation import gettext as _

from office.refusals import Refusal, invalid_argument
from office.text import is_storable
from records.shapes.shape import FIELD_KEYS, KEYS, Described
from records.shapes.survey import LONGEST_TEXT

MOST_VALUES = 200
MOST_FIELDS = 5
MOST_PLACES = 100_000
FIELDS_NAMED = 30

Check = Callable[[Any, Collection[str]], Any]


class _Invalid(Exception):
    pass


def checked_shape(shape: Mapping[str, Any], fields: Collection[str]) -> Described:
    """`fields` are those of the module's records. Where there are none yet, any name is taken on trust."""
    if not shape.keys() <= set(KEYS):
        raise _refusal(_("The keys of a shape are: %(keys)s.") % {"keys": ", ".join(KEYS)})
    checked = {}
    for key, value in shape.items():
        try:
            checked[key] = None if value is None else _CHECKS[key](value, fields)
        except _Invalid as problem:
            raise _refusal(f"{key}: {problem}") from None
    return checked


def _refusal(message: str) -> Refusal:
    return invalid_argument("shape", message)


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and 0 < len(value) <= LONGEST_TEXT and is_storable(value)


def _field(name: Any, fields: Collection[str]) -> Any:
    if not _is_text(name):
        raise _Invalid(_("Give a field’s name."))
    if fields and name not in fields:
        known = ", ".join(list(fields)[:FIELDS_NAMED])
        raise _Invalid(_("No record has this field. The fields are: %(fields)s.") % {"fields": known})
    return name


def _unit(unit: Any, fields: Collection[str]) -> Any:
    if unit not in ("main", "cents"):
        raise _Invalid(_("Give “main” or “cents”."))
    return unit


def _values(values: Any, fields: Collection[str]) -> list[str]:
    if isinstance(values, list) and len(values) <= MOST_VALUES:
        # A status or a direction may be a code, or true and false.
        texts = [str(value).lower() if isinstance(value, int) else value for value in values]
        if all(_is_text(text) and text.strip() for text in texts):
            return list(dict.fromkeys(texts))
    raise _Invalid(_("Give a list of at most %(limit)d short texts.") % {"limit": MOST_VALUES})


def _negative_when(conditions: Any, fields: Collection[str]) -> dict[str, list[str]]:
    if not isinstance(conditions, dict) or len(conditions) > MOST_FIELDS:
        raise _Invalid(_('Give a field and its values, as in {"type": ["refund"]}.'))
    return {_field(name, fields): _values(values, fields) for name, values in conditions.items()}


def _capacity(capacity: Any, fields: Collection[str]) -> dict[str, Any]:
    given = capacity if isinstance(capacity, dict) else {}
    per, places, size = given.get("per"), given.get("places"), given.get("size")
    if not (
        given.keys() <= {"per", "places", "size"} and isinstance(per, list) and 0 < len(per) <= MOST_FIELDS
    ):
        raise _Invalid(_('Give the fields that make a slot, as in {"per": ["date", "time"], "places": 12}.'))
    by_value = places if isinstance(places, dict) else {"*": places}
    if not 0 < len(by_value) <= MOST_VALUES or not all(
        _is_text(value) and type(number) is int and 0 <= number <= MOST_PLACES
        for value, number in by_value.items()
    ):
        raise _Invalid(_('Give the places as a whole number, or by value, as in {"Yoga": 12, "*": 8}.'))
    checked = {"per": list(dict.fromkeys(_field(name, fields) for name in per)), "places": places}
    return checked if size is None else {**checked, "size": _field(size, fields)}


_CHECKS: dict[str, Check] = {
    **dict.fromkeys(FIELD_KEYS, _field),
    "negative_when": _negative_when,
    "unit": _unit,
    "not_counted": _values,
    "owed": _values,
    "capacity": _capacity,
}
