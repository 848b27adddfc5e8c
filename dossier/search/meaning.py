"""How close each file is to a question, by its closest passage."""

import statistics
import struct
from bisect import bisect_left
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import accumulate

from dossier.models import Embedding, SearchEntry
from dossier.search.endpoint import Endpoint, EndpointFailed, configured_endpoint
from dossier.search.passages import LENGTH
from dossier.search.ranking import Scores, best_first
from dossier.search.vectors import Question

SECONDS_TO_WAIT = 1.5
# Compared in full: the closest files by their signs, as far as this many numbers go (3,000 passages of the
# default model); the best files by words; and a sample of what is usual.
NUMBERS_COMPARED = 1_200_000
BEST_BY_WORDS = 30
SAMPLE = 40
# Where all files are as far, rounding must not pass for a difference.
LEAST_SPREAD = 0.005

# A socket's timeout starts again with each byte, and does not cover looking a name up.
_callers = ThreadPoolExecutor(max_workers=8, thread_name_prefix="question")


class State(StrEnum):
    OFF = "off"
    INDEXING = "indexing"
    ON = "on"


@dataclass(frozen=True)
class Meaning:
    state: State
    # By file, in standard deviations above the usual file: models differ too much in their cosines.
    closeness: dict[int, float] = field(default_factory=dict)
    # By file, where its closest passage starts.
    starts: dict[int, int] = field(default_factory=dict)
    embedded: frozenset[int] = frozenset()


def state_of_the_vectors() -> State:
    endpoint = configured_endpoint()
    return _state(Embedding.objects.current(endpoint.model).count()) if endpoint else State.OFF


def compare(text: str, *, by_words: Scores) -> Meaning:
    """Off where no endpoint is set, or where it does not answer in time."""
    endpoint = configured_endpoint()
    if not endpoint or not (question := _question(text, endpoint)):
        return Meaning(State.OFF)
    usable = Embedding.objects.current(endpoint.model).filter(dimensions=question.dimensions)
    signs = dict(usable.values_list("pk", "signs"))
    by_signs = sorted(signs, key=lambda file: (question.fewest_differences(signs[file]), file))
    numbers_before = accumulate((8 * len(signs[file]) for file in by_signs), initial=0)
    closest = by_signs[: bisect_left(list(numbers_before), NUMBERS_COMPARED)]
    # Evenly from the closest to the farthest, which gives a truer mean than chance would.
    step = max(1, len(by_signs) // SAMPLE)
    sample = by_signs if closest == by_signs else by_signs[step // 2 :: step]
    chosen = usable.filter(pk__in={*closest, *best_first(by_words)[:BEST_BY_WORDS], *sample})
    cosines, starts = {}, {}
    for file, passages, vectors in chosen.values_list("pk", "starts", "vectors"):
        pairs = zip(question.cosines(vectors), struct.iter_unpack("<I", passages), strict=True)
        cosines[file], (starts[file],) = max(pairs)
    return Meaning(_state(len(signs)), _standardised(cosines, sample), starts, frozenset(signs))


def _state(embedded: int) -> State:
    return State.ON if embedded >= SearchEntry.objects.count() else State.INDEXING


def _question(text: str, endpoint: Endpoint) -> Question | None:
    call = _callers.submit(endpoint.embed, [text[:LENGTH]], timeout=SECONDS_TO_WAIT)
    try:
        return Question(call.result(SECONDS_TO_WAIT)[0])
    except (EndpointFailed, TimeoutError):
        call.cancel()
        return None


def _standardised(cosines: dict[int, float], sample: list[int]) -> dict[int, float]:
    usual = [cosines[file] for file in sample if file in cosines]
    if not usual:
        return {}
    mean = statistics.fmean(usual)
    spread = max(statistics.pstdev(usual), LEAST_SPREAD)
    return {file: (cosine - mean) / spread for file, cosine in cosines.items()}
