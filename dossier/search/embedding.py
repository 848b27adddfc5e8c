"""Gives new and changed files their vectors, in the background: a write never waits for the endpoint."""

import hashlib
import logging
import struct
from dataclasses import dataclass
from time import monotonic

from django.conf import settings
from django.core.files import locks

from dossier.models import Embedding, SearchEntry
from dossier.search.endpoint import Endpoint, EndpointFailed, configured_endpoint
from dossier.search.passages import passages_of
from dossier.search.vectors import dimensions_of, packed, signs_of, split
from office.models import Event
from office.transactions import writing

logger = logging.getLogger(__name__)

PASSAGES_A_REQUEST = 16
SECONDS_A_REQUEST = 60
# The list is then made again, so that a file that was just written does not wait behind a whole import.
FILES_A_ROUND = 50
DIGEST_SIZE = 8
# A site's libraries are long and say nothing of the company: only their names are embedded.
CODE = (".css", ".js", ".mjs", ".svg")
FIRST_PAUSE, LONGEST_PAUSE = 2, 300


@dataclass(frozen=True)
class _Retry:
    pause: float
    due: float


# By the digest of a text that failed. It may be the text's fault, so the other files go first.
_retries: dict[str, _Retry] = {}
# The state in which no file was last found waiting, if any.
_finished: list[tuple[object, ...]] = []


def embed_files() -> None:
    """Until none waits, or the endpoint fails. One worker does it at a time."""
    if not (endpoint := configured_endpoint()):
        return
    if (state := _state(endpoint)) in _finished:
        return
    with (settings.CLASSEUR_HOME / "embedding.lock").open("a") as lock:
        if not locks.lock(lock, locks.LOCK_EX | locks.LOCK_NB):
            return
        while waiting := _waiting(endpoint):
            for file, digest in waiting:
                try:
                    _embed(file, endpoint)
                except EndpointFailed as error:
                    _put_off(digest, error)
                    return
        _finished[:] = [] if _retries else [state]


def _state(endpoint: Endpoint) -> tuple[object, ...]:
    """Spares an idle round a look at each file. A purge can rewrite one with no event, hence the time."""
    last_event = Event.objects.values_list("id", "at").last()
    return endpoint.model, endpoint.dimensions, last_event, monotonic() // LONGEST_PAUSE


def _waiting(endpoint: Endpoint) -> list[tuple[int, str]]:
    """The most recently changed first."""
    done = Embedding.objects.current(endpoint.model)
    if endpoint.dimensions:
        done = done.filter(dimensions=endpoint.dimensions)
    entries = SearchEntry.objects.exclude(pk__in=done.values("pk")).order_by("-file__updated_at")
    waiting = list(entries.values_list("pk", "digest"))
    for digest in _retries.keys() - {digest for _file, digest in waiting}:
        del _retries[digest]
    untried = [(file, digest) for file, digest in waiting if digest not in _retries]
    now = monotonic()
    due = [(file, digest) for file, digest in waiting if digest in _retries and _retries[digest].due <= now]
    return (untried + due)[:FILES_A_ROUND]


def _put_off(digest: str, error: EndpointFailed) -> None:
    if not _retries:
        logger.warning("Files are waiting for the embeddings endpoint: %s.", error)
    pause = min(2 * _retries[digest].pause, LONGEST_PAUSE) if digest in _retries else FIRST_PAUSE
    _retries[digest] = _Retry(pause, monotonic() + pause)


def _embed(file: int, endpoint: Endpoint) -> None:
    entries = SearchEntry.objects.filter(pk=file)
    if not (entry := entries.values_list("digest", "title", "file__key", "file__body").first()):
        return
    digest, title, path, body = entry
    passages = passages_of(title, "" if path.endswith(CODE) else body)
    digests = [hashlib.blake2b(each.text.encode(), digest_size=DIGEST_SIZE).digest() for each in passages]
    known = _earlier_vectors(file, endpoint)
    texts = dict(zip(digests, (passage.text for passage in passages), strict=True))
    missing = [(key, text) for key, text in texts.items() if key not in known]
    for start in range(0, len(missing), PASSAGES_A_REQUEST):
        batch = dict(missing[start : start + PASSAGES_A_REQUEST])
        answers = endpoint.embed(list(batch.values()), timeout=SECONDS_A_REQUEST)
        known.update(zip(batch, map(packed, answers), strict=True))
    vectors = [known[key] for key in digests]
    if len(set(map(len, vectors))) > 1:
        raise EndpointFailed("its vectors have changed in size")
    embedding = Embedding(
        entry_id=file,
        digest=digest,
        model=endpoint.model,
        dimensions=dimensions_of(vectors[0]),
        signs=b"".join(map(signs_of, vectors)),
        starts=struct.pack(f"<{len(passages)}I", *(passage.start for passage in passages)),
        passage_digests=b"".join(digests),
        vectors=b"".join(vectors),
    )
    with writing():
        # The file may have been changed or purged while the endpoint worked.
        if entries.filter(digest=digest).exists():
            embedding.save()


def _earlier_vectors(file: int, endpoint: Endpoint) -> dict[bytes, bytes]:
    """By the digest of their passage."""
    earlier = Embedding.objects.filter(pk=file, model=endpoint.model).first()
    if earlier is None or endpoint.dimensions not in (None, earlier.dimensions):
        return {}
    digests = [digest for (digest,) in struct.iter_unpack(f"{DIGEST_SIZE}s", earlier.passage_digests)]
    return dict(zip(digests, split(earlier.vectors, earlier.dimensions), strict=True))
