"""The staff's own pages on the dossier. They show no history, no author and nothing of any other file."""

from collections.abc import Collection
from functools import cached_property
from typing import Any

from django.urls import path, reverse
from django.utils.http import urlencode
from django.utils.translation import gettext_lazy as _

from dossier.admin.places import folder_url
from dossier.expiry import has_passed, last_valid_day
from dossier.links.showing import Reader
from dossier.models import File
from dossier.paths import is_well_formed
from dossier.reading import find_file
from dossier.search.results import search_among
from dossier.sharing.queries import get_shared_file, in_folder, live_shares, shared_files, shares_over
from dossier.sharing.services import set_shared
from office.admin.pages import Action, Page, Text


class Staff(Reader):
    def file_urls(self, paths: Collection[str]) -> dict[str, str]:
        shared = shared_files().filter(key__in=[each.lower() for each in paths])
        return {
            each: reverse("admin:shared_file", args=[each]) for each in shared.values_list("path", flat=True)
        }

    def folder_url(self, folder: str) -> str | None:
        if not shared_files().filter(in_folder(folder.lower())).exists():
            return None
        return f"{reverse('admin:shared_files')}?{urlencode({'folder': folder})}"


class SharedFiles(Page):
    template_name = "dossier/sharing/files.html"
    title = _("Shared files")
    staff_allowed = True

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        files, given = shared_files(), self.request.GET
        if query := given.get("q", "").strip():
            among = set(files.values_list("id", flat=True))
            results, next_cursor = search_among(among, query, cursor=given.get("cursor", ""))
            return super().get_context_data(query=query, results=results, next_cursor=next_cursor)
        if is_well_formed(folder := given.get("folder", "")):
            files = files.filter(in_folder(folder.lower()))
        page = self.paginate(files.values_list("path", "entry__title", "entry__valid_until"), 100)
        shares = live_shares().select_related("file", "folder").defer("file__body")
        return super().get_context_data(
            page=page,
            files=[(place, title, has_passed(last_day)) for place, title, last_day in page],
            shares=sorted(shares, key=str) if self.actor.is_owner else [],
        )


class SharedFile(Page):
    template_name = "dossier/sharing/file.html"
    staff_allowed = True
    parent = SharedFiles.title, "admin:shared_files"

    @cached_property
    def file(self) -> File:
        return get_shared_file(self.kwargs["path"])

    def get_title(self) -> Text:
        return self.file.entry.title

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        last_day = last_valid_day(self.file.body)
        expired_after = last_day if has_passed(last_day) else None
        return super().get_context_data(file=self.file, reader=Staff(), expired_after=expired_after)


class SetShared(Action):
    def perform(self) -> Text:
        place = self.kwargs["path"]
        set_shared(actor=self.actor, path=place, shared=self.request.POST.get("shared") == "yes")
        if shares := shares_over(place):
            return _("Your staff can read %(path)s.") % {"path": shares[0]}
        return _("%(path)s is no longer shared.") % {"path": place}

    def next_url(self) -> str:
        if "list" in self.request.POST:
            return reverse("admin:shared_files")
        file = find_file(self.kwargs["path"])
        return file.get_absolute_url() if file else folder_url(self.kwargs["path"])


urlpatterns = [
    path("shared/", SharedFiles.as_view(), name="shared_files"),
    path("shared/file/<path:path>", SharedFile.as_view(), name="shared_file"),
    path("dossier/share/<path:path>", SetShared.as_view(), name="set_shared"),
]
