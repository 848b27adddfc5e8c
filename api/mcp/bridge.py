"""Runs the SDK's asynchronous server from a synchronous view.

An event loop and a session manager cost more to make than most calls, so they are kept, and lent to one
request at a time. The request's own thread turns the loop, and stops it while a tool runs: Django then
finds its usual database connection and language, and no work passes between threads.
"""

import asyncio
import atexit
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.http import HttpRequest, HttpResponse
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import Message, Scope

from api.mcp.methods import Question
from api.mcp.server import build_server
from api.mcp.tools import instructions
from office.refusals import Refusal

Responder = Callable[[Question], dict[str, Any]]
PASSED_HEADERS = ("HTTP_MCP_", "HTTP_ACCEPT", "CONTENT_TYPE")


class Bridge:
    def __init__(self) -> None:
        self.server = build_server(self._ask_the_view)
        self.manager = StreamableHTTPSessionManager(self.server, stateless=True, json_response=True)
        self.question: tuple[Question, asyncio.Future[Any]] | None = None
        self.runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self.loop = self.runner.get_loop()
        started = self.loop.create_future()
        self.lifetime = self.loop.create_task(self._live(started))
        self.loop.run_until_complete(started)

    def exchange(self, request: HttpRequest, body: bytes, respond: Responder) -> HttpResponse:
        self.server.instructions = instructions()
        response = HttpResponse(content_type="application/json", headers={"Cache-Control": "no-store"})
        task = self.loop.create_task(self._serve(request, body, response))
        task.add_done_callback(self._stop)
        try:
            self.loop.run_forever()
            while self.question:
                (question, answer), self.question = self.question, None
                try:
                    answer.set_result(respond(question))
                except Refusal as refusal:
                    answer.set_exception(refusal)
                self.loop.run_forever()
        finally:
            task.remove_done_callback(self._stop)
        task.result()
        return response

    def _stop(self, task: asyncio.Task[None]) -> None:
        self.loop.stop()

    async def _live(self, started: asyncio.Future[None]) -> None:
        async with self.manager.run():
            started.set_result(None)
            await self.loop.create_future()

    async def _serve(self, request: HttpRequest, body: bytes, response: HttpResponse) -> None:
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def receive() -> Message:
            # The client never seems to leave, so a call always runs to its end.
            return unread.pop() if unread else await self.loop.create_future()

        async def send(message: Message) -> None:
            if message["type"] == "http.response.start":
                response.status_code = message["status"]
                for name, value in message["headers"]:
                    response[name.decode()] = value.decode()
            else:
                response.write(message.get("body", b""))

        await self.manager.handle_request(_scope(request), receive, send)

    def _ask_the_view(self, question: Question) -> asyncio.Future[Any]:
        answer = self.loop.create_future()
        self.question = (question, answer)
        self.loop.stop()
        return answer


# Filled by the first requests, hence after the server has forked.
_idle: list[Bridge] = []


@contextmanager
def borrowed_bridge() -> Iterator[Bridge]:
    try:
        bridge = _idle.pop()
    except IndexError:
        bridge = Bridge()
    try:
        yield bridge
    except BaseException:
        # It stopped in the middle of a call.
        bridge.runner.close()
        raise
    _idle.append(bridge)


@atexit.register
def _close_bridges() -> None:
    while _idle:
        _idle.pop().runner.close()


def _scope(request: HttpRequest) -> Scope:
    headers = [
        (key.removeprefix("HTTP_").replace("_", "-").lower().encode(), value.encode("latin-1", "replace"))
        for key, value in {"HTTP_ACCEPT": "*/*", **request.META}.items()
        if key.startswith(PASSED_HEADERS)
    ]
    return {"type": "http", "method": request.method, "path": "/mcp", "query_string": b"", "headers": headers}
