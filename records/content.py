"""What a record may hold. These checks need no transaction, so they run before one."""

import math
import sys
import uuid
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from office.activity import checked_note
from office.guard import Policy, scan_secrets
from office.jsontext import NESTING_LIMIT, is_too_deep
from office.models import Actor
from office.paging import parse_uuid
from office.refusals import Refusal, invalid_argument
from office.screening import findings_in, screen_secrets
from office.text import is_storable
from records.models import KEY_LIMIT, Data, compact_json

DATA_LIMIT = 20_000


@dataclass(frozen=True)
class Content:
    """What `checked_content` accepted, ready to be stored."""

    data: Data
    key: str
    person_id: uuid.UUID | None
    note: str


def checked_content(
    *,
    actor: Actor,
    module: str,
    data: Data,
    key: str = "",
    person: str | uuid.UUID | None = None,
    note: str = "",
) -> Content:
    checked_note(note, required=False)
    if len(key) > KEY_LIMIT or not is_storable(key):
        raise invalid_argument("key", _("A key has at most %(limit)d characters.") % {"limit": KEY_LIMIT})
    person_id = parse_uuid(person) if person else None
    if person and person_id is None:
        raise unknown_person()
    _check_data(data)
    parts = {"module": module, "key": key, "data": as_lines(data), "note": note}
    screen_secrets(actor=actor, place=module, parts=parts)
    return Content(data, key, person_id, note)


def rehearse_guard(data: Data) -> None:
    """Inside `rehearsing()`, `checked_content` then has the guard's answer at once."""
    with suppress(Refusal):
        _check_data(data)
        findings_in({"data": as_lines(data)}, Policy(), scan_secrets)


def merged(data: Data, patch: Data) -> Data:
    """JSON Merge Patch (RFC 7396). Fields keep their place, and new ones come last."""
    _check_nesting(patch)
    result: Data = _merge(data, patch)
    return result


def unknown_person() -> Refusal:
    message = _("There is no such person. Look them up in the people list.")
    return Refusal("not_found", message, fields={"person": [message]})


def leaves(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    """Every plain value at any depth, with the name of its field. An object or list gives its name alone."""
    if isinstance(value, dict | list):
        yield name, None
        children = value.items() if isinstance(value, dict) else ((name, item) for item in value)
        for child_name, child in children:
            yield from leaves(child, child_name)
    else:
        yield name, value


def _merge(target: Any, patch: Any) -> Any:
    if not isinstance(patch, dict):
        return patch
    result = dict(target) if isinstance(target, dict) else {}
    for name, value in patch.items():
        if value is None:
            result.pop(name, None)
        else:
            result[name] = _merge(result.get(name), value)
    return result


def _check_nesting(data: Data) -> None:
    if is_too_deep(data):
        message = _("A record’s data can be nested at most %(limit)d levels deep.")
        raise Refusal("invalid_data", message % {"limit": NESTING_LIMIT})


def _check_data(data: Data) -> None:
    if not isinstance(data, dict) or not data:
        raise Refusal("invalid_data", _("A record needs at least one field with a value."))
    _check_nesting(data)
    for name, value in leaves(data):
        if isinstance(value, int | float) and (abs(value) > sys.float_info.max or math.isnan(value)):
            raise Refusal("invalid_data", _("A number is infinite, too large or NaN. Write it as text."))
        if not is_storable(name) or (isinstance(value, str) and not is_storable(value)):
            raise Refusal("invalid_data", _("A text holds a NUL or a lone surrogate. Remove that character."))
    if (length := len(compact_json(data))) > DATA_LIMIT:
        message = _("This record has %(length)d characters, and the limit is %(limit)d. Shorten or split it.")
        size = {"length": length, "limit": DATA_LIMIT}
        raise Refusal("invalid_data", message % size, **size)


def as_lines(data: Data) -> str:
    """The guard tells a password by the name before it, and JSON's escapes would hide line breaks."""
    lines = (name if value is None else f"{name}: {value}" for name, value in leaves(data))
    return "\n".join(filter(None, lines))
