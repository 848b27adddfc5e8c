"""A skill's front matter, in the Agent Skills format."""

import re

from django.utils.translation import gettext as _

from dossier.front_matter import as_yaml, field_of, front_matter_of

NAME_LIMIT = 64
DESCRIPTION_LIMIT = 1024


def description_of(body: str) -> str:
    return field_of(body, "description")


def format_problem(path: str, body: str) -> str | None:
    front_matter = front_matter_of(body)
    if front_matter is None:
        return _("A SKILL.md starts with front matter between two --- lines, giving name and description.")
    fields = as_yaml(front_matter)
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
