"""MCP on standard input and output, for a host that starts Classeur itself.

There is no token, since whoever can run this can open the home. The agent's rights and status still hold,
and are read afresh for each request.
"""

import json
from typing import Any

import anyio
from asgiref.sync import sync_to_async
from django.db import close_old_connections
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage
from mcp_types import JSONRPCRequest

from api.http import unavailable
from api.mcp.messages import Message
from api.mcp.methods import Question, answer
from api.mcp.server import build_server
from api.mcp.tools import instructions, tool_error
from api.policies import count_call, require_active
from office.company import company_locale, current_company
from office.models import Agent
from office.refusals import Refusal
from office.transactions import is_outage


def serve(agent: Agent) -> None:
    """Until the host closes standard input."""

    @sync_to_async
    def ask(question: Question) -> dict[str, Any]:
        try:
            return _answer_as(agent.pk, question)
        except Refusal as refusal:
            if question.method == "tools/call":
                return tool_error(refusal)
            raise

    server = build_server(ask)
    server.instructions = instructions()
    anyio.run(_serve_in_turn, server)


async def _serve_in_turn(server: Server[Any]) -> None:
    """Answers each request before reading on.

    When its input ends, the SDK reports the requests under way as failed, though their writes go through.
    """
    to_server, requests = anyio.create_memory_object_stream[SessionMessage | Exception]()
    answers, from_server = anyio.create_memory_object_stream[SessionMessage]()
    async with (
        stdio_server() as (incoming, outgoing),
        outgoing,
        from_server,
        anyio.create_task_group() as tasks,
    ):
        tasks.start_soon(server.run, requests, answers, server.create_initialization_options())
        async with to_server:
            async for received in incoming:
                await to_server.send(received)
                if isinstance(received, SessionMessage) and isinstance(received.message, JSONRPCRequest):
                    await outgoing.send(await from_server.receive())


def _answer_as(agent_id: int, question: Question) -> dict[str, Any]:
    arguments = getattr(question.params, "arguments", None)
    size = len(json.dumps(arguments, ensure_ascii=False).encode(errors="replace"))
    close_old_connections()
    try:
        with company_locale(current_company()):
            agent = Agent.objects.get(pk=agent_id)
            require_active(agent)
            count_call(agent)
            return answer(agent, question, Message(b"", size, arguments))
    except Exception as error:
        if is_outage(error):
            raise unavailable() from error
        raise
