"""What search keeps of a file.

Each term ends in a letter that says how dense it is in the file, or that it stands in the title or in a
folder's name. The index's lists of files are then all that ranking needs, however many files match.
"""

import hashlib
import math
import re
from collections import Counter
from dataclasses import dataclass
from datetime import date

from dossier.expiry import last_valid_day
from dossier.front_matter import field_of
from dossier.search.terms import folded_word, pairs_in, terms_of, words_in
from dossier.titles import name_of, title_of

IN_TITLE, IN_FOLDER = "t", "p"
_LEVELS = "abcdefghijklmno"
_STEP, _LEVEL_OF_ONE = 1.5, 4
# By letter: how many times a file of the usual length would have to say the word, to dwell on it as much.
DENSITIES = {letter: _STEP ** (level - _LEVEL_OF_ONE) for level, letter in enumerate(_LEVELS)}
# In words. Fixed, where BM25 takes the average, so that an entry depends on its own file alone.
USUAL_LENGTH = 600
# BM25's b.
LENGTH_WEIGHT = 0.75
_HEADING = re.compile(r"^#{1,6} +(.{1,200})", re.MULTILINE)


@dataclass(frozen=True)
class Entry:
    title: str
    valid_until: date | None
    digest: str
    terms: str
    words: str


def entry_for(path: str, body: str) -> Entry:
    title = title_of(path, body)
    words = words_in(path) + words_in(body)
    counts = Counter(words + pairs_in(body))
    # Headings and the description say what the text is about, so their words count three times.
    counts.update(2 * _indexed_words(" ".join([field_of(body, "description"), *_HEADING.findall(body)])))
    terms = [
        *_with_densities(counts, len(words)),
        *_marked(f"{title} {name_of(path)}", IN_TITLE),
        *_marked(path.rpartition("/")[0], IN_FOLDER),
    ]
    return Entry(
        title=title,
        valid_until=last_valid_day(body),
        digest=hashlib.blake2b(body.encode(), digest_size=16).hexdigest(),
        terms=" ".join(terms),
        words=f" {' '.join(map(folded_word, words))} ",
    )


def _indexed_words(text: str) -> list[str]:
    return words_in(text) + pairs_in(text)


def _marked(text: str, mark: str) -> list[str]:
    return sorted({term + mark for word in _indexed_words(text) for term in terms_of(word)})


def _with_densities(words: Counter[str], length: int) -> list[str]:
    counts: dict[str, int] = {}
    for word, count in words.items():
        for term in terms_of(word):
            counts[term] = counts.get(term, 0) + count
    dilution = 1 - LENGTH_WEIGHT + LENGTH_WEIGHT * length / USUAL_LENGTH
    letters = {count: _letter(count / dilution) for count in set(counts.values())}
    return [term + letters[count] for term, count in counts.items()]


def _letter(density: float) -> str:
    level = round(math.log(density, _STEP)) + _LEVEL_OF_ONE
    return _LEVELS[min(max(level, 0), len(_LEVELS) - 1)]
