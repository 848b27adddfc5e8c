"""A backup of SQLite each day, taken by whichever worker gets there first."""

import errno
import shutil
import time
from pathlib import Path

from django.core.files import locks
from django.db import connection
from django.utils import timezone

from classeur.backups.kept import DAILY, backups_folder, keep_backup, kept_backups
from dossier.transfer.drafts import DRAFT_PREFIX
from office.company import find_company

SECONDS_A_DRAFT_MAY_REST = 3600


def back_up_if_due() -> None:
    """PostgreSQL is left to its host's own backups."""
    if connection.vendor != "sqlite":
        return
    folder = backups_folder()
    with (folder / ".lock").open("a") as lock:
        if not locks.lock(lock, locks.LOCK_EX | locks.LOCK_NB):
            return
        _drop_abandoned_drafts(folder)
        today = timezone.now().date()
        if any(backup.at.date() == today for backup in kept_backups(DAILY)) or find_company() is None:
            return
        # A backup is smaller than the database, and must not take the room that writers need.
        if shutil.disk_usage(folder).free < Path(connection.settings_dict["NAME"]).stat().st_size:
            raise OSError(errno.ENOSPC, "The disk is too full for a backup")
        keep_backup(DAILY)


def _drop_abandoned_drafts(folder: Path) -> None:
    """What a process left when it was killed half way."""
    for draft in folder.glob(f"{DRAFT_PREFIX}*"):
        if draft.stat().st_mtime < time.time() - SECONDS_A_DRAFT_MAY_REST:
            draft.unlink(missing_ok=True)
