"""Where in a file the searched words are, without stemming the whole file again."""

import re
from collections import defaultdict
from itertools import islice

from dossier.search.query import Query
from dossier.search.terms import folded_word, terms_of, words_in
from office.text import fold

LENGTH = 200
LEAD = 50
MOST_HITS = 12

_SPELLINGS: defaultdict[str, str] = defaultdict(str)
for _letter in filter(str.isalpha, map(chr, [*range(0xC0, 0x180), *range(0xFB00, 0xFB05)])):
    _SPELLINGS[fold(_letter)] += _letter
# Comes after a word's first letter: `re` skips quickly to a set of letters that begins a pattern, and
# tries every position for one that begins with a look-behind, or ignores case.
_WAS_FIRST = r"(?<![^\W_].)"


class Highlighter:
    def __init__(self, query: Query) -> None:
        self.words = [set(terms_of(word)) for word in query.words]
        # A cheap net for candidates; their stems then decide.
        beginnings = "|".join(_any_spelling(folded_word(word)[:4]) for word in query.words)
        self.candidate = re.compile(rf"(?:{beginnings})[\w\u0300-\u036f]*")
        phrases = [
            r"[\W_]{1,20}".join(_any_spelling(folded_word(word)) for word in words) for words in query.phrases
        ]
        self.phrase = re.compile(phrases[0]) if phrases else None

    def snippet(self, body: str) -> tuple[str, int]:
        """A passage on one line, and the offset at which it starts."""
        phrase = self.phrase.search(body) if self.phrase else None
        hit = phrase.start() if phrase else self._densest(body)
        lead = max(0, hit - LEAD)
        start = body.rfind("\n", lead, hit) + 1 or (body.find(" ", lead, hit) + 1 or hit if lead else 0)
        return " ".join(body[start : start + LENGTH].split()), start

    def _densest(self, body: str) -> int:
        """Of the first few hits, the one with the most different words close after it."""
        hits: list[tuple[int, int]] = []
        best, most = 0, 0
        for candidate in islice(self.candidate.finditer(body), 20 * MOST_HITS):
            terms = {term for word in words_in(candidate[0]) for term in terms_of(word)}
            found = [(candidate.start(), number) for number, word in enumerate(self.words) if word & terms]
            if not found:
                continue
            hits += found
            near = [hit for hit in hits if hit[0] > candidate.end() - (LENGTH - LEAD)] or found
            if (count := len({number for _start, number in near})) > most:
                best, most = near[0][0], count
            if most == len(self.words) or len(hits) >= MOST_HITS:
                break
        return best


def _any_spelling(folded: str) -> str:
    """A pattern for a word that begins with these letters: in any case, accented, or joined in a ligature."""
    units = re.findall("oe|ae|ss|fi|fl|.", folded)
    return "".join(_unit(unit, "" if position else _WAS_FIRST) for position, unit in enumerate(units))


def _unit(plain: str, check: str = "") -> str:
    spellings = _SPELLINGS.get(plain, "")
    if len(plain) == 2:
        return f"(?:{_unit(plain[0], check)}{_unit(plain[1])}|[{spellings}]{check})"
    return f"[{re.escape(plain + plain.upper())}{spellings}]{check}[\u0300-\u036f]?"
