"""Folders, search, a file, and its history."""

from typing import Any

from django.contrib import messages
from django.db.models import F, Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from dossier import paths
from dossier.admin.places import PURPOSES, AboutFile, UnderDossier, crumbs_above
from dossier.expiry import has_passed, last_valid_day
from dossier.links.queries import linking_pages
from dossier.reading import deleted_files, expired_files, files_below, folders_in, get_version, moved_to
from dossier.search.results import search
from office.admin.pages import Crumb, Page, Text
from office.models import Department, Event

# Files that have a form of their own.
FORM_PAGES = {paths.COMPANY_FILE: "admin:company", "brand.json": "admin:brand"}


class FolderPage(Page):
    template_name = "dossier/folder.html"

    @property
    def folder(self) -> str:
        return str(self.kwargs.get("path", ""))

    def get_title(self) -> Text:
        return self.folder.rpartition("/")[2] or _("Dossier")

    def get_crumbs(self) -> list[Crumb]:
        return crumbs_above(self.folder) if self.folder else []

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        if self.folder and not paths.is_well_formed(self.folder):
            raise Http404
        deeper = Q(key__regex=rf"^.{{{len(self.folder) + 1}}}.*/") if self.folder else Q(key__contains="/")
        files = files_below(self.folder).exclude(deeper)
        files = files.annotate(title=F("entry__title"), valid_until=F("entry__valid_until"))
        page = self.paginate(files.defer("body").select_related("updated_by"), 200)
        purposes = PURPOSES | {f"departments/{each.id}": each.name for each in Department.objects.all()}
        return super().get_context_data(
            folder=self.folder,
            is_published=paths.is_site_path(f"{self.folder}/"),
            folders=[(folder, purposes.get(folder.key)) for folder in folders_in(self.folder)],
            files=[
                (file, PURPOSES.get(file.key), paths.is_essential(file.key), has_passed(file.valid_until))
                for file in page
            ],
            page=page,
        )


class SearchPage(UnderDossier, Page):
    template_name = "dossier/search.html"
    title = _("Search the dossier")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        query = self.request.GET.get("q", "")
        results, next_cursor = search(query, cursor=self.request.GET.get("cursor", ""))
        return super().get_context_data(query=query, results=results, next_cursor=next_cursor)


class DeletedFiles(UnderDossier, Page):
    template_name = "dossier/deleted.html"
    title = _("Deleted files")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        files = deleted_files().select_related("updated_by").order_by("-updated_at")
        return super().get_context_data(page=self.paginate(files))


class ExpiredFiles(UnderDossier, Page):
    template_name = "dossier/expired.html"
    title = _("Expired files")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        files = expired_files().select_related("entry").defer("body", "entry__terms", "entry__words")
        return super().get_context_data(page=self.paginate(files))


class FilePage(AboutFile, Page):
    template_name = "dossier/file.html"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if moved := moved_to(self.file):
            messages.info(request, _("%(path)s has moved here.") % {"path": self.file.path})
            return redirect(moved)
        return super().get(request, *args, **kwargs)

    def get_crumbs(self) -> list[Crumb]:
        return crumbs_above(self.file.path)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        form_page = FORM_PAGES.get(self.file.key)
        last_day = last_valid_day(self.file.body)
        return super().get_context_data(
            page=self.paginate(linking_pages(self.file), 20),
            expired_after=last_day if has_passed(last_day) else None,
            is_essential=paths.is_essential(self.file.key),
            is_fixed=self.file.key == paths.COMPANY_FILE,
            edit_url=reverse(form_page) if form_page else reverse("admin:file_edit", args=[self.file.path]),
        )


class HistoryPage(AboutFile, Page):
    template_name = "dossier/history.html"
    title = _("History")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        history = self.file.history.select_related("history_user").order_by("-version")
        page = self.paginate(history, 10)
        versions = [row.version for row in page]
        earlier = {row.version + 1: row for row in history.filter(version__in=[v - 1 for v in versions])}
        events = Event.objects.filter(kind=Event.Kind.FILE, key=self.file.key, version__in=versions)
        made = {event.version: event for event in events.exclude(action=Event.Action.PURGED)}
        rows = [(row, earlier.get(row.version), made.get(row.version)) for row in page]
        return super().get_context_data(page=page, rows=rows)


class VersionPage(AboutFile, Page):
    template_name = "dossier/version.html"

    def get_title(self) -> Text:
        return str(_("Version %(version)d") % self.kwargs)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        row = get_version(**self.kwargs)
        earlier = self.file.history.filter(version=row.version - 1).first()
        return super().get_context_data(row=row, earlier=earlier)
