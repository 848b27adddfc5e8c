"""JSON from outside, read within bounds."""

import json
import math
import re
from itertools import islice
from typing import Any

NESTING_LIMIT = 64
# Three bytes of "[]," take over sixty in memory. The longest file has fewer characters than this.
MOST_VALUES = 250_000
_DIGITS_IN_A_DOUBLE = 310
_STRING_OR_MARK = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[,\[{]', re.DOTALL)


class TooManyValues(ValueError):
    pass


def parse_json(text: str | bytes) -> Any:
    """Raises ValueError. NaN and infinities are let through, for whoever stores them to refuse by name."""
    if isinstance(text, bytes):
        text = text.decode(json.detect_encoding(text), "surrogatepass")
    if len(text) > MOST_VALUES and any(islice(_STRING_OR_MARK.finditer(text), MOST_VALUES, None)):
        raise TooManyValues
    try:
        return json.loads(text, parse_int=_integer)
    except RecursionError:
        raise ValueError("nested too deeply") from None


def object_in(text: str) -> dict[str, Any] | None:
    """None for any text that is not a JSON object."""
    try:
        return document if isinstance(document := parse_json(text), dict) else None
    except ValueError:
        return None


def pretty_json(value: Any) -> str:
    # Half a character can only be stored as the escape that it came as.
    return json.dumps(value, ensure_ascii=False, indent=2).encode(errors="backslashreplace").decode() + "\n"


def _integer(digits: str) -> int | float:
    return int(digits) if len(digits) <= _DIGITS_IN_A_DOUBLE else math.inf


def is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(NESTING_LIMIT):
        level = [
            child
            for item in level
            if isinstance(item, dict | list)
            for child in (item.values() if isinstance(item, dict) else item)
        ]
        if not level:
            return False
    return any(isinstance(item, dict | list) for item in level)
