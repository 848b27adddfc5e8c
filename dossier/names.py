"""The well-known files and fields in the owner's words."""

import re
from typing import Any

from django.utils.translation import gettext_lazy as _

from dossier.paths import department_of
from office.models import Department

FILE_NAMES = {
    "agents.md": _("the instructions for your AI"),
    "direction.md": _("your direction"),
    "company.json": _("your company details"),
    "brand.json": _("your brand"),
    "rules/voice.md": _("your voice"),
    "rules/offers.md": _("your offers"),
    "rules/company.md": _("the facts about your company"),
    "rules/house-rules.md": _("your house rules"),
}
# By where a file is. The first that fits names it.
NAMES_BY_PLACE = {
    r"departments/[^/]+/goals\.md": _("the goals of “%(department)s”"),
    r"departments/[^/]+/page\.md": _("the page of “%(department)s”"),
    r"departments/[^/]+/roles/.+": _("the role “%(name)s”"),
    r"skills/[^/]+/skill\.md": _("the skill “%(folder)s”"),
    r"templates/.+": _("the template “%(name)s”"),
    r"rules/.+": _("the rule “%(name)s”"),
    r"connectors/.+": _("the tool “%(name)s”"),
    r".+": _("the file “%(name)s”"),
}
FIELD_LABELS = {
    "company.json": {
        "name": _("Company name"),
        "language": _("Language"),
        "region": _("Country"),
        "timezone": _("Time zone"),
        "currency": _("Currency"),
        "email": _("Public e-mail address"),
        "phone": _("Public phone number"),
        "website": _("Website"),
        "public_contacts": _("Public contacts"),
    },
    "brand.json": {
        "tagline": _("Tagline"),
        "primary_color": _("Main colour"),
        "accent_color": _("Second colour"),
        "font": _("Font"),
        "logo": _("Logo"),
    },
}


def plain_name(path: str, title: str = "") -> str:
    """For use inside a sentence. A `title` serves in place of the file's name."""
    if path.lower() in FILE_NAMES:
        return str(FILE_NAMES[path.lower()])
    wording = str(next(name for place, name in NAMES_BY_PLACE.items() if re.fullmatch(place, path.lower())))
    *_above, folder, name = re.sub(r"[-_]+", " ", f"/{path}").split("/")
    found = "%(department)s" in wording and Department.objects.filter(id=department_of(path)).first()
    department = found.name if found else folder.capitalize()
    return wording % {"name": title or name.rpartition(".")[0], "folder": folder, "department": department}


def with_labels(path: str, document: dict[str, Any]) -> dict[str, Any]:
    """A field keeps its own name where its label would hide another field."""
    labels = {
        name: str(label)
        for name, label in FIELD_LABELS.get(path.lower(), {}).items()
        if str(label) not in document
    }
    return {labels.get(name, name): value for name, value in document.items()}
