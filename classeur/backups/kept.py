"""The backups that an installation takes by itself, and keeps beside its SQLite file."""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from classeur.backups.saving import save_backup

DAILY, UPGRADE = "daily", "before-upgrade"
HOW_MANY = {DAILY: 7, UPGRADE: 3}
_STAMP = "%Y-%m-%d-%H%M%S"


@dataclass(frozen=True)
class KeptBackup:
    path: Path
    kind: str
    at: datetime
    size: int


def backups_folder() -> Path:
    folder = Path(settings.CLASSEUR_HOME, "backups")
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def kept_backups(*kinds: str) -> list[KeptBackup]:
    """Newest first. A file that someone else named is not listed, and so never removed."""
    found = []
    for kind in kinds or HOW_MANY:
        for path in backups_folder().glob(f"{kind}-*.zip"):
            try:
                at = datetime.strptime(path.stem, f"{kind}-{_STAMP}").replace(tzinfo=UTC)
                found.append(KeptBackup(path, kind, at, path.stat().st_size))
            except (ValueError, FileNotFoundError):
                continue
    return sorted(found, key=lambda backup: backup.at, reverse=True)


def keep_backup(kind: str) -> None:
    """The oldest goes only once the new one is whole."""
    path = backups_folder() / f"{kind}-{timezone.now():{_STAMP}}.zip"
    save_backup(path)
    earlier = [backup for backup in kept_backups(kind) if backup.path != path]
    for backup in earlier[HOW_MANY[kind] - 1 :]:
        backup.path.unlink(missing_ok=True)
