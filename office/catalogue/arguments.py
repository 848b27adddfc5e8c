"""Reads an operation's arguments, forgiving the known ways in which clients are sloppy."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from rest_framework import serializers
from rest_framework.fields import Field

from office.guard import Policy, scan
from office.jsontext import parse_json
from office.refusals import Refusal

MOST_FIELDS_NAMED = 20
LONGEST_LIST = 5000
LISTS = (serializers.ListField, serializers.ListSerializer)
OBJECTS = (serializers.DictField, serializers.Serializer)


class Text(serializers.CharField):
    """Never trimmed. It may be empty, which clears an optional value or is for the service to refuse."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**{"trim_whitespace": False, "allow_blank": True, **options})


class RawText(Text):
    """A path or a body: the service judges every character, and refuses with a code of its own."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.validators = []

    def to_internal_value(self, data: Any) -> str:
        # DRF would spell the number its own way: 1.10 as “1.1”.
        if isinstance(data, float):
            self.fail("invalid")
        return super().to_internal_value(data)


class Version(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(**{"min_value": 0, "max_value": 2**31 - 1, **options})


class Moment(serializers.DateTimeField):
    def enforce_timezone(self, value: datetime) -> datetime:
        try:
            return super().enforce_timezone(value)
        except OverflowError:
            # The first or last day of the calendar, in the company's time zone.
            self.fail("overflow")


class JsonObject(serializers.DictField):
    """An object whose content is passed on untouched."""

    def run_child_validation(self, data: Any) -> Any:
        return data


def cursor_field() -> Text:
    return Text(required=False, help_text=gettext_lazy("The previous page’s next_cursor."))


class Arguments(serializers.Serializer[Any]):
    def read(self, given: Mapping[str, Any]) -> dict[str, Any]:
        if unknown := [name[:100] for name in given if name not in self.fields][:MOST_FIELDS_NAMED]:
            message = _("Unknown argument. The arguments are: %(names)s.") % {"names": ", ".join(self.fields)}
            raise _refusal({name: [message] for name in unknown})
        meant = {name: _as_meant(self.fields[name], value) for name, value in given.items()}
        for name, value in meant.items():
            _check_length(name, self.fields[name], value)
        try:
            return dict(
                self.run_validation({name: value for name, value in meant.items() if value is not None})
            )
        except serializers.ValidationError as error:
            details = serializers.as_serializer_error(error)
            raise _refusal({name: _messages(detail) for name, detail in details.items()}) from None


def _as_meant(field: Field[Any, Any, Any, Any], value: Any) -> Any:
    if not isinstance(value, str) or isinstance(field, serializers.CharField):
        return value
    if not value:
        return [] if isinstance(field, LISTS) and not field.required else None
    if isinstance(field, LISTS + OBJECTS):
        try:
            return parse_json(value)
        except ValueError:
            return value
    return value


def _check_length(name: str, field: Field[Any, Any, Any, Any], value: Any) -> None:
    """DRF judges every item before it counts them, which takes seconds on a long list of wrong ones."""
    if isinstance(field, LISTS) and isinstance(value, list):
        limit = getattr(field, "max_length", None) or LONGEST_LIST
        if len(value) > limit:
            raise _refusal({name: [field.error_messages["max_length"].format(max_length=limit)]})


def _messages(detail: Any, place: str = "") -> list[str]:
    """DRF's nested errors as one flat list, each message led by its place inside the argument."""
    if isinstance(detail, str):
        return [f"{place}: {detail}" if place else str(detail)]
    messages = []
    for key, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        is_a_step = not isinstance(inner, str) and key != "non_field_errors"
        messages += _messages(inner, f"{place}[{key}]" if is_a_step else place)
    return messages[:MOST_FIELDS_NAMED]


def _discreet(text: str) -> str:
    """A refusal quotes unknown names and wrong choices, which the guard has not read."""
    return _("(withheld)") if scan(text, Policy()) else text


def _refusal(fields: dict[str, list[str]]) -> Refusal:
    fields = {_discreet(name): list(map(_discreet, messages)) for name, messages in fields.items()}
    problems = " ".join(f"{name}: {messages[0]}" for name, messages in fields.items())
    message = _("Correct the arguments and call again. %(problems)s") % {"problems": problems}
    return Refusal("invalid_arguments", message, fields=fields)
