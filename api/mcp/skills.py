"""The dossier's skills, through MCP's skills extension. Their files are read as resources."""

from typing import Any

from django.utils.translation import gettext as _

from api.mcp.resources import SKILLS, path_of
from dossier.paths import is_skill, is_well_formed
from dossier.reading import files_below, get_file
from office.paging import decode_cursor, encode_cursor
from office.refusals import Refusal

SKILLS_A_PAGE = 50


def list_skills(cursor: str) -> dict[str, Any]:
    """Without those that break the format: some hosts would reject the whole list for one."""
    keys = files_below("skills").filter(key__regex=r"^skills/[^/]+/skill\.md$").values_list("key", flat=True)
    if cursor:
        keys = keys.filter(
            key__gt=decode_cursor(cursor, lambda key: isinstance(key, str) and is_well_formed(key))
        )
    page = list(keys[: SKILLS_A_PAGE + 1])
    return {
        "skills": list(filter(None, map(_entry, page[:SKILLS_A_PAGE]))),
        "nextCursor": encode_cursor(page[SKILLS_A_PAGE - 1]) if len(page) > SKILLS_A_PAGE else None,
    }


def get_skill(uri: str) -> dict[str, Any]:
    key = get_file(path_of(uri)).key
    skill = _entry(key) if is_skill(key) else None
    if skill is None or skill.uri != uri:
        raise Refusal("not_found", _("This is not a skill that hosts can load. Read it as a file."))
    return {"skill": skill}


def _entry(key: str) -> Any:
    """The front matter and each file's digest, as the SDK reads them, or None."""
    # The SDK takes most of a second to import, which every command would pay if the URLconf did it.
    from mcp.extensions.skills.catalog import SkillCatalog
    from mcp.extensions.skills.types import MAX_RESOURCES_PER_SKILL, MAX_TOTAL_SIZE

    name = key.split("/")[1]
    files = files_below(f"skills/{name}")
    lengths = files.values_list("length", flat=True)[: MAX_RESOURCES_PER_SKILL + 1]
    if len(lengths) > MAX_RESOURCES_PER_SKILL or sum(lengths) > MAX_TOTAL_SIZE:
        return None
    # The format's spelling of the folder and of SKILL.md, since case means nothing in the dossier.
    bodies = {
        f"{name}/{'SKILL.md' if is_skill(path) else path.split('/', 2)[2]}": body
        for path, body in files.values_list("path", "body")
    }
    try:
        return SkillCatalog(bodies).skills.get(f"{SKILLS}{name}/SKILL.md")
    except ValueError:
        return None
