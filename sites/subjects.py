from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from dossier.models import Asset, Deploy, Site, SiteFile, TextAsset
from dossier.sites.checks import Body, guarded_parts
from dossier.sites.deploys import deploy_site, roll_back
from dossier.sites.reading import body_of
from office.guard import Policy
from office.models import Actor, Event
from office.refusals import Refusal
from office.registry.subjects import Left, Parts, Scanned, Step, Subject
from office.registry.text import Holds, declare_text, exempt
from office.registry.versions import VersionedSubject
from sites.drafts import clear_draft, open_drafts
from sites.models import Draft, DraftFile


@dataclass(eq=False)
class Published:
    """A site's file. Two are equal if they read the same, since a roll-back deploys an old text anew."""

    since: int
    entry: SiteFile = field(repr=False)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Published):
            return NotImplemented
        try:
            return self.entry == other.entry or body_of(self.entry) == body_of(other.entry)
        except Refusal:
            # One of the texts was purged.
            return False


# By path.
SiteContent = dict[str, Published]


class SiteSubject(VersionedSubject):
    kind, rows, key_field = Event.Kind.SITE, Site.objects.all(), "name"
    icon, noun, section = "language", _("the site"), _("Sites")

    def content_at(self, version: int) -> SiteContent | None:
        return {entry.path: Published(entry.since, entry) for entry in self.row.files_at(version)} or None

    def shown(self, content: SiteContent) -> dict[str, str]:
        return {path: _("Version %(version)d") % {"version": file.since} for path, file in content.items()}

    def merge(self, base: SiteContent, wanted: SiteContent, current: SiteContent) -> tuple[Any, bool]:
        """File by file."""
        merged = {
            path: self._merged_file(base.get(path), wanted.get(path), current.get(path))
            for path in sorted({*wanted, *current})
        }
        files = {path: file for path, (file, _fits) in merged.items() if file}
        return files or None, all(fits for _file, fits in merged.values())

    @staticmethod
    def _merged_file(base: Any, wanted: Any, current: Any) -> tuple[Any, bool]:
        return (current, True) if wanted in (base, current) else (wanted, current == base)

    def guarded_parts(self, step: Step, policy: Policy) -> Parts:
        return guarded_parts(self.row, self._files_to_deploy(step), "", policy)

    @staticmethod
    def _files_to_deploy(step: Step) -> dict[str, Body]:
        """A roll-back deploys them all."""
        files = step.wanted.items()
        return {
            path: body_of(file.entry) for path, file in files if step.back_to or step.now.get(path) != file
        }

    def undo(self, owner: Actor, step: Step, note: str) -> None:
        about = {"actor": owner, "site": self.row.name, "base_version": self.row.version, "note": note}
        if step.deletes or step.back_to:
            roll_back(version=0 if step.deletes else step.back_to or 0, **about)
        else:
            files = self._files_to_deploy(step)
            deploy_site(files=files, remove=sorted(step.now.keys() - step.wanted.keys()), **about)

    @classmethod
    def left_without_events(cls, agent: Actor, since: datetime) -> Iterator[Left]:
        reason = str(_("This draft is not published. Its preview link stays open for 30 days at most."))
        for draft in open_drafts().filter(actor=agent, at__gte=since).order_by("at"):
            yield Left(DraftSubject(draft), reason)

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
    """It has no events: it is listed by an undo or a purge, and purged along with a file's version."""

    kind, rows = "draft", Draft.objects.all()
    icon, section = "draft", _("Drafts of sites")

    @property
    def label(self) -> str:
        return " · ".join(filter(None, [self.row.site, self.row.note]))

    @property
    def title(self) -> str:
        return f"{self.section} · {self.label}"

    @property
    def url(self) -> str:
        return str(self.row.preview_url) if self.row.is_open else reverse("admin:sites")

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
_DRAFTS: dict[str, Any] = {"listed_in": (DraftSubject.section, "admin:sites"), "shown_as": DraftSubject}
declare_text(Draft, site=Holds.IDENTIFIER, note=Holds.PROSE, **_DRAFTS)
declare_text(DraftFile, via="draft_id", text=Holds.PROSE, content=Holds.BYTES, **_PATH, **_DRAFTS)
exempt(Draft, "id", "secret", reason="random")
