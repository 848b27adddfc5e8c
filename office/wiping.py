"""What follows a purge or an erasure: the copies that no table shows.

A backup can hold this up, and a crash can cut it short. So each write leaves an empty file in the home,
named after the next stage to do, and `finish_wiping` goes on from there whenever it is called.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.core.files import locks
from django.db import OperationalError, connection
from django.utils import timezone

from office.admin.uploads import drop_all_uploads
from office.jobs.models import Job
from office.jobs.running import stop_jobs_that_hold
from office.models import Event
from office.registry.redacting import Redactor
from office.registry.subjects import subjects
from office.transactions import compact_database, flush_deleted_text, writing

# Compacting stops writers. Past this size they would notice, so it waits for quiet, and gives way.
BYTES_COMPACTED_AT_ONCE = 40_000_000
QUIET = timedelta(minutes=15)


@contextmanager
def wiping() -> Iterator[None]:
    """As `writing()`, for a transaction that destroys text."""
    with writing():
        (_folder() / f"{uuid4()}.0").touch()
        yield


def drop_passing_copies(redactor: Redactor, *, sparing: Job | None = None) -> None:
    """Every upload goes, as a workbook hides its text. So do jobs and messages that quote it."""
    drop_all_uploads()
    stop_jobs_that_hold(redactor.is_in, sparing=sparing)
    for session in list(Session.objects.all()):
        data = session.get_decoded()
        quoting = [name for name in data if not name.startswith("_auth") and _quotes(data[name], redactor)]
        if quoting:
            kept = SessionStore().encode({name: data[name] for name in data.keys() - quoting})
            with wiping():
                Session.objects.filter(pk=session.pk).update(session_data=kept)


def is_wiped() -> bool:
    return not _waiting("*")


def finish_wiping() -> bool:
    """Whether nothing is left to do. It never waits for a reader."""
    if is_wiped():
        return True
    with (_folder() / "lock").open("a") as lock:
        locks.lock(lock, locks.LOCK_EX)
        for number, stage in enumerate(_STAGES):
            if (marks := _waiting(number)) and stage():
                for mark in marks:
                    mark.rename(mark.with_suffix(f".{number + 1}"))
        for mark in _waiting(len(_STAGES)):
            mark.unlink()
    return is_wiped()


def try_to_finish_wiping() -> bool:
    """For whoever destroyed the text, which stays destroyed if the disk is too full for the rest."""
    try:
        return finish_wiping()
    except OperationalError:
        return False


def _quotes(kept: Any, redactor: Redactor) -> bool:
    # Messages are JSON inside the session's JSON.
    return redactor.is_in(json.loads(kept) if str(kept).startswith('[["__json_message"') else kept)


def _sweep() -> bool:
    # Its turn comes after the transaction that left the mark.
    with writing():
        pass
    for subject in subjects().values():
        subject.sweep()
    return True


def _compact() -> bool:
    """SQLite zeroes what it deletes, but not the copies left in a page when it moved rows about."""
    if connection.vendor != "sqlite":
        return True
    is_large = Path(connection.settings_dict["NAME"]).stat().st_size > BYTES_COMPACTED_AT_ONCE
    if is_large and Event.objects.filter(at__gt=timezone.now() - QUIET).exists():
        return False
    return compact_database(gives_way=is_large)


_STAGES: list[Callable[[], bool]] = [_sweep, flush_deleted_text, _compact, flush_deleted_text]


def _waiting(stage: object) -> list[Path]:
    return list(_folder().glob(f"*.{stage}"))


def _folder() -> Path:
    folder = Path(settings.CLASSEUR_HOME, "wiping")
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder
