"""Where a page is in the dossier, and what the well-known places are for."""

from functools import cached_property
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from dossier import paths
from dossier.models import File
from dossier.reading import get_row
from office.admin.pages import Crumb, Framed, Text

PURPOSES = {
    "agents.md": _("The house rules that your AI reads first"),
    "direction.md": _("Who you are and where you are going"),
    "company.json": _("Name, country and public contact details"),
    "brand.json": _("Tagline, colours and font"),
    "rules": _("Your voice, offers, facts and house rules"),
    "departments": _("Each department’s page, goals and roles"),
    "skills": _("How to do things, for your AI"),
    "templates": _("Models of documents and e-mails"),
    "connectors": _("The outside tools that you use"),
    "sites": _("What was published"),
}


def folder_url(folder: str) -> str:
    return reverse("admin:folder", args=[folder]) if folder else reverse("admin:dossier")


def crumbs_above(path: str) -> list[Crumb]:
    return [
        (folder.rpartition("/")[2] or _("Dossier"), folder_url(folder))
        for folder in paths.folders_above(path)
    ]


class UnderDossier(Framed):
    parent = _("Dossier"), "admin:dossier"


class AboutFile(Framed):
    """A page below a file's own. The file may have been deleted."""

    @cached_property
    def file(self) -> File:
        return get_row(self.kwargs["path"])

    def get_title(self) -> Text:
        return self.title or self.file.name

    def get_crumbs(self) -> list[Crumb]:
        return [*crumbs_above(self.file.path), (self.file.name, self.file.get_absolute_url())]

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            file=self.file, is_published=paths.is_site_path(self.file.path), **kwargs
        )
