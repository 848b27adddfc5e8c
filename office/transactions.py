"""Writers take turns, on both databases, so a check made inside `writing()` holds until the commit.

SQLite allows nothing else. PostgreSQL gets the same rule from one advisory lock: a small company gains
nothing from parallel writers, and one lock can neither deadlock nor be forgotten for a row.
"""

import errno
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from django.db import InterfaceError, OperationalError, connection, transaction

ADVISORY_LOCK = 0x636C7372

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


def is_outage(error: BaseException) -> bool:
    """Whether the disk is full or the database is down, which passes, rather than our code wrong."""
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    return isinstance(error, OperationalError | InterfaceError)


def flush_deleted_text() -> None:
    """After a purge or an erasure, empties SQLite's log, which still holds the pages as they were."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        with _sqlite_turn, connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
