"""A page of search results: files with every word, then files with some."""

from dataclasses import dataclass, replace
from typing import Any

from django.db.models import QuerySet

from dossier.models import File
from dossier.reading import live_files
from dossier.search import index
from dossier.search.index import Match, Word
from dossier.search.query import Query, parse_query
from dossier.search.snippets import Highlighter
from dossier.search.terms import IN_PATH, IN_TITLE, folded_word, terms_of
from office.paging import decode_cursor, encode_cursor, is_id
from office.prepared import Prepared

PAGE = 20
# Scores shift as others write, so the cursor lists the files already given. After this many it would
# grow too long, and the rest follow in the order of their ids.
MOST_BY_RANK = 200


@dataclass(frozen=True)
class Result:
    path: str
    version: int
    snippet: str
    offset: int


def search(text: str, *, cursor: str = "") -> tuple[list[Result], str | None]:
    stage, after, *given = decode_cursor(cursor, _is_position) if cursor else (0, 0)
    query = parse_query(text)
    if not query.words:
        return [], None
    words = [_with_marks(word) for word in query.words]
    stages = _stages(query, words)
    if len(given) < MOST_BY_RANK:
        ids = _next_by_rank(stages, words, given)
        position = [0, 0, *given, *ids[:PAGE]]
    else:
        found = _next_by_id(stages, stage, after, set(given))
        ids = [id for _stage, id in found]
        position = [*found[PAGE - 1], *given] if len(found) > PAGE else []
    return _results(query, ids[:PAGE]), encode_cursor(position) if len(ids) > PAGE else None


def _is_position(position: Any) -> bool:
    return isinstance(position, list) and 2 <= len(position) <= 2 + MOST_BY_RANK and all(map(is_id, position))


def _with_marks(word: str) -> Word:
    return [mark + term for mark in ("", IN_PATH, IN_TITLE) for term in terms_of(word)]


def _stages(query: Query, words: list[Word]) -> list[Match]:
    phrases = [" ".join(map(folded_word, phrase)) for phrase in query.phrases]
    required: list[Word] = [terms_of(word) for word in query.phrase_words]
    every = Match([*required, *words], phrases)
    some = Match([*required, [term for word in words for term in word]], phrases)
    return [every, some] if len(words) > 1 else [every]


def _next_by_rank(stages: list[Match], words: list[Word], given: list[int]) -> list[int]:
    ids: dict[int, None] = {}
    already = set(given)
    for match in stages:
        best = index.ranked(match, words)
        if len(best) == index.MOST_RANKED:
            # Too many to rank them all: look first among those that have a rare word, or one in their title.
            best = index.ranked(replace(match, every=[*match.every, _telling_terms(words)]), words) + best
        ids.update(dict.fromkeys(id for id in best if id not in already))
        if len(ids) > PAGE:
            break
    return list(ids)


def _telling_terms(words: list[Word]) -> Word:
    return [
        term
        for word, files in zip(words, index.frequencies(words), strict=True)
        for term in word
        if files < index.MOST_RANKED or term.startswith((IN_PATH, IN_TITLE))
    ]


def _next_by_id(stages: list[Match], first: int, after: int, given: set[int]) -> list[tuple[int, int]]:
    found = []
    for stage in range(first, len(stages)):
        match = replace(stages[stage], not_every=stages[0].every) if stage else stages[0]
        ids = index.in_id_order(match, after=after if stage == first else 0, limit=len(given) + PAGE + 1)
        found += [(stage, id) for id in ids if id not in given]
    return found


def _results(query: Query, ids: list[int]) -> list[Result]:
    if not ids:
        return []
    highlighter = Highlighter(query)
    files = _files.all(*ids)
    found = {id: Result(path, version, *highlighter.snippet(body)) for id, path, version, body in files}
    return [found[id] for id in ids if id in found]


@Prepared
def _files(*ids: int) -> QuerySet[File, tuple[int, str, int, str]]:
    return live_files().filter(id__in=ids).values_list("id", "path", "version", "body")
