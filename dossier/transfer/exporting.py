"""Writes the dossier as plain files. Only an export's own, unedited files are ever replaced or removed."""

import os
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import IO

from django.utils import timezone
from django.utils.translation import gettext as _

from dossier.models.sites import SiteFile
from dossier.reading import files_below
from dossier.transfer.drafts import drafting
from dossier.transfer.manifest import (
    MANIFEST,
    MANIFEST_LIMIT,
    Exported,
    Manifest,
    digest,
    own_origin,
    parse_manifest,
)
from dossier.transfer.sources import ZIP_ERRORS, hidden_part, open_plain_file
from office.actors import require_owner
from office.imports import LeftOut
from office.models import Actor
from office.refusals import Refusal


@dataclass(frozen=True)
class PlainFile:
    path: str
    version: int
    updated_at: datetime
    data: bytes


@dataclass
class ExportReport:
    exported: int = 0
    removed: int = 0
    left_alone: list[LeftOut] = field(default_factory=list)


def export_dossier(*, actor: Actor, target: Path) -> ExportReport:
    require_owner(actor)
    if target.is_dir() or target.suffix.lower() != ".zip":
        return _export_to_folder(target)
    is_taken = os.path.lexists(target)
    if is_taken and not _is_unedited_export(target):
        message = _("%(path)s already exists, and is not an untouched export. Choose another name.")
        raise Refusal("path_conflict", message % {"path": target})
    with drafting(target, replace=is_taken) as file:
        return write_zip(actor=actor, file=file)


def write_zip(*, actor: Actor, file: IO[bytes]) -> ExportReport:
    require_owner(actor)
    manifest = Manifest(own_origin())
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for plain in _plain_files():
            member = zipfile.ZipInfo(plain.path, timezone.localtime(plain.updated_at).timetuple()[:6])
            archive.writestr(member, plain.data, zipfile.ZIP_DEFLATED)
            manifest.files[plain.path] = Exported(plain.version, digest(plain.data))
        archive.writestr(MANIFEST, manifest.as_bytes())
    return ExportReport(exported=len(manifest.files))


def _plain_files() -> Iterator[PlainFile]:
    rows = files_below("").values_list("path", "version", "updated_at", "body")
    for path, version, updated_at, body in rows.iterator(chunk_size=100):
        yield PlainFile(path, version, updated_at, body.encode())
    # A site's text is among the files above; its assets are not.
    assets = SiteFile.objects.filter(until=None, asset__isnull=False)
    images = assets.values_list("site__name", "path", "since", "asset__content")
    for site, path, version, content in images.iterator(chunk_size=5):
        yield PlainFile(f"sites/{site}/{path}", version, timezone.now(), bytes(content))
    long_texts = SiteFile.objects.filter(until=None, text_asset__isnull=False)
    for site, path, version, body in long_texts.values_list(
        "site__name", "path", "since", "text_asset__body"
    ).iterator(chunk_size=5):
        yield PlainFile(f"sites/{site}/{path}", version, timezone.now(), body.encode())


def _is_unedited_export(path: Path) -> bool:
    try:
        with open_plain_file(path) as file, zipfile.ZipFile(file) as archive:
            manifest = parse_manifest(archive.open(MANIFEST).read(MANIFEST_LIMIT))
            if manifest is None or manifest.origin != own_origin():
                return False
            names = [name for name in archive.namelist() if name != MANIFEST]
            return all(manifest.files[name].sha256 == _digest_of(archive.open(name)) for name in names)
    except (OSError, KeyError, RuntimeError, *ZIP_ERRORS):
        return False


def _export_to_folder(folder: Path) -> ExportReport:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    manifest = _manifest_in(folder)
    report, gone = ExportReport(), set(manifest.files)
    try:
        for plain in _plain_files():
            gone.discard(plain.path)
            try:
                manifest.files[plain.path] = _put(folder, plain, manifest.files.get(plain.path))
                report.exported += 1
            except Refusal as refusal:
                report.left_alone.append(LeftOut(plain.path, refusal.message))
        for path in sorted(gone):
            _take_away(folder, path, manifest, report)
    finally:
        # Also after a failure, so that the next export knows which files are its own.
        with drafting(folder / MANIFEST, replace=True) as file:
            file.write(manifest.as_bytes())
    return report


def _manifest_in(folder: Path) -> Manifest:
    path, origin = folder / MANIFEST, own_origin()
    if not os.path.lexists(path):
        return Manifest(origin)
    manifest = parse_manifest(path.read_bytes()) if path.is_file() and not path.is_symlink() else None
    if manifest is None or manifest.origin != origin or not all(map(_stays_inside, manifest.files)):
        message = _("%(path)s holds a damaged export, or that of another dossier. Choose another folder.")
        raise Refusal("path_conflict", message % {"path": folder})
    return manifest


def _stays_inside(path: str) -> bool:
    return not (Path(path).anchor or ".." in Path(path).parts or "\0" in path or hidden_part(path))


def _put(folder: Path, plain: PlainFile, before: Exported | None) -> Exported:
    found, wanted = _digest_at(folder, plain.path), digest(plain.data)
    if found == wanted:
        return Exported(plain.version, wanted, written=bool(before and before.written))
    if found:
        _check_own(found, before)
    target = folder / plain.path
    target.parent.mkdir(parents=True, exist_ok=True)
    with drafting(target, replace=bool(found), durable=False) as file:
        file.write(plain.data)
    return Exported(plain.version, wanted)


def _take_away(folder: Path, path: str, manifest: Manifest, report: ExportReport) -> None:
    """A file that has to stay also stays in the manifest, so that no import brings it back unasked."""
    try:
        if found := _digest_at(folder, path):
            _check_own(found, manifest.files[path])
            (folder / path).unlink()
            report.removed += 1
        del manifest.files[path]
    except Refusal as refusal:
        report.left_alone.append(LeftOut(path, f"{_('It is no longer in the dossier.')} {refusal.message}"))


def _check_own(found: str, before: Exported | None) -> None:
    if before is None or not before.written:
        raise Refusal("path_conflict", _("No export wrote the file that is there, so it is left alone."))
    if before.sha256 != found:
        raise Refusal("path_conflict", _("It was edited after the last export, so it is left alone."))


def _digest_at(folder: Path, path: str) -> str | None:
    """None where the place is free."""
    place = folder
    for name in path.split("/"):
        place /= name
        if not os.path.lexists(place):
            return None
        if place.is_symlink() or not (place.is_file() if place == folder / path else place.is_dir()):
            raise Refusal("path_conflict", _("A link or something else is in the way, and is left alone."))
    return _digest_of(open_plain_file(place))


def _digest_of(file: IO[bytes]) -> str:
    with file:
        return digest(file.read(MANIFEST_LIMIT))
