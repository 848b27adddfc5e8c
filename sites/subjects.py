from collections.abc import Callable, Collection, Iterator
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from dossier.models import Asset, Deploy, Site, SiteFile, TextAsset
from dossier.sites.deploys import roll_back
from office.models import Actor, Event
from office.registry.subjects import Parts, Scanned, Step, Subject
from office.registry.text import Holds, declare_text, exempt
from office.registry.versions import VersionedSubject
from sites.drafts import clear_draft
from sites.models import Draft, DraftFile


class SiteSubject(VersionedSubject):
    kind, rows, key_field = Event.Kind.SITE, Site.objects.all(), "name"
    icon, noun, section = "language", _("the site"), _("Sites")

    def content_at(self, version: int) -> Any:
        files = self.row.files_at(version).values_list("path", "since")
        return {path: _("Version %(version)d") % {"version": since} for path, since in files} or None

    def undo(self, owner: Actor, step: Step, note: str) -> None:
        version = 0 if step.deletes else step.back_to or 0
        roll_back(actor=owner, site=self.row.name, version=version, base_version=self.row.version, note=note)

    @classmethod
    def scanned(cls) -> Iterator[Scanned]:
        """What the dossier's own scan does not read: long style sheets and scripts, and drafts."""
        purge_url = reverse("admin:purge_value")
        for asset in TextAsset.objects.select_related("site").iterator(chunk_size=5):
            use = asset.uses.latest("since")
            label, parts = f"{asset.site.folder}/{use.path}", {"body": asset.body}
            if asset.uses.filter(until=None).exists():
                yield Scanned(label, asset.site.get_absolute_url(), str(_("Current")), parts)
            else:
                yield Scanned(label, "", _("Version %(version)d") % {"version": use.since}, parts, purge_url)
        for file, parts in _drafted():
            yield Scanned(f"sites/{file.draft.site}/{file.path}", "", str(_("Draft")), parts, purge_url)

    @classmethod
    def quoting(cls, versions: Collection[tuple[str, int]], holds: Callable[[Parts], bool]) -> list[Any]:
        drafts = {file.draft for file, parts in _drafted() if holds(parts)}
        return [DraftSubject(draft) for draft in sorted(drafts, key=lambda draft: draft.at)]


class DraftSubject(Subject):
    """It has no events, so no kind: it is only ever purged along with a file's version."""

    section = _("Drafts of sites")

    @property
    def url(self) -> str:
        return str(self.row.preview_url)

    def purge(self, actor: Actor) -> None:
        clear_draft(self.row.id)


def _drafted() -> Iterator[tuple[DraftFile, Parts]]:
    for file in DraftFile.objects.select_related("draft").defer("content").iterator(chunk_size=5):
        yield file, {"body": file.text, "path": file.path, "note": file.draft.note}


_PATH: dict[str, Any] = {"key": Holds.IDENTIFIER, "path": Holds.IDENTIFIER}
declare_text(Site, SiteSubject, name=Holds.IDENTIFIER, host=Holds.IDENTIFIER)
declare_text(Deploy, SiteSubject, via="site__name", note=Holds.PROSE)
declare_text(SiteFile, SiteSubject, via="site__name", **_PATH)
declare_text(TextAsset, SiteSubject, via="site__name", body=Holds.CONTENT)
declare_text(Asset, listed_in=(_("Sites"), "admin:sites"), content=Holds.BYTES)
exempt(Asset, "digest", reason="a hash")
_DRAFTS = DraftSubject.section, "admin:sites"
declare_text(Draft, listed_in=_DRAFTS, site=Holds.IDENTIFIER, note=Holds.PROSE)
declare_text(DraftFile, via="draft_id", listed_in=_DRAFTS, text=Holds.PROSE, content=Holds.BYTES, **_PATH)
exempt(Draft, "id", "secret", reason="random")
