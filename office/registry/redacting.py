"""Takes something out of a field, in the way that its `Holds` calls for."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

from office.jsontext import parse_json, pretty_json
from office.models import Event
from office.registry.subjects import subject_of
from office.registry.text import Holds

EXCERPT_MARGIN = 40
# In an event's details and a proposal's change, these name a file, a module or a site.
_ADDRESSES = {"path", "to", "from", "about", "module", "site"}


class Redactor(ABC):
    """Finds something in a text, and puts a mark in its place."""

    mark: str

    @abstractmethod
    def spans(self, text: str) -> list[tuple[int, int]]: ...

    def text(self, text: str) -> str:
        pieces, kept_from = [], 0
        for start, end in self.spans(text):
            pieces.append(text[kept_from:start])
            kept_from = end
        return self.mark.join([*pieces, text[kept_from:]])

    def value(self, value: Any) -> Any:
        """Any JSON value without it. A number goes only if it is the thing itself."""
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, list):
            return [self.value(item) for item in value]
        if isinstance(value, dict):
            return self.fields(value)
        return self.mark if type(value) in (int, float) and self.text(str(value)) == self.mark else value

    def fields(self, fields: dict[str, Any]) -> dict[str, Any]:
        redacted: dict[str, Any] = {}
        for name, value in fields.items():
            new_name = self.field_name(name)
            while new_name in redacted:
                new_name += "_"
            redacted[new_name] = self.value(value)
        return redacted

    def field_name(self, name: str) -> str:
        return self.text(name)

    def is_in(self, value: Any) -> bool:
        return any(map(self.spans, texts_in(value)))

    def excerpt(self, text: str) -> str:
        return words_round(text, *next(iter(self.spans(text)), (0, 0)))


def words_round(text: str, start: int, end: int) -> str:
    start, end = max(0, start - EXCERPT_MARGIN), end + EXCERPT_MARGIN
    return "…" * (start > 0) + " ".join(text[start:end].split()) + "…" * (end < len(text))


def texts_in(value: Any, *, with_names: bool = True) -> Iterator[str]:
    """Each text of a field's value, in order. Of bytes, what reads as ASCII, as a photo's caption does."""
    if isinstance(value, dict):
        for name, item in value.items():
            yield from [name] * with_names
            yield from texts_in(item, with_names=with_names)
    elif isinstance(value, list):
        for item in value:
            yield from texts_in(item, with_names=with_names)
    elif isinstance(value, bytes | memoryview):
        yield bytes(value).translate(_PRINTABLE, b"\0").decode()
    elif value is not None:
        yield str(value)


_PRINTABLE = bytes(byte if 32 <= byte < 127 else 32 for byte in range(256))


def redacted(holds: Holds, value: Any, redactor: Redactor) -> Any:
    """The value itself where nothing can be taken out of it."""
    match holds:
        case Holds.IDENTIFIER | Holds.BYTES | Holds.DERIVED:
            return value
        case Holds.TAGS | Holds.CONTACTS:
            return [item for item in value if not redactor.is_in(item)]
        case Holds.HINT | Holds.DISPOSABLE:
            return "" if redactor.is_in(value) else value
    new = redactor.value(value)
    if new == value or (holds is Holds.ADDRESS and _leads_somewhere(value)):
        return value
    if holds is Holds.ARGUMENTS and isinstance(value, dict):
        new |= {part: value[part] for part in _ADDRESSES & value.keys() if _leads_somewhere(value[part])}
        if "changes" in value:
            new["changes"] = [redacted(holds, item, redactor) for item in value["changes"]]
    elif _is_json(value) and not _is_json(new):
        # A number was replaced, or half an escape, and the file must still open.
        document = redactor.value(json.loads(value))
        return value if document == json.loads(value) else pretty_json(document)
    return new


def _leads_somewhere(address: object) -> bool:
    """An address stays as long as what it names."""
    kinds = (Event.Kind.MODULE, Event.Kind.SITE)
    name = str(address)
    return bool(subject_of(Event.Kind.FILE, name.lower())) or any(subject_of(kind, name) for kind in kinds)


def _is_json(text: object) -> bool:
    try:
        return isinstance(text, str) and isinstance(parse_json(text), dict | list)
    except ValueError:
        return False
