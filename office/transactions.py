"""Writers take turns, on both databases, so a check made inside `writing()` holds until the commit.

SQLite allows nothing else. PostgreSQL gets the same rule from one advisory lock: a small company gains
nothing from parallel writers, and one lock can neither deadlock nor be forgotten for a row.
"""

import errno
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from django.db import InterfaceError, OperationalError, connection, transaction

ADVISORY_LOCK = 0x636C7372
SECONDS_A_TURN = 0.25
# Another process that waits for SQLite tries again every tenth of a second.
SECONDS_BETWEEN_TURNS = 0.12
_MILLISECONDS_FOR_READERS = 200

# Threads queue here in order, where SQLite's own busy handler would have them sleep and retry.
_sqlite_turn = threading.Lock()


@contextmanager
def writing() -> Iterator[None]:
    """One transaction with no other writer beside it. May be nested."""
    queues = connection.vendor == "sqlite" and not connection.in_atomic_block
    with _sqlite_turn if queues else nullcontext(), transaction.atomic():
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [ADVISORY_LOCK])
        yield


def in_turns(work: Iterator[object], *, turn: Callable[[], AbstractContextManager[None]] = writing) -> None:
    """Runs a generator in short transactions, each of which ends at a `yield`. Others write in between."""
    while True:
        with turn():
            ends = time.monotonic() + SECONDS_A_TURN
            if all(time.monotonic() < ends for _step in work):
                return
        time.sleep(SECONDS_BETWEEN_TURNS)


def is_outage(error: BaseException) -> bool:
    """Whether the disk is full or the database is down, which passes, rather than our code wrong."""
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    return isinstance(error, OperationalError | InterfaceError)


def flush_deleted_text() -> bool:
    """Empties SQLite's log, which holds pages as they were. False if a reader, such as a backup, needs it."""
    if connection.vendor != "sqlite":
        return True
    if connection.in_atomic_block:
        return False
    with connection.cursor() as cursor:
        # This first pass stops no writer, where the second stops them for as long as it waits.
        _busy, logged, copied = cursor.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
        if copied < logged:
            return False
        [usual] = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout = {_MILLISECONDS_FOR_READERS}")
        try:
            with _sqlite_turn:
                return not cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual}")


def compact_database() -> None:
    """Writes SQLite's file afresh, while writers wait."""
    with _sqlite_turn, connection.cursor() as cursor:
        cursor.execute("VACUUM")
