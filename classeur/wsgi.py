"""Django, given request bodies that it can trust."""

import io
import os
import threading
from collections.abc import Iterable, Iterator
from wsgiref.types import StartResponse, WSGIEnvironment

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.http import HttpResponseBase

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "classeur.settings")
django_application = get_wsgi_application()

from api.http import is_chunked  # noqa: E402
from classeur.middleware import LARGEST_FORM, MACHINE_PATHS  # noqa: E402

BLOCK = 64 * 1024
MOST_DISCARDED = 256 * 1024 * 1024
# Fewer than a worker has threads, so that senders who stall can't take them all.
_discarding = threading.Semaphore(2)


class Body(io.IOBase):
    """Fails where the connection broke, since Django would take half a form for the whole."""

    def __init__(self, environ: WSGIEnvironment) -> None:
        self.stream = environ["wsgi.input"]
        self.ahead = io.BytesIO()
        # None until the last chunk has come.
        self.left = None if is_chunked(environ) else int(environ.get("CONTENT_LENGTH") or 0)

    def read(self, size: int) -> bytes:  # type: ignore[override]
        block = self.ahead.read(size)
        return block + self._receive(size - len(block))

    def measure(self) -> int:
        """The length of a chunked form. One too long to hold in memory is said to be the longest upload."""
        try:
            start = self._receive(settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1)
        except OSError:
            # Django meets the same failure when it reads, and has an answer for it.
            return settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        self.ahead = io.BytesIO(start)
        return len(start) if self.left == 0 else LARGEST_FORM

    def discard(self) -> None:
        for _block in range(MOST_DISCARDED // BLOCK):
            if not self.stream.read(BLOCK):
                break

    def _receive(self, size: int) -> bytes:
        block: bytes = self.stream.read(size)
        if self.left is None:
            self.left = 0 if len(block) < size else None
        elif len(block) < min(size, self.left):
            raise ConnectionError("The request was cut short.")
        else:
            self.left -= len(block)
        return block


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    """For any WSGI server. `serve` goes through classeur/gateway.py, which also ends stalled bodies."""
    response = answer(environ, start_response)
    body = environ["wsgi.input"]
    return response if body.left == 0 else _then_discarding(response, body)


def answer(environ: WSGIEnvironment, start_response: StartResponse) -> HttpResponseBase:
    body = environ["wsgi.input"] = Body(environ)
    # Django reads a body that has no length as empty. The API reads chunks itself, once it knows the caller.
    if body.left is None and not environ["PATH_INFO"].startswith(MACHINE_PATHS):
        environ["CONTENT_LENGTH"] = str(body.measure())
    return django_application(environ, start_response)


def _then_discarding(response: HttpResponseBase, body: Body) -> Iterator[bytes]:
    """Most clients send everything before they listen, and would see a reset instead of the refusal."""
    try:
        yield from response
    finally:
        response.close()
        if _discarding.acquire(blocking=False):
            try:
                body.discard()
            finally:
                _discarding.release()
