"""MCP on standard input and output, for a host that starts Classeur itself.

There is no token, since whoever can run this can open the home. The agent's rights and status still hold,
and are read afresh for each request.
"""

import asyncio
import json
from typing import Any

from asgiref.sync import sync_to_async
from django.db import close_old_connections
from mcp.server.stdio import stdio_server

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

    async def run() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    asyncio.run(run())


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
