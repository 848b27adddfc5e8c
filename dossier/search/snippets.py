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
for _letter in filter(str.islower, map(chr, [*range(0xDF, 0x180), *range(0xFB00, 0xFB05)])):
    _SPELLINGS[fold(_letter)] += _letter


class Highlighter:
    def __init__(self, query: Query) -> None:
        self.words = [set(terms_of(word)) for word in query.words]
        # A cheap net for candidates; their stems then decide.
        beginnings = "|".join(_any_spelling(folded_word(word)[:4]) for word in query.words)
        self.candidate = re.compile(rf"(?<![^\W_])(?:{beginnings})[\w\u0300-\u036f]*", re.IGNORECASE)
        phrases = [
            r"[\W_]{1,20}".join(_any_spelling(folded_word(word)) for word in words) for words in query.phrases
        ]
        self.phrase = re.compile(rf"(?<![^\W_]){phrases[0]}", re.IGNORECASE) if phrases else None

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
    """A pattern for these letters with any accents, or joined in a ligature."""

    def letter(plain: str) -> str:
        return f"[{re.escape(plain)}{_SPELLINGS.get(plain, '')}][\u0300-\u036f]?"

    return "".join(
        f"(?:{letter(unit[0])}{letter(unit[1])}|[{_SPELLINGS[unit]}])" if len(unit) == 2 else letter(unit)
        for unit in re.findall("oe|ae|ss|fi|fl|.", folded)
    )
