"""The fields between two --- lines at the top of a file."""

import re
from typing import Any

import yaml

# The YAML scanner is quadratic in open brackets.
MOST_BRACKETS = 100
_FRONT_MATTER = re.compile(r"---[ \t]*\n(.{0,8000}?)\n---[ \t]*(?:\n|$)", re.DOTALL)
_FIELD = re.compile(r"^(\w+):[ \t]*(?:[|>][+-]?)?(.*(?:\n[ \t]+.*)*)", re.MULTILINE)


def front_matter_of(body: str) -> str | None:
    match = _FRONT_MATTER.match(body)
    return match[1] if match else None


def without_front_matter(body: str) -> str:
    match = _FRONT_MATTER.match(body)
    return body[match.end() :] if match else body


def field_of(body: str, name: str) -> str:
    """On one line. Empty where the field is missing, or is a list."""
    text = front_matter_of(body) or ""
    if name not in text:
        return ""
    # People write “description: Use when: …”, which is not YAML but is clear enough.
    value = (as_yaml(text) or dict(_FIELD.findall(text))).get(name)
    return "".join(filter(str.isprintable, " ".join(value.split()))) if isinstance(value, str) else ""


def as_yaml(text: str) -> dict[str, Any] | None:
    if text.count("[") + text.count("{") > MOST_BRACKETS:
        return None
    try:
        # The base loader builds only strings, lists and dicts.
        fields = yaml.load(text, Loader=yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError):
        return None
    return fields if isinstance(fields, dict) else None
