"""Writers take turns, on both databases, so a check made inside `writing()` holds until the commit.

SQLite allows nothing else. PostgreSQL gets the same rule from one advisory lock: a small company gains
nothing from parallel writers, and one lock can neither deadlock nor be forgotten for a row.
"""

import errno
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection, transaction

from office.threads import wait_aside

ADVISORY_LOCK = 0x636C7372
_TAKE_THE_LOCK = "SELECT pg_advisory_xact_lock(%s) FROM set_config('lock_timeout', %s, true)"
# So that a writer hears `unavailable` within ten seconds.
SECONDS_TO_WAIT = 8
SECONDS_A_TURN = 0.25
# Another process that waits for SQLite tries again every tenth of a second.
SECONDS_BETWEEN_TURNS = 0.12
_MILLISECONDS_FOR_READERS = 200
_MILLISECONDS_A_SPELL = 100
_STEPS_BETWEEN_LOOKS = 1000

# Threads queue here, so that only one of them waits in the database, with a connection.
_turn = threading.Lock()
# Set from when a read finds the turn taken until anyone here gets it.
_found_taken = threading.Event()


@contextmanager
def writing(*, wait: float = SECONDS_TO_WAIT) -> Iterator[None]:
    """One transaction with no other writer beside it. May be nested. With no turn in time, it's an outage."""
    deadline = time.monotonic() + wait
    with ExitStack() as turn:
        held = turn.enter_context(ExitStack())
        if is_outermost := not connection.in_atomic_block:
            if not wait_aside(lambda seconds: _turn.acquire(timeout=seconds), wait, to_write=True):
                raise OperationalError("Another writer has kept the turn for too long.")
            held.callback(_turn.release)
        if connection.vendor == "postgresql":
            turn.enter_context(transaction.atomic())
            with connection.cursor() as cursor:
                cursor.execute(_TAKE_THE_LOCK, [ADVISORY_LOCK, str(_milliseconds_until(deadline))])
        elif connection.in_atomic_block:
            turn.enter_context(transaction.atomic())
        else:
            _begin_on_sqlite(turn, deadline)
        if is_outermost:
            # Ahead of the work that waits for the commit, which must hold up nobody.
            transaction.on_commit(held.close)
        _found_taken.clear()
        yield


@contextmanager
def writing_if_free() -> Iterator[None]:
    """For what a read notes in passing. The caller catches the outage, and does without."""
    try:
        with writing(wait=0 if _found_taken.is_set() else _MILLISECONDS_FOR_READERS / 1000):
            yield
    except OperationalError:
        _found_taken.set()
        raise


def _begin_on_sqlite(turn: ExitStack, deadline: float) -> None:
    """Waits in short spells: SQLite keeps its connection's mutex meanwhile, and any thread that collects
    one of that connection's old cursors, the server's event loop included, would wait as long."""
    while True:
        left = _milliseconds_until(deadline)
        try:
            with busy_timeout(min(left, _MILLISECONDS_A_SPELL)):
                turn.enter_context(transaction.atomic())
            return
        except OperationalError as error:
            is_busy = getattr(error.__cause__, "sqlite_errorname", "").startswith("SQLITE_BUSY")
            if not is_busy or left <= _MILLISECONDS_A_SPELL:
                raise
        # What a read notes in passing is not worth stopping a compaction for.
        if left > _MILLISECONDS_FOR_READERS:
            _compacting_mark().unlink(missing_ok=True)
        time.sleep(0.001)


def _milliseconds_until(deadline: float) -> int:
    # PostgreSQL takes 0 for no limit.
    return max(1, round((deadline - time.monotonic()) * 1000))


@contextmanager
def busy_timeout(milliseconds: int) -> Iterator[None]:
    """How long SQLite waits for another writer."""
    connection.ensure_connection()
    sqlite = connection.connection
    [usual] = sqlite.execute("PRAGMA busy_timeout").fetchone()
    sqlite.execute(f"PRAGMA busy_timeout = {milliseconds}")
    try:
        yield
    finally:
        sqlite.execute(f"PRAGMA busy_timeout = {usual}")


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
        if not _turn.acquire(timeout=SECONDS_TO_WAIT):
            return False
        try:
            with busy_timeout(_MILLISECONDS_FOR_READERS):
                return not cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        finally:
            _turn.release()


def compact_database(*, gives_way: bool) -> bool:
    """Writes SQLite's file afresh, while writers wait. False if it gave way to one, and did nothing.

    It can give way while it builds the new file, but not once it copies that back.
    """
    if not gives_way:
        with _turn, connection.cursor() as cursor:
            cursor.execute("VACUUM")
        return True
    # Its own connection, since no other thread may need one on which SQLite calls back into Python.
    with closing(connection.get_new_connection(connection.get_connection_params())) as sqlite:
        (mark := _compacting_mark()).touch()
        sqlite.set_progress_handler(lambda: not mark.exists(), _STEPS_BETWEEN_LOOKS)
        try:
            with connection.wrap_database_errors:
                sqlite.execute("VACUUM")
        except OperationalError:
            if mark.exists():
                raise
            return False
        finally:
            mark.unlink(missing_ok=True)
    return True


def _compacting_mark() -> Path:
    """A writer of any process deletes it to ask for the turn."""
    return Path(settings.CLASSEUR_HOME, "compacting")
