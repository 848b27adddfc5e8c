"""One form field for one value of a record. Each cleans to a JSON value, or to None when emptied."""

import json
import re
from collections.abc import Sequence
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from office.jsontext import parse_json
from records.fields import type_of
from records.shapes.reader import as_time, as_time_alone
from records.values import as_moment, has_time

LONG_TEXT = 80
_SPAN = re.compile(r"[-–/à]|\b(?:to|a)\b(?!\.)")
_EXACT_IN_A_DOUBLE = 2**53


class Input(forms.CharField):
    """A line of text, and the base of the other kinds."""

    # Values that the form offers for it.
    in_use: Sequence[str] = ()

    def __init__(self, value: Any, **options: Any) -> None:
        text = "" if value is None else self.as_text(value)
        super().__init__(required=False, initial=text, strip=False, **options)

    def as_text(self, value: Any) -> str:
        return str(value)

    def from_text(self, text: str) -> Any:
        return text

    def has_changed(self, initial: Any, data: Any) -> bool:
        return data is not None and _unix_lines(data) != _unix_lines(initial)

    def clean(self, value: Any) -> Any:
        text = _unix_lines(super().clean(value))
        return self.from_text(text) if text.strip() else None


class LongTextInput(Input):
    widget = forms.Textarea({"rows": 4})


class NumberInput(Input):
    widget = forms.NumberInput({"step": "any"})

    def from_text(self, text: str) -> int | float:
        number: Decimal = forms.DecimalField().clean(text.replace(",", "."))
        is_whole = text.strip().lstrip("-").isdecimal() or (
            number.copy_abs() < _EXACT_IN_A_DOUBLE and number == int(number)
        )
        return int(number) if is_whole else float(number)


class DateInput(Input):
    widget = forms.TextInput({"type": "date"})

    def from_text(self, text: str) -> str:
        day: date = forms.DateField().clean(text)
        return day.isoformat()


class MomentInput(Input):
    widget = forms.TextInput({"type": "datetime-local"})

    def as_text(self, value: Any) -> str:
        return f"{as_moment(value, timezone.get_current_timezone()):%Y-%m-%dT%H:%M}"

    def from_text(self, text: str) -> str:
        moment: datetime = forms.DateTimeField().clean(text)
        return moment.isoformat()


class TimeInput(Input):
    widget = forms.TextInput({"type": "time"})

    def as_text(self, value: Any) -> str:
        return f"{as_time(value):%H:%M}"

    def from_text(self, text: str) -> str:
        hour: time = as_time_alone(text) or forms.TimeField().clean(text)
        return f"{hour:%H:%M}"


class BooleanInput(Input):
    widget = forms.Select(choices=[("", "—"), ("true", _("Yes")), ("false", _("No"))])

    def as_text(self, value: Any) -> str:
        return json.dumps(value)

    def from_text(self, text: str) -> bool:
        return text == "true"


class NestedInput(Input):
    widget = forms.Textarea({"rows": 5, "class": "code", "spellcheck": "false"})

    def as_text(self, value: Any) -> str:
        return json.dumps(value, ensure_ascii=False, indent=2)

    def from_text(self, text: str) -> Any:
        try:
            return parse_json(text)
        except ValueError:
            message = _("This is not valid JSON. Check its quotes, commas and brackets.")
            raise forms.ValidationError(message) from None


INPUTS: dict[str, type[Input]] = {
    "text": Input,
    "long_text": LongTextInput,
    "number": NumberInput,
    "date": DateInput,
    "moment": MomentInput,
    "time": TimeInput,
    "boolean": BooleanInput,
    "list": NestedInput,
    "object": NestedInput,
}


def input_kind(value: Any) -> str:
    """The kind of field that a browser sends back unaltered. Empty where there is no value to go by."""
    kind = type_of(value)
    if kind == "date":
        if as_moment(value, timezone.get_current_timezone()) is None:
            return "text"
        return "moment" if has_time(value) else "date"
    if kind == "text" and (len(value) > LONG_TEXT or "\n" in value or "\r" in value):
        return "long_text"
    return kind


def input_for(value: Any, kind: str) -> type[Input]:
    """For a value in a field of this kind. A day can be given the time that the module's others have."""
    own = input_kind(value)
    if (kind, own) == ("moment", "date") or (kind == "time" and is_one_time(value)):
        return INPUTS[kind]
    return INPUTS[own or kind]


def is_one_time(value: Any) -> bool:
    """“9h”, but not “9h-11h”, whose end a time field would lose."""
    return as_time_alone(value) is not None and not _SPAN.search(value)


def _unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
