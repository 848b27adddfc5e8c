"""Where in a file the searched words are, without stemming the whole file again."""

import heapq
import re
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from dossier.search.query import Query
from dossier.search.terms import UNSPACED_RUN, folded_word, terms_of, words_in
from office.text import fold

LENGTH = 200
LEAD = 50
MOST_CANDIDATES = 300
LETTERS_COMPARED = 4

_SPELLINGS: defaultdict[str, str] = defaultdict(str)
for _letter in filter(str.isalpha, map(chr, [*range(0xC0, 0x180), *range(0xFB00, 0xFB05)])):
    _SPELLINGS[fold(_letter)] += _letter
# Comes after a word's first letter: `re` skips quickly to a set of letters that begins a pattern, and
# tries every position for one that begins with a look-behind, or ignores case.
_WAS_FIRST = r"(?<![0-9A-Za-zÀ-ÖØ-öø-\u052f].)"
# Compiled apart, and once: so wide a set takes longer to compile than a search takes to run.
_REST_OF_A_WORD = re.compile(r"[0-9A-Za-zÀ-ÖØ-öø-\u1fff\ufb00-\ufb04]*")


@dataclass(frozen=True)
class Place:
    start: int
    # The rarities of the different words that follow closely, added up.
    weight: float


class Highlighter:
    def __init__(self, query: Query, rarities: dict[str, float]) -> None:
        self.rarities = rarities
        self.searched = {term: word for word in rarities for term in terms_of(word)}
        self.known: dict[str, str | None] = {}
        # A cheap net for candidates; their stems then decide.
        self.nets = {word: _net(_beginning(word)) for word in rarities}
        self.phrase = (
            re.compile(r"[\W_]{0,20}".join(map(_whole, query.phrases[0]))) if query.phrases else None
        )

    def best_place(self, body: str, held: list[str]) -> Place | None:
        """The phrase, or else where the most telling of the words that the file holds come close together."""
        if self.phrase and (phrase := self.phrase.search(body)):
            return Place(phrase.start(), sum(self.rarities.values()))
        best = None
        near: deque[tuple[int, str]] = deque()
        for start, end in islice(self._candidates(body, held), MOST_CANDIDATES):
            if not (word := self._searched_word(body[start:end])):
                continue
            while near and near[0][0] <= end - (LENGTH - LEAD):
                near.popleft()
            near.append((start, word))
            words = {word for _start, word in near}
            weight = sum(rarity for word, rarity in self.rarities.items() if word in words)
            if best is None or weight > best.weight:
                best = Place(near[0][0], weight)
            if words.issuperset(held):
                break
        return best

    def _candidates(self, body: str, held: list[str]) -> Iterator[tuple[int, int]]:
        catches = [self.nets[word].finditer(body) for word in held]
        end = 0
        for caught in heapq.merge(*catches, key=re.Match.start) if len(catches) > 1 else catches[0]:
            if caught.start() >= end:
                rest = None if UNSPACED_RUN.match(caught[0]) else _REST_OF_A_WORD.match(body, caught.end())
                end = (rest or caught).end()
                yield caught.start(), end

    def _searched_word(self, candidate: str) -> str | None:
        if candidate not in self.known:
            terms = terms_of("".join(words_in(candidate)))
            self.known[candidate] = next(filter(None, map(self.searched.get, terms)), None)
        return self.known[candidate]


def snippet_at(body: str, hit: int) -> tuple[str, int]:
    """A passage on one line, and the offset at which it starts."""
    lead = max(0, hit - LEAD)
    start = body.rfind("\n", lead, hit) + 1 or (body.find(" ", lead, hit) + 1 or hit if lead else 0)
    return " ".join(body[start : start + LENGTH].split()), start


def _beginning(word: str) -> str:
    return word if UNSPACED_RUN.match(word) else folded_word(word)[:LETTERS_COMPARED]


@lru_cache(maxsize=2000)
def _net(beginning: str) -> re.Pattern[str]:
    """One for each word, which the next search with that word finds ready."""
    return re.compile(beginning if UNSPACED_RUN.match(beginning) else _any_spelling(beginning))


def _whole(word: str) -> str:
    return word if UNSPACED_RUN.match(word) else _any_spelling(folded_word(word))


def _any_spelling(folded: str) -> str:
    """A pattern for a word that begins with these letters: in any case, accented, or joined in a ligature."""
    units = re.findall("oe|ae|ss|fi|fl|.", folded)
    return "".join(_unit(unit, "" if position else _WAS_FIRST) for position, unit in enumerate(units))


def _unit(plain: str, check: str = "") -> str:
    spellings = _SPELLINGS.get(plain, "")
    if len(plain) == 2:
        return f"(?:{_unit(plain[0], check)}{_unit(plain[1])}|[{spellings}]{check})"
    return f"[{re.escape(plain + plain.upper())}{spellings}]{check}[\u0300-\u036f]?"
