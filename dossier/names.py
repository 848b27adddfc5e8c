"""The well-known files and fields in the owner's words."""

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


def plain_name(path: str) -> str:
    """For use inside a sentence. A file that has no such name goes by its path."""
    key, department = path.lower(), department_of(path)
    if key == f"departments/{department}/goals.md" and (
        found := Department.objects.filter(id=department).first()
    ):
        return str(_("the goals of “%(department)s”") % {"department": found.name})
    return str(FILE_NAMES.get(key, path))


def with_labels(path: str, document: dict[str, Any]) -> dict[str, Any]:
    """A field keeps its own name where its label would hide another field."""
    labels = {
        name: str(label)
        for name, label in FIELD_LABELS.get(path.lower(), {}).items()
        if str(label) not in document
    }
    return {labels.get(name, name): value for name, value in document.items()}
