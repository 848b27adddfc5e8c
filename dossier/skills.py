"""A skill's front matter, in the Agent Skills format."""

import re
from typing import Any

import yaml
from django.utils.translation import gettext as _

NAME_LIMIT = 64
DESCRIPTION_LIMIT = 1024
# The YAML scanner is quadratic in open brackets.
MOST_BRACKETS = 100
_FRONT_MATTER = re.compile(r"---[ \t]*\n(.{0,8000}?)\n---[ \t]*(?:\n|$)", re.DOTALL)
_FIELD = re.compile(r"^(name|description):[ \t]*(?:[|>][+-]?)?(.*(?:\n[ \t]+.*)*)", re.MULTILINE)


def without_front_matter(body: str) -> str:
    match = _FRONT_MATTER.match(body)
    return body[match.end() :] if match else body


def description_of(body: str) -> str:
    match = _FRONT_MATTER.match(body)
    if not match:
        return ""
    # People write “description: Use when: …”, which is not YAML but is clear enough.
    description = (_as_yaml(match[1]) or dict(_FIELD.findall(match[1]))).get("description")
    if not isinstance(description, str):
        return ""
    return "".join(filter(str.isprintable, " ".join(description.split())))


def format_problem(path: str, body: str) -> str | None:
    match = _FRONT_MATTER.match(body)
    if not match:
        return _("A SKILL.md starts with front matter between two --- lines, giving name and description.")
    fields = _as_yaml(match[1])
    if fields is None:
        return _("The skill’s front matter is not valid YAML. Put a value that holds a colon in quotes.")
    folder = path.lower().split("/")[1]
    if (
        fields.get("name") != folder
        or len(folder) > NAME_LIMIT
        or not re.fullmatch(r"[a-z\d]+(-[a-z\d]+)*", folder)
    ):
        return _("A skill’s name is its folder’s: up to 64 lower-case letters, digits and single hyphens.")
    if not 1 <= len(description_of(body)) <= DESCRIPTION_LIMIT:
        return _("A skill needs a description of 1 to 1,024 characters that says when to use it.")
    return None


def _as_yaml(text: str) -> dict[str, Any] | None:
    if text.count("[") + text.count("{") > MOST_BRACKETS:
        return None
    try:
        # The base loader builds only strings, lists and dicts.
        fields = yaml.load(text, Loader=yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError):
        return None
    return fields if isinstance(fields, dict) else None
