"""Scores every file that has any of the words: BM25, and a bonus for the title and the folders."""

import math
from dataclasses import dataclass

from dossier.search.entries import DENSITIES, IN_FOLDER, IN_TITLE
from dossier.search.index import files_holding
from dossier.search.terms import terms_of

# BM25's k1: how soon saying a word again stops counting.
SATURATION = 1.6
# From the lightest to the heaviest.
_DENSITY_SCORES = {
    letter: (SATURATION + 1) * density / (SATURATION + density) for letter, density in DENSITIES.items()
}
_BONUSES = {IN_TITLE: 1.0, IN_FOLDER: 0.2}
_MARKS = [*_DENSITY_SCORES, *_BONUSES]

Scores = dict[int, float]


@dataclass(frozen=True)
class Matches:
    scores: Scores
    # By word: how rare it is, and the files that have it.
    rarities: dict[str, float]
    holders: dict[str, Scores]
    file_count: int

    def coverage(self, file: int) -> float:
        """The share of the question that the file has, in which rare words weigh more."""
        held = sum(rarity for word, rarity in self.rarities.items() if file in self.holders[word])
        return held / sum(self.rarities.values())


def match_words(words: list[str], among: set[int] | None = None) -> Matches:
    """Files outside `among` weigh on nothing, not even on a word's rarity."""
    lists, file_count = files_holding(
        [[term + mark for term in terms_of(word)] for word in words for mark in _MARKS]
    )
    if among is not None:
        lists, file_count = [[file for file in files if file in among] for files in lists], len(among)
    in_turn = iter(lists)
    holders = {word: _holders({mark: next(in_turn) for mark in _MARKS}) for word in words}
    rarities = {word: _rarity(len(files), file_count) for word, files in holders.items()}
    scores: Scores = {}
    for word, rarity in rarities.items():
        scores |= {file: scores.get(file, 0) + rarity * score for file, score in holders[word].items()}
    return Matches(scores, rarities, holders, file_count)


def best_first(scores: Scores) -> list[int]:
    """Equals go by id, which is the same on both databases."""
    return sorted(sorted(scores), key=scores.__getitem__, reverse=True)


def _holders(files: dict[str, list[int]]) -> Scores:
    """A word has several stems, and the densest counts."""
    scores: Scores = {}
    for letter, score in _DENSITY_SCORES.items():
        scores |= dict.fromkeys(files[letter], score)
    for mark, bonus in _BONUSES.items():
        scores |= {file: scores.get(file, 0) + bonus for file in files[mark]}
    return scores


def _rarity(holders: int, file_count: int) -> float:
    return math.log(1 + (max(file_count - holders, 0) + 0.5) / (holders + 0.5))
