"""A skill's front matter, in the Agent Skills format."""

import re
from typing import cast

import yaml
from django.utils.translation import gettext as _

from dossier.front_matter import as_yaml, field_of, front_matter_of

NAME_LIMIT = 64
DESCRIPTION_LIMIT = 1024
COMPATIBILITY_LIMIT = 500
TEXT_FIELDS = ("name", "description", "license", "compatibility", "allowed-tools")


def description_of(body: str) -> str:
    return field_of(body, "description")


def format_problem(path: str, body: str) -> str | None:
    front_matter = front_matter_of(body)
    if front_matter is None:
        return _("A SKILL.md starts with front matter between two --- lines, giving name and description.")
    fields = as_yaml(front_matter)
    if fields is None:
        return _("The skill’s front matter is not valid YAML. Put a value that holds a colon in quotes.")
    _skills, folder, file_name = path.split("/")
    if (
        fields.get("name") != folder.lower()
        or len(folder) > NAME_LIMIT
        or not re.fullmatch(r"[a-z\d]+(-[a-z\d]+)*", folder.lower())
    ):
        return _("A skill’s name is its folder’s: up to 64 lower-case letters, digits and single hyphens.")
    if not description_of(body) or len(fields["description"]) > DESCRIPTION_LIMIT:
        return _("A skill needs a description of 1 to 1,024 characters that says when to use it.")
    if not _is_plain(front_matter):
        return _(
            "In a skill’s front matter, give each field once, with no YAML alias or tag. Its values are "
            "text, and metadata maps names to text: put numbers, dates, true and false in quotes."
        )
    if "compatibility" in fields and not 1 <= len(fields["compatibility"]) <= COMPATIBILITY_LIMIT:
        return _("A skill’s compatibility has 1 to 500 characters. Shorten it, or leave it out.")
    if folder != folder.lower() or file_name != "SKILL.md":
        return _(
            "Outside Classeur, a skill loads only as SKILL.md, in capitals, in a lower-case folder. "
            "A path keeps its first spelling, so move it to a folder of another name."
        )
    return None


def _is_plain(front_matter: str) -> bool:
    """Whether loaders that give YAML's values their types will find text wherever the format wants it."""
    events = yaml.parse(front_matter, Loader=yaml.BaseLoader)
    if any(isinstance(event, yaml.AliasEvent) or getattr(event, "tag", None) for event in events):
        return False
    pairs = cast(yaml.Node, yaml.compose(front_matter, Loader=yaml.SafeLoader)).value
    fields = {name.value: value for name, value in pairs}
    texts = [fields[name] for name in TEXT_FIELDS if name in fields]
    if metadata := fields.get("metadata"):
        if not isinstance(metadata, yaml.MappingNode):
            return False
        texts += [value for _name, value in metadata.value]
    return len(fields) == len(pairs) and all(node.tag == "tag:yaml.org,2002:str" for node in texts)
