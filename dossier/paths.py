"""What a path may look like, and what its place in the dossier means. Letter case never matters."""

import re

from django.utils.translation import gettext as _

from office.refusals import Refusal
from office.screening import company_policy, findings_in
from office.text import fold, is_storable

PATH_LIMIT = 200
COMPANY_FILE = "company.json"
ROOT_FILES = ("AGENTS.md", "direction.md", COMPANY_FILE, "brand.json")
HELP_FOLDER = "skills/get-help"
KNOWN_FOLDERS = ("rules", "departments", "skills", "templates", "connectors", "sites")

_NAME = re.compile(r"[A-Za-z0-9_-]+(?:\.[A-Za-z0-9_-]+)*")
_ENDINGS = (".md", ".json", ".html")
_ESSENTIAL = re.compile(
    r"agents\.md|direction\.md|company\.json|brand\.json|(?:rules|templates|connectors)/.+"
    r"|departments/[^/]+/goals\.md"
)


def is_well_formed(path: str) -> bool:
    if len(path) > PATH_LIMIT:
        return False
    names = path.split("/")
    return all(map(_NAME.fullmatch, names)) and not any(
        name.lower().endswith(_ENDINGS) for name in names[:-1]
    )


def has_allowed_ending(path: str) -> bool:
    key = path.lower()
    return key.endswith((".md", ".json")) or (key.startswith("templates/") and key.endswith(".html"))


def is_site_path(path: str) -> bool:
    return path.lower().startswith("sites/")


def is_essential(path: str) -> bool:
    return bool(_ESSENTIAL.fullmatch(path.lower()))


def is_skill(path: str) -> bool:
    return bool(re.fullmatch(r"skills/[^/]+/skill\.md", path.lower()))


def is_help(path: str) -> bool:
    return path.lower().startswith(f"{HELP_FOLDER}/")


def department_of(path: str) -> str:
    match = re.match(r"departments/([^/]+)/", path.lower())
    return match[1] if match else ""


def folders_above(path: str) -> list[str]:
    """From the root, which is "", down to the path's own folder."""
    names = path.split("/")
    return ["/".join(names[:depth]) for depth in range(len(names))]


def check_readable(path: str) -> None:
    if not is_well_formed(path):
        message = _(
            "A path has at most 200 characters: letters without accents, digits and . _ - /. "
            "It doesn’t start with /, no name in it is empty or starts or ends with a dot, "
            "and no folder is named like a file."
        )
        raise _invalid(path, message)
    if not is_site_path(path) and not has_allowed_ending(path):
        raise _invalid(path, _("A path ends in .md or .json; under templates/ also in .html."))


def check_writable(path: str) -> None:
    check_readable(path)
    if is_site_path(path):
        raise Refusal(
            "site_path", _("Files under sites/ change only when the site is deployed (deploy_site).")
        )


def _invalid(path: str, message: str) -> Refusal:
    """Never quotes the path, which the guard has not read."""
    suggestion = _obvious_spelling(path)
    if not suggestion or findings_in({"path": path, "suggestion": suggestion}, company_policy()):
        return Refusal("invalid_path", message)
    advice = _("Try “%(path)s”.") % {"path": suggestion}
    return Refusal("invalid_path", f"{message} {advice}", suggestion=suggestion)


def _obvious_spelling(path: str) -> str | None:
    names = [name for name in path.strip().replace("\\", "/").split("/") if name not in ("", ".")]
    if len(path) > 2 * PATH_LIMIT or not is_storable(path) or ".." in names:
        return None
    plain = "/".join(re.sub(r"[\s'’_,()-]*[\s'’,()][\s'’_,()-]*", "-", name).strip(".-") for name in names)
    spelling = "".join(fold(letter).upper() if letter.isupper() else fold(letter) for letter in plain)
    spelling = re.sub(r"\.(txt|markdown)$", ".md", spelling.replace("-.", "."), flags=re.IGNORECASE)
    if "." not in spelling.rpartition("/")[2]:
        spelling += ".md"
    is_valid = is_well_formed(spelling) and has_allowed_ending(spelling) and not is_site_path(spelling)
    return spelling if is_valid else None
