"""Stands between granian and Django: an event loop receives bodies, and a few threads do the work.

Under granian's own WSGI, a sender who stalls keeps a thread for ever. Django's ASGI handler takes in a
body of any size before it knows the sender, and doubles the time of a read.
"""

import asyncio
import io
import logging
import sys
import threading
from collections import deque
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import Any
from wsgiref.types import WSGIEnvironment

from django.conf import settings
from django.http import FileResponse, HttpResponse, HttpResponseBase
from granian.rsgi import HTTPProtocol, ProtocolClosed, ProtocolError, Scope  # type: ignore[attr-defined]

from api.http import is_chunked
from classeur.middleware import LARGEST_FORM
from classeur.wsgi import MOST_DISCARDED, answer
from office.threads import RequestPool, wait_aside

logger = logging.getLogger(__name__)

# A longer body waits on the disk, and is only received once Django asks for it.
MOST_IN_MEMORY = 128 * 1024
# For a short body, which nearly always comes with its headers. After that Django sees it, and may refuse.
SECONDS_AHEAD = 0.05
DOWNLOAD_BLOCK = 256 * 1024
SECONDS_BETWEEN_SWEEPS = 0.2


class Abandoned(BaseException):
    """The body stalled or was cut short. As no `Exception`, it passes through Django and logs no 500."""

    def __init__(self, status: int) -> None:
        self.status = status


class Upload:
    """A request's `wsgi.input`. It arrives whole before any is read, so a slow one takes little memory."""

    def __init__(self, protocol: HTTPProtocol, environ: WSGIEnvironment) -> None:
        self.loop = asyncio.get_running_loop()
        self.length = None if is_chunked(environ) else int(environ.get("CONTENT_LENGTH") or 0)
        self.is_multipart = environ.get("CONTENT_TYPE", "").lower().startswith("multipart/")
        self.chunks: AsyncIterator[bytes] | None = aiter(protocol)
        self.received = 0
        self.file = SpooledTemporaryFile(MOST_IN_MEMORY)  # noqa: SIM115
        self.failure: BaseException | None = None
        # How many bytes Django may read, or 0 once it has answered without them.
        self.wanted: asyncio.Future[int] = self.loop.create_future()
        self.arrived = threading.Event()

    def read(self, size: int) -> bytes:
        """On the request's thread."""
        if not size:
            return b""
        if not self.arrived.is_set():
            # Chunks have no declared length to refuse. Only a form with files is read in several goes.
            most = self.length or (LARGEST_FORM if self.is_multipart else size)
            self.loop.call_soon_threadsafe(self.want, most)
            wait_aside(self.arrived.wait, threading.TIMEOUT_MAX)
        if self.failure:
            raise self.failure
        block = self.file.read(size)
        if len(block) < size and self.chunks:
            raise Abandoned(413)
        return block

    def want(self, size: int) -> None:
        if not self.wanted.done():
            self.wanted.set_result(size)

    async def receive(self, most: int) -> None:
        try:
            while self.chunks and self.received < most:
                self.file.write(await self._next(self.chunks))
            self.file.seek(0)
        except (Abandoned, OSError) as failure:
            self.failure = failure
        finally:
            self.arrived.set()

    async def discard(self) -> None:
        """Most clients send everything before they listen, and would see a reset instead of the refusal."""
        # The traceback would keep the connection open until the next collection.
        self.failure = None
        with suppress(OSError):
            self.file.close()
        with suppress(Abandoned):
            while self.chunks and self.received < MOST_DISCARDED:
                await self._next(self.chunks)
        self.chunks = None

    async def _next(self, chunks: AsyncIterator[bytes]) -> bytes:
        try:
            async with asyncio.timeout(settings.CLASSEUR_STALL_SECONDS):
                chunk = await anext(chunks)
        except TimeoutError:
            self.chunks = None
            raise Abandoned(408) from None
        except (StopAsyncIteration, ProtocolClosed, ProtocolError) as end:
            self.chunks = None
            if self.length or not isinstance(end, StopAsyncIteration):
                raise Abandoned(400) from None
            return b""
        self.received += len(chunk)
        if self.received == self.length:
            self.chunks = None
        return chunk


