"""The only SQL that differs by database: FTS5 on SQLite, a tsvector on PostgreSQL."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db import connection

# Ranking costs time for each file, so no query ranks more than the newest this many of its matches.
MOST_RANKED = 500

# The terms that stand for one word. A file has the word if it has any of them.
Word = Sequence[str]


@dataclass(frozen=True)
class Match:
    every: list[Word]
    phrases: list[str] = field(default_factory=list)
    not_every: list[Word] = field(default_factory=list)


def ranked(match: Match, words: list[Word]) -> list[int]:
    """File ids, best first. `match` must name each of `words`, since FTS5 ranks on what it matches."""
    source, parameters = _source(match)
    if connection.vendor == "sqlite":
        columns = "dossier_search.rowid AS id, bm25(dossier_search) AS score"
        newest = f"SELECT {columns} {source} ORDER BY 1 DESC LIMIT %s"
        return _ids(f"SELECT id FROM ({newest}) ORDER BY score, id", [*parameters, MOST_RANKED])
    # ts_rank knows nothing of how rare a word is, so each term is weighted here.
    terms = [term for word in words for term in word]
    weights = [
        math.log((MOST_RANKED + 1) / (files + 0.5)) for files in frequencies([[term] for term in terms])
    ]
    score = " + ".join(["%s * ts_rank(vector, %s::tsquery, 1)"] * len(terms))
    newest = f"SELECT file_id, vector {source} ORDER BY file_id DESC LIMIT %s"
    weighted = [value for pair in zip(weights, terms, strict=True) for value in pair]
    return _ids(
        f"SELECT file_id FROM ({newest}) n ORDER BY {score} DESC, 1", [*parameters, MOST_RANKED, *weighted]
    )


def in_id_order(match: Match, *, after: int, limit: int) -> list[int]:
    source, parameters = _source(match)
    id = "dossier_search.rowid" if connection.vendor == "sqlite" else "file_id"
    return _ids(f"SELECT {id} {source} AND {id} > %s ORDER BY 1 LIMIT %s", [*parameters, after, limit])


def frequencies(words: list[Word]) -> list[int]:
    """In how many files each word is, counted no further than MOST_RANKED."""
    sources = [_source(Match([word])) for word in words]
    counts = ", ".join(
        f"(SELECT count(*) FROM (SELECT 1 {source} LIMIT {MOST_RANKED}) m)" for source, _ in sources
    )
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {counts}", [parameters[0] for _, parameters in sources])
        return list(cursor.fetchone())


def forget_deleted_terms() -> None:
    """FTS5 only marks a term as deleted, until its segments are merged."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("INSERT INTO dossier_search(dossier_search) VALUES ('optimize')")


def _source(match: Match) -> tuple[str, list[Any]]:
    if connection.vendor == "sqlite":
        either, both, but_not = " OR ", " AND ", " NOT "
        join = " CROSS JOIN dossier_searchentry ON file_id = dossier_search.rowid" if match.phrases else ""
        source = f"FROM dossier_search{join} WHERE dossier_search MATCH %s"
    else:
        either, both, but_not = " | ", " & ", " & !"
        source = "FROM dossier_searchentry WHERE vector @@ %s::tsquery"

    def every(words: list[Word]) -> str:
        # Terms are lower-case letters and digits, so none is an operator.
        return f"({both.join(f'({either.join(word)})' for word in words)})"

    expression = every(match.every) + (but_not + every(match.not_every) if match.not_every else "")
    source += " AND words LIKE %s" * len(match.phrases)
    return source, [expression, *(f"% {phrase} %" for phrase in match.phrases)]


def _ids(sql: str, parameters: list[Any]) -> list[int]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return [row[0] for row in cursor.fetchall()]
