"""Runs one SELECT on the tables that it is sent, as a program of its own that loads no Django.

Only a process can be held to a time and a size: SQLite's heap limit covers all of a process's databases,
and its progress handler is not called while it compiles a query or works out one huge value.

It reads marshalled tuples: ("table", name, columns) and ("rows", rows) for each table, then ("run", sql,
seconds). It answers with one dict, which has a `problem` if the query failed.
"""

import json
import marshal
import math
import os
import sqlite3
import sys
import threading
from contextlib import suppress
from functools import lru_cache
from typing import Any

from office.text import fold
from records.sql.sums import ExactSums, without_noise
from records.sql.tokens import Token, after_brackets, caseless, joined, quoted, tokenize, words_at

MOST_ROWS = 1000
MOST_CHARACTERS = 20_000
MOST_MEGABYTES = 200
OUT_OF_TIME = 3
_LONGEST_VALUE = 2_000_000
_RESERVED = "sqlite_"
_JSON_TABLES = ("json_each", "json_tree")
_UNSAFE_FUNCTIONS = ("load_extension", "fts3_tokenizer")
_BEFORE_A_LIST = tokenize("WITH ` list`(` item`) AS (")
_AFTER_A_LIST = tokenize(") SELECT ` item` FROM ` list` WHERE ` item` IS NOT NULL")

_plain_sqlite = lru_cache(1)(lambda: sqlite3.connect(":memory:"))
_folded = lru_cache(4096)(fold)


class Problem(Exception):
    """Its arguments are a kind, which `queries` puts into words, and a detail."""


class Engine:
    def __init__(self) -> None:
        self.database = sqlite3.connect(":memory:", isolation_level=None)
        self.database.executescript(
            f"PRAGMA hard_heap_limit = {MOST_MEGABYTES * 10**6}; PRAGMA temp_store = MEMORY; BEGIN"
        )
        self.database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LONGEST_VALUE)
        self.database.create_collation("folded", _compare_folded)
        self.database.create_function("fold", 1, lambda text: fold(text) if isinstance(text, str) else text)
        for arity in (2, 3):
            self.database.create_function("like", arity, _like)
        self.sums = ExactSums(self.database)
        self.tables: list[str] = []
        self.was_denied = False
        for name in _JSON_TABLES:
            # Their first use writes to the schema, which the authorizer would deny.
            self.database.execute(f"SELECT 1 FROM {name}('[]')")

    def add_table(self, name: str, columns: dict[str, str]) -> None:
        declared = ", ".join(f"{quoted(column)} {kind}" for column, kind in columns.items())
        self.database.execute(f"CREATE TABLE {_stored_as(name)} ({declared})")
        self.tables.append(name)

    def add_rows(self, rows: list[tuple[Any, ...]]) -> None:
        marks = ",".join("?" * len(rows[0]))
        self.database.executemany(f"INSERT INTO {_stored_as(self.tables[-1])} VALUES ({marks})", rows)

    def run(self, sql: str) -> dict[str, Any]:
        tokens = tokenize(sql)
        if not tokens or tokens[0].word not in ("select", "with", "values"):
            raise Problem("not_reading", "")
        tokens = self._with_reserved_tables(tokens)
        self.database.set_authorizer(self._authorize)
        # Compiled with its own sums first, so that an error speaks of the agent's words.
        self._compile(tokens)
        cursor = self.database.execute(self.sums.rewritten(self._without_nulls_after_not_in(tokens)))
        columns = [self._as_written(column[0], tokens) for column in cursor.description]
        rows: list[list[Any]] = []
        room = MOST_CHARACTERS - len("[")
        for found in cursor:
            row = list(map(_for_json, found))
            room -= len(json.dumps(row, ensure_ascii=False, separators=(",", ":"))) + len(",")
            if room < 0 or len(rows) == MOST_ROWS:
                return {"columns": columns, "rows": rows, "truncated": True}
            rows.append(row)
        return {"columns": columns, "rows": rows, "truncated": False}

    def problem_behind(self, error: sqlite3.Error) -> Problem:
        if self.was_denied:
            return Problem("not_reading", "")
        if self.sums.no_number is not None:
            return Problem("no_number", self.sums.no_number)
        return Problem("mistake", str(error)[:300])

    def _compile(self, tokens: list[Token]) -> None:
        self.database.execute(f"EXPLAIN {joined(tokens)}").close()

    def _without_nulls_after_not_in(self, tokens: list[Token]) -> list[Token]:
        """In SQL nothing is NOT IN a list that has a null: one payment with no person, and all have paid."""
        for at in reversed(range(len(tokens))):
            if words_at(tokens, at, 4) in (["not", "in", "(", "select"], ["not", "in", "(", "with"]):
                start, end = at + 3, after_brackets(tokens, at + 2) - 1
                wrapped = [
                    *tokens[:start],
                    *_BEFORE_A_LIST,
                    *tokens[start:end],
                    *_AFTER_A_LIST,
                    *tokens[end:],
                ]
                # A list of pairs does not compile so, and is left as it is.
                with suppress(sqlite3.OperationalError):
                    self._compile(wrapped)
                    tokens = wrapped
        return tokens

    def _as_written(self, column: str, tokens: list[Token]) -> str:
        """SQLite names a column after its expression, which was rewritten."""
        column = self.sums.undone(column)
        for added in (_BEFORE_A_LIST, _AFTER_A_LIST):
            column = column.replace(joined(added), "")
        for token in tokens:
            column = column.replace(token.strict, token.text)
        return column

    def _with_reserved_tables(self, tokens: list[Token]) -> list[Token]:
        """No table may be named “sqlite_…”, as a module may, but the table of a WITH clause can."""
        names = [name for name in self.tables if name.startswith(_RESERVED)]
        if not names:
            return tokens
        clause = ", ".join(f"{quoted(name)} AS (SELECT * FROM {_stored_as(name)})" for name in names)
        if tokens[0].word != "with":
            return tokenize(f"WITH {clause} {joined(tokens)}")
        start = 2 if [token.word for token in tokens[1:2]] == ["recursive"] else 1
        return tokenize(f"{joined(tokens[:start])} {clause}, {joined(tokens[start:])}")

    def _authorize(self, action: int, first: str | None, second: str | None, *place: str | None) -> int:
        if action == sqlite3.SQLITE_READ:
            table = caseless(first or "")
            is_ours = table.removeprefix(" ") in (*self.tables, *_JSON_TABLES)
            # The table of a WITH clause is in no database, but nor is any table of which no column is read.
            is_allowed = is_ours or not (place[0] or table.startswith((_RESERVED, "pragma_")))
        elif action == sqlite3.SQLITE_FUNCTION:
            is_allowed = second not in _UNSAFE_FUNCTIONS
        else:
            is_allowed = action in (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_RECURSIVE)
        self.was_denied |= not is_allowed
        return sqlite3.SQLITE_OK if is_allowed else sqlite3.SQLITE_DENY


