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

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.shared.exceptions import MCPError
from mcp_types import INVALID_PARAMS, CallToolRequestParams, CallToolResult, ListToolsResult
from starlette.types import Message, Scope

from api.catalogue import OPERATIONS
from api.mcp.tools import instructions
from office.catalogue.operation import Operation

# Gives the result of calling an operation or, given None, the list of tools.
Responder = Callable[[Operation | None], dict[str, Any]]
PASSED_HEADERS = ("HTTP_MCP_", "HTTP_ACCEPT", "CONTENT_TYPE")


class Bridge:
    def __init__(self) -> None:
        self.server: Server[Any] = Server(
            "classeur",
            title="Classeur",
            version=str(settings.SPECTACULAR_SETTINGS["VERSION"]),
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            # No argument is mirrored in a header. Unless told, the SDK lists every tool on every call.
            get_tool_input_schema=lambda name: None,
        )
        # The only middleware is OpenTelemetry's.
        self.server.middleware.clear()
        self.manager = StreamableHTTPSessionManager(self.server, stateless=True, json_response=True)
        self.question: tuple[Operation | None, asyncio.Future[Any]] | None = None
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
                (operation, answer), self.question = self.question, None
                answer.set_result(respond(operation))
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

    async def _list_tools(self, context: Any, params: Any) -> ListToolsResult:
        return ListToolsResult.model_validate(await self._ask_the_view(None))

    async def _call_tool(self, context: Any, params: CallToolRequestParams) -> CallToolResult:
        if params.name not in OPERATIONS:
            raise MCPError(code=INVALID_PARAMS, message="Unknown tool. They are all in tools/list.")
        return CallToolResult.model_validate(await self._ask_the_view(OPERATIONS[params.name]))

    def _ask_the_view(self, operation: Operation | None) -> asyncio.Future[Any]:
        answer = self.loop.create_future()
        self.question = (operation, answer)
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
