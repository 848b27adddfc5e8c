"""Finding sites, and what their deploys hold."""

import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from typing import IO, Literal

from django.db.models import Q
from django.utils.translation import gettext as _

from dossier.models import Asset, Deploy, File, Site, SiteFile
from dossier.sites.checks import Body, is_site_name
from dossier.sites.formats import format_of
from office.refusals import Refusal


@dataclass(frozen=True)
class ChangedFile:
    entry: SiteFile
    how: Literal["added", "changed", "removed"]


def find_site(name: str) -> Site | None:
    return Site.objects.filter(name=name.lower()).first() if is_site_name(name) else None


def site_or_new(name: str) -> Site:
    """Unsaved, for a site that has had no deploy."""
    return find_site(name) or Site(name=name)


def get_site(name: str) -> Site:
    if site := find_site(name):
        return site
    raise Refusal("not_found", _("There is no such site."))


def images_of(site: Site) -> list[str]:
    return [path for path in site.live_files().values_list("path", flat=True) if format_of(path).is_image]


def assets_of(site: Site) -> list[str]:
    """What neither `read` nor `images_of` gives: fonts, PDFs, and long style sheets and scripts."""
    paths = site.live_files().filter(file=None).values_list("path", flat=True)
    return [path for path in paths if not format_of(path).is_image]


def asset_content(entry: SiteFile) -> bytes:
    return bytes(Asset.objects.values_list("content", flat=True).get(digest=entry.asset_id))


def text_of(entry: SiteFile) -> str:
    """The text that the entry names, from the file's history."""
    row = File.history.filter(id=entry.file_id, version=entry.file_version, purged=False).first()
    if row is None:
        message = _(
            "The site can’t go back to that version: the text that “%(path)s” had then was purged. "
            "Choose another version."
        )
        raise Refusal("not_found", message % {"path": entry.path}, path=entry.path)
    return str(row.body)


def body_of(entry: SiteFile) -> Body:
    if entry.text_asset:
        return entry.text_asset.body
    return asset_content(entry) if entry.asset_id else text_of(entry)


def live_entry(site: Site, path: str) -> SiteFile | None:
    """With its text, in one query, so that a deploy can't come between the two."""
    return site.live_files().select_related("file").filter(key=path.lower()).first() if site.pk else None


def live_body(entry: SiteFile) -> Body:
    return entry.file.body if entry.file else body_of(entry)


def changes_in(site: Site, deploys: Sequence[Deploy]) -> dict[int, list[ChangedFile]]:
    """The files that each of these deploys touched, by its version."""
    versions = [deploy.version for deploy in deploys]
    entries = list(site.files.filter(Q(since__in=versions) | Q(until__in=versions)))
    started = {(entry.since, entry.key) for entry in entries}
    ended = {(entry.until, entry.key) for entry in entries}
    changes: dict[int, list[ChangedFile]] = {version: [] for version in versions}
    for entry in entries:
        if entry.since in changes:
            replaces = (entry.since, entry.key) in ended
            changes[entry.since].append(ChangedFile(entry, "changed" if replaces else "added"))
        if entry.until in changes and (entry.until, entry.key) not in started:
            changes[entry.until].append(ChangedFile(entry, "removed"))
    return changes


def write_zip(site: Site, target: IO[bytes]) -> None:
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for entry in site.live_files():
            archive.writestr(entry.path, body_of(entry))