def _stored_as(table: str) -> str:
    return quoted(f" {table}" if table.startswith(_RESERVED) else table)


def _compare_folded(one: str, other: str) -> int:
    one, other = _folded(one), _folded(other)
    return (one > other) - (one < other)


def _like(*arguments: Any) -> Any:
    """SQLite's own ignores the case of ASCII letters only, so that '%éloïse%' misses “Éloïse”."""
    folded = [fold(each) if isinstance(each, str) else each for each in arguments]
    return _plain_sqlite().execute(f"SELECT like({','.join('?' * len(folded))})", folded).fetchone()[0]


def _for_json(value: Any) -> Any:
    if isinstance(value, bytes) or (isinstance(value, float) and math.isinf(value)):
        raise Problem("no_json", "")
    if isinstance(value, float):
        value = without_noise(value)
        return int(value) if value.is_integer() and abs(value) < 2**53 else value
    return value


def _answer(engine: Engine) -> dict[str, Any]:
    try:
        while True:
            match marshal.loads(marshal.load(sys.stdin.buffer)):
                case "table", name, columns:
                    engine.add_table(name, columns)
                case "rows", rows:
                    engine.add_rows(rows)
                case "run", sql, seconds:
                    watchdog = threading.Timer(seconds, os._exit, [OUT_OF_TIME])
                    watchdog.daemon = True
                    watchdog.start()
                    return engine.run(sql)
    except MemoryError:
        return {"problem": ("too_large", "")}
    except sqlite3.Error as error:
        return {"problem": engine.problem_behind(error).args}
    except Problem as problem:
        return {"problem": problem.args}


def packed(*message: Any) -> bytes:
    """Twice, since `marshal.load` makes a call to the pipe for each value that it reads."""
    return marshal.dumps(marshal.dumps(message))


if __name__ == "__main__":
    marshal.dump(_answer(Engine()), sys.stdout.buffer)
    sys.stdout.flush()
    # Spares the caller the wait for a tidy end.
    os._exit(0)
