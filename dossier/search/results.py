"""A page of search results, best first."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Any

from django.db.models import QuerySet

from dossier.expiry import has_passed
from dossier.models import File, SearchEntry
from dossier.reading import live_files
from dossier.search.meaning import Meaning, State, compare, state_of_the_vectors
from dossier.search.order import Order, order_of
from dossier.search.outline import outline
from dossier.search.query import Query, parse_query
from dossier.search.ranking import Matches, best_first, match_words
from dossier.search.snippets import Highlighter, snippet_at
from dossier.search.terms import folded_word
from office.paging import decode_cursor, encode_cursor, is_id
from office.prepared import Prepared

PAGE = 20
# Scores shift as others write, so the cursor lists the files already given. After this many it would
# grow too long, and the rest follow in the order of their ids.
MOST_BY_RANK = 200
# What words that stand close together add to a score, for each point of their rarity.
WEIGHT_OF_NEARNESS = 0.5
# With fewer matches, or less of the question in the best one, the outline comes too.
FEW_MATCHES = 3
WEAK_COVERAGE = 0.8
FILES_A_PHRASE_CHECK = 200


@dataclass(frozen=True)
class Result:
    path: str
    title: str
    version: int
    updated_at: datetime
    expired: bool
    snippet: str
    offset: int


@dataclass(frozen=True)
class Found:
    results: list[Result]
    next_cursor: str | None
    meaning: State
    outline: list[dict[str, str]] | None


def search(text: str, *, cursor: str = "") -> tuple[list[Result], str | None]:
    found = find(text, cursor=cursor)
    return found.results, found.next_cursor


def search_among(files: set[int], text: str, *, cursor: str = "") -> tuple[list[Result], str | None]:
    """By words alone, as if the dossier held only these files."""
    position = decode_cursor(cursor, _is_position) if cursor else [0, 0]
    query = parse_query(text)
    if not query.words:
        return [], None
    matches = match_words(query.words, files)
    order = Order(matches.scores, last=set(), word_scale=1)
    ids, next_position = _next_page(query, matches, order, position)
    results = _results(ids, query, matches, Meaning(State.OFF), order)
    return list(results.values()), encode_cursor(next_position) if next_position else None


def find(text: str, *, cursor: str = "") -> Found:
    """The results, with what tells an agent how far to trust them."""
    position = decode_cursor(cursor, _is_position) if cursor else [0, 0]
    query = parse_query(text)
    if not query.words:
        return Found([], None, state_of_the_vectors(), outline([], shown=()))
    matches = match_words(query.words)
    meaning = compare(text, by_words=matches.scores)
    order = order_of(query, matches, meaning)
    ids, next_position = _next_page(query, matches, order, position)
    results = _results(ids, query, matches, meaning, order)
    is_weak = not cursor and _is_weak(list(results), matches)
    return Found(
        list(results.values()),
        encode_cursor(next_position) if next_position else None,
        meaning.state,
        outline(query.words, shown={result.path for result in results.values()}) if is_weak else None,
    )


def _is_position(position: Any) -> bool:
    return isinstance(position, list) and 2 <= len(position) <= 2 + MOST_BY_RANK and all(map(is_id, position))


def _next_page(
    query: Query, matches: Matches, order: Order, position: list[int]
) -> tuple[list[int], list[int] | None]:
    """A position is the place of the last file given by id, then the files that were given by rank."""

    def place(file: int) -> list[int]:
        return [int(file in order.last), file]

    after, given = position[:2], position[2:]
    by_rank = len(given) < MOST_BY_RANK
    files = order.files() if by_rank else sorted((f for f in order.scores if place(f) > after), key=place)
    already = set(given)
    ids = list(islice(_with_the_phrases(query, matches, (f for f in files if f not in already)), PAGE + 1))
    if len(ids) <= PAGE:
        return ids, None
    return ids[:PAGE], [*after, *given, *ids[:PAGE]] if by_rank else [*place(ids[PAGE - 1]), *given]


def _with_the_phrases(query: Query, matches: Matches, files: Iterator[int]) -> Iterator[int]:
    """Checked a few at a time, since the best files usually fill the page."""
    if not query.phrases:
        yield from files
        return
    entries = SearchEntry.objects.all()
    for phrase in query.phrases:
        entries = entries.filter(words__contains=f" {' '.join(map(folded_word, phrase))} ")
    needed = [holders for word, holders in matches.holders.items() if any(word in p for p in query.phrases)]
    possible = (file for file in files if all(file in holders for holders in needed))
    while some := list(islice(possible, FILES_A_PHRASE_CHECK)):
        yield from filter(set(entries.filter(pk__in=some).values_list("pk", flat=True)).__contains__, some)


def _results(
    ids: list[int], query: Query, matches: Matches, meaning: Meaning, order: Order
) -> dict[int, Result]:
    """The snippets need the texts, which also show what the index can't: whether the words come together."""
    if not ids:
        return {}
    highlighter = Highlighter(query, matches.rarities)
    telling_weight = WEAK_COVERAGE * sum(matches.rarities.values())
    results, scores = {}, {}
    for id, path, title, version, updated_at, valid_until, body in _files.all(*ids):
        held = [word for word, holders in matches.holders.items() if id in holders]
        place = highlighter.best_place(body, held) if held else None
        weight = place.weight if place else 0
        is_telling = weight >= telling_weight or id not in meaning.starts
        hit = place.start if place and is_telling else meaning.starts.get(id, 0)
        results[id] = Result(
            path, title, version, updated_at, has_passed(valid_until), *snippet_at(body, hit)
        )
        nearness = weight if len(query.words) > 1 else 0
        scores[id] = order.scores[id] + order.word_scale * WEIGHT_OF_NEARNESS * nearness
    return {id: results[id] for id in sorted(best_first(scores), key=order.last.__contains__)}


def _is_weak(ids: list[int], matches: Matches) -> bool:
    by_words = [id for id in ids if id in matches.scores]
    return len(by_words) < FEW_MATCHES or matches.coverage(ids[0]) < WEAK_COVERAGE


@Prepared
def _files(*ids: int) -> QuerySet[File, tuple[Any, ...]]:
    columns = ("id", "path", "entry__title", "version", "updated_at", "entry__valid_until", "body")
    return live_files().filter(id__in=ids).values_list(*columns)
