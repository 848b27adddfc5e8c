"""The client of an OpenAI-compatible embeddings endpoint."""

import json
import math
from dataclasses import dataclass, field
from functools import cache, cached_property
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import OpenerDirector, ProxyHandler, Request, build_opener

from django.conf import settings

LARGEST_ANSWER = 8 * 1024 * 1024


class EndpointFailed(Exception):
    """Says what happened in our own words: an endpoint's message may quote the text or the key."""


@dataclass
class Endpoint:
    url: str
    model: str
    key: str = field(repr=False)
    # Of its last answer. Another model may come to be served under the same name.
    dimensions: int | None = None

    def embed(self, texts: list[str], *, timeout: float) -> list[list[float]]:
        """A vector of length 1 for each text."""
        body = json.dumps({"model": self.model, "input": texts}).encode()
        request = Request(f"{self.url}/embeddings", body, {"Content-Type": "application/json"})
        # Some hosts turn urllib's own name away.
        request.add_header("User-Agent", "Classeur")
        if self.key:
            request.add_unredirected_header("Authorization", f"Bearer {self.key}")
        try:
            with self._opener.open(request, timeout=timeout) as response:
                answer = response.read(LARGEST_ANSWER)
        except HTTPError as error:
            error.close()
            raise EndpointFailed(f"it answered with the status {error.code}") from None
        except (OSError, HTTPException, ValueError) as error:
            raise EndpointFailed(f"it did not answer ({type(error).__name__})") from None
        vectors = _vectors_in(answer, len(texts))
        self.dimensions = len(vectors[0])
        return vectors

    @cached_property
    def _opener(self) -> OpenerDirector:
        # Text that is meant to stay on this machine must not leave by the environment's proxy.
        is_local = urlsplit(self.url).hostname in ("127.0.0.1", "localhost", "::1")
        return build_opener(ProxyHandler({} if is_local else None))


def configured_endpoint() -> Endpoint | None:
    url = settings.CLASSEUR_EMBEDDINGS_URL
    return _shared(url, settings.CLASSEUR_EMBEDDINGS_MODEL, settings.CLASSEUR_EMBEDDINGS_KEY) if url else None


_shared = cache(Endpoint)


def _vectors_in(answer: bytes, count: int) -> list[list[float]]:
    try:
        items = sorted(json.loads(answer)["data"], key=lambda item: item.get("index", 0))
        vectors = [_of_length_one(item["embedding"]) for item in items]
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
        vectors = []
    if len(vectors) != count or len(set(map(len, vectors))) != 1:
        raise EndpointFailed("its answer was not one vector for each text")
    return vectors


def _of_length_one(vector: Any) -> list[float]:
    length = math.hypot(*vector)
    if not vector or not math.isfinite(length):
        raise ValueError
    return [value / (length or 1) for value in vector]