class Exchange:
    def __init__(self, scope: Scope, protocol: HTTPProtocol, gateway: "Gateway") -> None:
        self.protocol = protocol
        self.pool, self.done = gateway.pool, gateway.done
        self.environ = _environ(scope)
        self.loop = asyncio.get_running_loop()
        self.upload: Upload | None = None
        if is_chunked(self.environ) or int(self.environ.get("CONTENT_LENGTH") or 0):
            self.upload = Upload(protocol, self.environ)
        self.environ["wsgi.input"] = self.upload or io.BytesIO()
        self.has_started = False
        self.headers: list[tuple[str, str]] = []
        # Gives a download that is still to be sent.
        self.answered: asyncio.Future[HttpResponseBase | None] = self.loop.create_future()

    async def run(self) -> None:
        upload = self.upload
        if upload and upload.length and upload.length <= MOST_IN_MEMORY:
            late = self.loop.call_later(SECONDS_AHEAD, self._start)
            await upload.receive(upload.length)
            late.cancel()
        self._start()
        if upload and upload.chunks and (most := await upload.wanted):
            await upload.receive(most)
        if download := await self.answered:
            await self._stream(download)
        if upload:
            await upload.discard()

    def _start(self) -> None:
        if not self.has_started:
            self.has_started = True
            self.pool.submit(self._answer)

    def _answer(self) -> None:
        """On the request's thread."""
        download = None
        try:
            response = answer(self.environ, self._start_response)
            if isinstance(response, HttpResponse):
                self.protocol.response_bytes(response.status_code, self.headers, response.content)
                response.close()
            else:
                download = response
        except Abandoned as abandoned:
            self.protocol.response_empty(abandoned.status, [("Connection", "close")])
        except BaseException:
            logger.exception("A request failed outside Django.")
        finally:
            self.environ.clear()
            if download or (self.upload and (self.upload.chunks or self.upload.failure)):
                # The loop is closed once the server has stopped.
                with suppress(RuntimeError):
                    self.loop.call_soon_threadsafe(self.finish, download)
            else:
                self.done.append(self)

    def _start_response(self, status: str, headers: list[tuple[str, str]], exc_info: Any = None) -> Any:
        # Django puts a space before each cookie.
        self.headers = [(name, value.strip()) for name, value in headers]

    def finish(self, download: HttpResponseBase | None = None) -> None:
        if self.upload:
            self.upload.want(0)
        self.answered.set_result(download)

    async def _stream(self, response: Any) -> None:
        if isinstance(response, FileResponse):
            response.block_size = DOWNLOAD_BLOCK
        try:
            with suppress(ProtocolClosed, ProtocolError):
                transport = self.protocol.response_stream(response.status_code, self.headers)
                for block in response:
                    await transport.send_bytes(block)
        finally:
            self.pool.submit(partial(_close, response))


def _close(response: HttpResponseBase) -> None:
    try:
        response.close()
    except Exception:
        logger.exception("A download could not be closed.")


def _environ(scope: Scope) -> WSGIEnvironment:
    host, _colon, port = scope.server.rpartition(":")
    environ: WSGIEnvironment = {
        "REQUEST_METHOD": scope.method,
        "SCRIPT_NAME": "",
        "PATH_INFO": scope.path.encode().decode("latin-1"),
        "QUERY_STRING": scope.query_string.encode().decode("latin-1"),
        "SERVER_NAME": host,
        "SERVER_PORT": port,
        "SERVER_PROTOCOL": f"HTTP/{scope.http_version}",
        "REMOTE_ADDR": scope.client.rpartition(":")[0].strip("[]"),
        "wsgi.url_scheme": scope.scheme,
        "wsgi.errors": sys.stderr,
    }
    for name, value in scope.headers.items():
        # X_Forwarded_For would pass for the header that the proxy sets.
        if "_" not in name:
            key = name.upper().replace("-", "_")
            key = key if key in ("CONTENT_LENGTH", "CONTENT_TYPE") else f"HTTP_{key}"
            if key in environ and key != "CONTENT_LENGTH":
                value = f"{environ[key]}{';' if name == 'cookie' else ','}{value}"
            environ[key] = value
    return environ


class Gateway:
    """The application, as granian's RSGI calls it."""

    def __init__(self, *, threads: int) -> None:
        self.pool = RequestPool(threads)
        # Answered, with nothing left to send or receive. Waking the loop for each would slow every read.
        self.done: deque[Exchange] = deque()

    def __rsgi_init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._sweep(loop)

    async def __rsgi__(self, scope: Scope, protocol: HTTPProtocol) -> None:
        await Exchange(scope, protocol, self).run()

    def _sweep(self, loop: asyncio.AbstractEventLoop) -> None:
        loop.call_later(SECONDS_BETWEEN_SWEEPS, self._sweep, loop)
        while self.done:
            self.done.popleft().finish()
