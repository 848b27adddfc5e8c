"""One order from the words, the meaning, and what ranks last."""

import math
from dataclasses import dataclass

from django.utils import timezone

from dossier.search.index import help_and_expired_files
from dossier.search.meaning import Meaning
from dossier.search.query import Query
from dossier.search.ranking import Matches, Scores, best_first

# Beside the meaning, once both are in standard deviations, where the best match has the whole question.
WEIGHT_OF_WORDS = 0.55
# Some file is always the closest, so only a few come on their meaning alone, and only above the usual.
MOST_BY_MEANING_ALONE = 10
LEAST_CLOSENESS = 0.5
# A help page or an expired file is clearly meant with this share of the question, and this lead on the rest.
CLEAR_COVERAGE = 0.7
CLEAR_LEAD = 1.3


@dataclass(frozen=True)
class Order:
    scores: Scores
    last: set[int]
    # What a point of the words' score is worth in `scores`.
    word_scale: float

    def files(self) -> list[int]:
        return sorted(best_first(self.scores), key=self.last.__contains__)


def order_of(query: Query, matches: Matches, meaning: Meaning) -> Order:
    aside = help_and_expired_files(timezone.localdate())
    last = aside - _clearly_meant(aside, matches)
    if not meaning.closeness:
        return Order(matches.scores, last, word_scale=1)
    word_scale = _word_scale(matches)
    closeness = _closeness(query, matches, meaning)
    scores = {file: close + word_scale * matches.scores.get(file, 0) for file, close in closeness.items()}
    return Order(scores, last, word_scale)


def _clearly_meant(aside: set[int], matches: Matches) -> set[int]:
    if not (found := aside & matches.scores.keys()):
        return found
    others = sorted(matches.scores.keys() - aside)
    if not others:
        return {file for file in found if matches.coverage(file) >= CLEAR_COVERAGE}
    rival = max(others, key=matches.scores.__getitem__)
    return {
        file
        for file in found
        if matches.coverage(file) >= CLEAR_COVERAGE
        and matches.coverage(file) > matches.coverage(rival)
        and matches.scores[file] >= CLEAR_LEAD * matches.scores[rival]
    }


def _word_scale(matches: Matches) -> float:
    """Where even the best match has little of the question, its words are likely there by chance."""
    if not matches.scores:
        return 0
    return WEIGHT_OF_WORDS * matches.coverage(best_first(matches.scores)[0]) / (_spread(matches) or 1)


def _spread(matches: Matches) -> float:
    """The standard deviation over all files, of which those without a word score 0."""
    count = max(matches.file_count, 1)
    mean = sum(matches.scores.values()) / count
    return math.sqrt(max(sum(score**2 for score in matches.scores.values()) / count - mean**2, 0))


def _closeness(query: Query, matches: Matches, meaning: Meaning) -> Scores:
    alone = {
        file: close
        for file, close in meaning.closeness.items()
        if close >= LEAST_CLOSENESS and file not in matches.scores
    }
    closeness = {file: alone[file] for file in best_first(alone)[:MOST_BY_MEANING_ALONE]}
    closest = max(meaning.closeness.values())
    for file in matches.scores:
        # A model blurs a name or a code, so files that have the keywords keep the order of the words.
        has_the_keywords = query.is_keywords and matches.coverage(file) == 1
        if has_the_keywords or file not in meaning.embedded:
            closeness[file] = closest * matches.coverage(file)
        else:
            closeness[file] = max(meaning.closeness.get(file, 0), 0)
    return closeness
