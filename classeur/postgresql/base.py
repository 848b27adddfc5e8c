"""Django's backend, but for one thing: no cursor outlives its transaction.

Outside a transaction, Django's `iterator()` leaves its rows on the server, in a cursor `WITH HOLD`. A pooler
such as PgBouncer may then send the next fetch to another connection. Django's own remedy,
`DISABLE_SERVER_SIDE_CURSORS`, reads all the rows into memory.
"""

import pickle
from collections.abc import Callable, Iterator
from tempfile import SpooledTemporaryFile
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.backends.postgresql import base
from django.db.backends.utils import CursorWrapper

BYTES_IN_MEMORY = 4 * 1024 * 1024

Rows = list[tuple[Any, ...]]


class DatabaseWrapper(base.DatabaseWrapper):
    def chunked_cursor(self) -> Any:
        if self.get_autocommit():
            return SpooledCursor(super().chunked_cursor, self.alias)
        return super().chunked_cursor()


class SpooledCursor:
    """As much of a cursor as `iterator()` uses. One transaction fetches all the rows, into a file."""

    def __init__(self, server_cursor: Callable[[], CursorWrapper], alias: str) -> None:
        self.server_cursor, self.alias = server_cursor, alias
        self.chunks: Iterator[Rows] | None = None

    def execute(self, sql: str, parameters: Any) -> None:
        # Only the first fetch says how many rows fit in memory.
        self.query = sql, parameters

    def fetchmany(self, size: int) -> Rows:
        self.chunks = self.chunks or self._spooled(size)
        return next(self.chunks, [])

    def close(self) -> None:
        self.chunks = None

    def _spooled(self, size: int) -> Iterator[Rows]:
        # Not in the system's temporary folder, which may be in memory.
        with SpooledTemporaryFile(BYTES_IN_MEMORY, dir=str(settings.CLASSEUR_HOME)) as spool:
            full_chunks = 0
            with transaction.atomic(self.alias), self.server_cursor() as cursor:
                cursor.execute(*self.query)
                while len(last := cursor.fetchmany(size)) == size:
                    pickle.dump(last, spool)
                    full_chunks += 1
            spool.seek(0)
            for _chunk in range(full_chunks):
                yield pickle.load(spool)
        yield last
