"""Answers one SELECT. The company's database only gives the rows, so it is the same on PostgreSQL."""

import marshal
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from office.actors import require_scope
from office.company import current_company
from office.models import Actor
from office.models.actors import Scope
from office.refusals import Refusal
from office.text import is_storable
from records.modules import visible_modules
from records.sql.doubts import QueryDoubts
from records.sql.engine import MOST_MEGABYTES, OUT_OF_TIME, packed
from records.sql.tables import PEOPLE, ModuleTable, PeopleTable
from records.sql.tokens import caseless, tokenize

Tables = Mapping[str, ModuleTable | PeopleTable]

MOST_SECONDS = 2
LONGEST_QUERY = 20_000
# Rows wait there while the engine starts.
_PIPE_SIZE = 512 * 1024


def run_query(*, actor: Actor, sql: str) -> dict[str, Any]:
    """Gives `columns`, `rows` and `truncated`, and `warnings` if there are any."""
    if len(sql) > LONGEST_QUERY or not is_storable(sql):
        message = _("A query is a text of at most %(limit)d characters.")
        raise Refusal("invalid_query", message % {"limit": LONGEST_QUERY})
    named = _names_in(sql)
    tables: dict[str, ModuleTable | PeopleTable] = {
        module.name: ModuleTable(module, named)
        for module in visible_modules(actor).filter(name__in=named).prefetch_related("archives")
    }
    if PEOPLE in named and Scope.PEOPLE in actor.scopes:
        tables[PEOPLE] = PeopleTable()
    doubts = QueryDoubts(sql)
    answer = _ask_the_engine(_messages(sql, tables, named, doubts))
    if "problem" in answer:
        raise _refusal(actor, tables, *answer["problem"])
    if warnings := list(doubts.warnings()):
        answer["warnings"] = warnings
    return answer


def _names_in(sql: str) -> frozenset[str]:
    """All that may be a name, even a text, which SQLite takes for one in places. “*” means every column."""
    tokens = tokenize(sql)
    names = {caseless(token.unquoted) for token in tokens if token.text != "*"}
    stars = (before.word for before, token in pairwise(tokens) if token.text == "*")
    if "natural" in names or {"select", "distinct", "all", ",", "."}.intersection(stars):
        names.add("*")
    return frozenset(names)


def _messages(sql: str, tables: Tables, named: frozenset[str], doubts: QueryDoubts) -> Iterator[bytes]:
    """Loading counts towards the time, but not what other requests take of the processor meanwhile."""
    deadline = time.thread_time() + MOST_SECONDS
    for name, table in tables.items():
        wanted = [column for column in table.columns if "*" in named or caseless(column) in named]
        columns = wanted or ["id" if name == PEOPLE else "_version"]
        kinds = {column: table.columns[column] for column in columns}
        yield packed("table", name, kinds)
        for rows in table.rows(columns):
            if time.thread_time() > deadline:
                raise _too_much_work()
            doubts.watch(kinds, rows)
            yield packed("rows", rows)
    yield packed("run", sql, deadline - time.thread_time())


def _ask_the_engine(messages: Iterator[bytes]) -> dict[str, Any]:
    with subprocess.Popen(
        # Without site-packages it starts sooner.
        [sys.executable, "-E", "-S", "-m", "records.sql.engine"],
        cwd=Path(__file__).parents[2],
        env={**os.environ, "TZ": current_company().timezone},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        pipesize=_PIPE_SIZE,
    ) as engine:
        assert engine.stdin
        try:
            # It stops reading when the tables are too large, and says so.
            with suppress(BrokenPipeError):
                engine.stdin.writelines(messages)
        except BaseException:
            engine.kill()
            raise
        finally:
            output, _errors = engine.communicate()
    if engine.returncode == OUT_OF_TIME:
        raise _too_much_work()
    if engine.returncode:
        raise subprocess.CalledProcessError(engine.returncode, engine.args)
    answer: dict[str, Any] = marshal.loads(output)
    return answer


def _too_much_work() -> Refusal:
    message = _(
        "This query needs more than %(seconds)d seconds or %(size)d MB. "
        "Name fewer tables and columns, join on equal values, and give a recursion an end."
    )
    return Refusal("invalid_query", message % {"seconds": MOST_SECONDS, "size": MOST_MEGABYTES})


def _refusal(actor: Actor, tables: Tables, kind: str, detail: str) -> Refusal:
    match kind:
        case "too_large":
            return _too_much_work()
        case "not_reading":
            message = _("Send one SELECT. It can only read the modules and _people.")
        case "no_json":
            message = _("The result holds a blob or an infinite number, which JSON can’t carry.")
        case "no_number":
            message = _(
                "“%(value)s” is no number, so it can’t be added up. "
                "Use _amount, or leave such values out with typeof(field) != 'text'."
            ) % {"value": detail}
        case _:
            return _mistake(actor, tables, detail)
    return Refusal("invalid_query", message)


def _mistake(actor: Actor, tables: Tables, cause: str) -> Refusal:
    advice = _("Put a text in 'single quotes', and a name with a hyphen or a space in \"double quotes\".")
    known = ""
    if cause.startswith("no such table"):
        if caseless(cause).endswith((f" {PEOPLE}", f".{PEOPLE}")):
            require_scope(actor, Scope.PEOPLE)
        names = [module.name for module in visible_modules(actor)] + [PEOPLE] * (Scope.PEOPLE in actor.scopes)
        known = _("The tables are: %(names)s.") % {"names": ", ".join(names) or "—"}
    elif cause.startswith(("no such column", "cannot join using column")):
        known = " ".join(
            _("The columns of %(table)s are: %(names)s.") % {"table": name, "names": ", ".join(table.columns)}
            for name, table in tables.items()
        )
    elif not cause.endswith("syntax error"):
        advice = ""
    failure = _("The query failed: %(cause)s.") % {"cause": cause.rstrip(".")}
    return Refusal("invalid_query", " ".join(filter(None, [failure, known, advice])))
