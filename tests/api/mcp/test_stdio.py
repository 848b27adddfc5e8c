"""`classeur mcp`, started by the SDK's own client as a desktop host starts it."""

import asyncio
import json
import subprocess
import sys

import pytest
from django.core.management import CommandError
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.extensions.skills.client import SkillsClientExtension

from classeur.management.commands.mcp import Command
from office.agents import create_agent, set_status
from office.models import Agent
from tests.support.server import MANAGE, Installation


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("stdio"))
    try:
        installation.set_up()
        yield installation
    finally:
        installation.close()


def host(home, *arguments, **options):
    command = StdioServerParameters(
        command=sys.executable,
        args=["-m", "classeur", "mcp", *arguments],
        env=home.environment,
        cwd=MANAGE.parent,
    )
    return Client(stdio_client(command, errlog=sys.__stderr__), **options)


def change_agents(home, assignment):
    with home.connect() as database:
        database.execute(f"UPDATE {assignment}")


def test_a_host_writes_as_the_first_agent_and_loads_its_skills(home):
    async def job():
        async with host(home, extensions=[SkillsClientExtension()]) as client:
            assert client.protocol_version == "2026-07-28"
            await client.call_tool("write", {"path": "a.md", "body": "Thé", "base_version": 0, "note": "New"})
            history = await client.call_tool("history", {"path": "a.md"})
            assert history.structured_content["events"][0]["actor"]["name"] == "Claude"
            assert (await client.read_resource("classeur://dossier/a.md")).contents[0].text == "Thé"
            skills = client.extension(SkillsClientExtension)
            interview = (await skills.list_skills()).skills[-1]
            # The client checks the text against the listed digest and front matter.
            assert "# Interview the owner" in (await skills.read_file(interview, "SKILL.md")).text

    asyncio.run(job())


def test_the_owners_changes_to_the_agent_hold_from_the_next_call(home):
    async def job():
        async with host(home, "--agent", "claude", mode="legacy") as client:

            async def refusal(tool, **arguments):
                return (
                    (await client.call_tool(tool, arguments)).structured_content.get("error", {}).get("code")
                )

            assert "`briefing`" in client.instructions
            assert await refusal("find_people") is None
            assert await refusal("read", path="a" * 5 * 2**20) == "too_large"
            change_agents(home, """office_actor SET scopes = '["files"]' WHERE kind = 'agent'""")
            assert await refusal("find_people") == "forbidden"
            for status, code in [
                ("paused", "unauthenticated"),
                ("revoked", "unauthenticated"),
                ("active", None),
            ]:
                change_agents(home, f"office_agent SET status = '{status}'")
                assert await refusal("history") == code

    asyncio.run(job())


def test_piped_requests_are_all_answered_in_order_past_a_bad_line(home):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}}
    write = {"path": "piped.md", "body": "Thé", "base_version": 0, "note": "New"}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "write", "arguments": write}},
        {"id": 3, "method": "unknown"},
        {"id": 4, "method": "resources/read", "params": {"uri": "classeur://dossier/piped.md"}},
    ]
    lines = [json.dumps({"jsonrpc": "2.0", **message}) for message in messages]
    lines.insert(2, "not JSON")
    command = [sys.executable, MANAGE, "mcp"]
    output = subprocess.check_output(
        command, input="\n".join(lines).encode(), env=home.environment, timeout=120
    )
    answers = [json.loads(line) for line in output.splitlines()]
    assert [answer["id"] for answer in answers] == [1, 2, 3, 4]
    assert answers[-1]["result"]["contents"][0]["text"] == "Thé"


def test_a_home_with_no_agent_gets_one_once(owner):
    assert Command().first_agent() == Command().first_agent() == Agent.objects.get(name="My AI")


def test_a_revoked_or_unknown_agent_is_never_replaced_by_another(owner, agent):
    create_agent(actor=owner, name="Other")
    set_status(actor=owner, agent=agent, status=Agent.Status.REVOKED)
    with pytest.raises(CommandError, match="--agent"):
        Command().first_agent()
    with pytest.raises(CommandError, match=r"among: Other\."):
        Command().agent_named(agent.name)
