"""How close each file is to a question, by its closest passage."""

import statistics
import struct
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from enum import StrEnum

from dossier.models import Embedding, SearchEntry
from dossier.search.endpoint import Endpoint, EndpointFailed, configured_endpoint
from dossier.search.passages import LENGTH
from dossier.search.ranking import Scores, best_first
from dossier.search.vectors import SignMatcher, Vector, similarity, unpacked

SECONDS_TO_WAIT = 1.5
# Compared in full: the closest files by their signs, the best by words, and a sample of what is usual.
CANDIDATES = 60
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


def compare(question: str, *, by_words: Scores) -> Meaning:
    """Off where no endpoint is set, or where it does not answer in time."""
    endpoint = configured_endpoint()
    if not endpoint or not (vector := _vector_of(question, endpoint)):
        return Meaning(State.OFF)
    usable = Embedding.objects.current(endpoint.model).filter(dimensions=len(vector))
    matcher = SignMatcher(vector)
    differences = {
        file: matcher.fewest_differences(signs) for file, signs in usable.values_list("pk", "signs")
    }
    files = sorted(differences)
    by_signs = sorted(files, key=differences.__getitem__)
    # Evenly from the closest to the farthest, which gives a truer mean than chance would.
    step = max(1, len(files) // SAMPLE)
    sample = by_signs[step // 2 :: step]
    chosen = usable.filter(pk__in={*by_signs[:CANDIDATES], *best_first(by_words)[:BEST_BY_WORDS], *sample})
    cosines, starts = {}, {}
    for file, all_starts, vectors in chosen.values_list("pk", "starts", "vectors"):
        cosines[file], starts[file] = max(
            (similarity(vector, passage), start)
            for passage, (start,) in zip(
                unpacked(vectors, len(vector)), struct.iter_unpack("<I", all_starts), strict=True
            )
        )
    return Meaning(_state(len(files)), _standardised(cosines, sample), starts, frozenset(files))


def _state(embedded: int) -> State:
    return State.ON if embedded >= SearchEntry.objects.count() else State.INDEXING


def _vector_of(question: str, endpoint: Endpoint) -> Vector | None:
    call = _callers.submit(endpoint.embed, [question[:LENGTH]], timeout=SECONDS_TO_WAIT)
    try:
        return tuple(call.result(SECONDS_TO_WAIT)[0])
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
