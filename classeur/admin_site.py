"""The admin: Unfold's frame round the pages of every app."""

from importlib import import_module
from typing import Any

from django.contrib.admin import AdminSite
from django.urls import URLPattern
from unfold.sites import UnfoldAdminSite

from office.admin.access import View, restricted, returning_to_the_form

PAGES = [
    "desk.dashboard.pages",
    "desk.activity.pages",
    "desk.activity.undo_pages",
    "desk.leaks.pages",
    "desk.privacy.pages",
    "desk.departments",
    "desk.documents.pages",
    "desk.notices.pages",
    "desk.signin.pages",
    "sites.admin.pages",
    "api.oauth.pages",
    "classeur.backups.pages",
    "approvals.admin.urls",
    "dossier.admin.urls",
    "records.admin.urls",
    "people.admin.urls",
    "office.admin.urls",
    "office.jobs.pages",
    "office.jobs.slow_pages",
]


class DeskSite(UnfoldAdminSite):
    def get_urls(self) -> list[Any]:
        """Every page is the owner's alone unless its view says `staff_allowed`."""
        pages = [
            URLPattern(page.pattern, self._guarded(page.callback), page.default_args, page.name)
            for module in PAGES
            for page in import_module(module).urlpatterns
        ]
        entrances = [
            url for url in AdminSite.get_urls(self) if getattr(url, "name", "") in ("login", "logout")
        ]
        return [*pages, *entrances]

    def _guarded(self, view: View) -> View:
        return returning_to_the_form(self.admin_view(restricted(view)))
