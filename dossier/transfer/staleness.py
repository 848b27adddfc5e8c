"""Whether an imported text could undo newer work."""

import re
from dataclasses import dataclass, field

from django.db.models import Q
from django.utils.translation import gettext as _

from dossier.front_matter import without_front_matter
from dossier.models import File
from dossier.models.imports import Imported
from dossier.transfer.manifest import Exported, digest


@dataclass(frozen=True)
class Provenance:
    """What the manifest says, by path in lower case."""

    files: dict[str, Exported] = field(default_factory=dict)
    is_own: bool = False

    def download_of(self, file: File) -> Exported | None:
        return self.files.get(file.key) if self.is_own else None

    def downloaded_version(self, file: File) -> int:
        return download.version if (download := self.download_of(file)) else 0


def is_imported_already(file: File, seal: str) -> bool:
    """Whether this very text was the last one imported here, or into a file that has moved here or away."""
    if not file.version:
        return False
    rows = Imported.objects.filter(seal=seal)
    if file.deleted:
        return rows.filter(file=file, file__forward__target__deleted=False).exists()
    return rows.filter(Q(file=file) | Q(file__deleted=True, file__forward__target=file)).exists()


def is_unedited_download(file: File, body: str, provenance: Provenance) -> bool:
    download = provenance.download_of(file)
    return bool(file.version and download and download.sha256 == digest(body.encode()))


def why_stale(file: File, body: str, provenance: Provenance, last: Imported | None) -> str:
    if not file.version or file.is_untouched_starter:
        return ""
    if file.deleted:
        # With no manifest, only its text tells an old copy from a new file of the same name.
        is_old_copy = file.key in provenance.files if provenance.files else last or _once_held(file, body)
        return _("Stale: this file has since been deleted from the dossier.") if is_old_copy else ""
    download = provenance.download_of(file)
    if download and (download.version, download.sha256) == (file.version, digest(file.body.encode())):
        return ""
    if last and (last.version, last.downloaded_version) == (
        file.version,
        provenance.downloaded_version(file),
    ):
        # Only an import of the same copy has written here since. An earlier edit must not pass for the next.
        if (provenance.is_own or _resemble(file.body, body)) and not _once_held(file, body):
            return ""
    elif download:
        return _("Stale: you edited this copy, but the dossier’s text has also changed since the export.")
    return _("Stale: the dossier has another text here, and nothing shows that yours is newer.")


def _resemble(before: str, after: str) -> bool:
    """Two sets of notes can each have a README.md, and one is no edit of the other."""
    old, new = (set(re.findall(r"\w+", without_front_matter(text))) for text in (before, after))
    return 2 * len(old & new) > min(len(old), len(new))


def _once_held(file: File, body: str) -> bool:
    return bool(file.history.filter(body=body).exists())
