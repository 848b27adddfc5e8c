"""What to paste into each AI client."""

import ipaddress
import json
import os
import shlex
import sys
from dataclasses import dataclass
from urllib.parse import urlsplit

from django import template
from django.conf import settings
from django.utils.translation import gettext as _

from office.addresses import absolute_url
from office.agents import agent_for_token
from office.models import Agent

register = template.Library()
PRIVATE_ENDINGS = (".localhost", ".local", ".internal", ".lan", ".home.arpa")


@dataclass(frozen=True)
class Recipe:
    client: str
    steps: str
    text: str
    needs_public_address: bool = False


@register.simple_tag
def recipes(token: str | None) -> list[Recipe]:
    """Without a token, each client signs in through OAuth."""
    desktop = [] if has_public_address() else [_claude_desktop(token), _claude_desktop_relayed(token)]
    tools = (_claude_code, _codex, _cursor, _gemini_cli, _vs_code)
    return [*_assistants(), *desktop, *(recipe(token) for recipe in tools), _n8n(), _curl(token)]


@register.simple_tag
def has_public_address() -> bool:
    address = urlsplit(settings.CLASSEUR_URL)
    host = address.hostname or ""
    try:
        is_public = ipaddress.ip_address(host).is_global
    except ValueError:
        is_public = "." in host and not host.endswith(PRIVATE_ENDINGS)
    return is_public and address.scheme == "https"


def _assistants() -> list[Recipe]:
    """They call from their makers' servers, and take no header."""
    claude = _(
        "In Claude, open Customize, then Connectors, and choose “+”, then “Add custom connector”. "
        "Paste this address, choose “Connect”, and say yes on the page that opens."
    )
    chatgpt = _(
        "At chatgpt.com/plugins, choose “+”, then “Add custom MCP server”. Paste this address, choose OAuth, "
        "create and install the plugin, and say yes on the page that opens."
    )
    le_chat = _(
        "In Le Chat, open Connectors, choose “Add Connector”, then “Custom MCP Connector”. "
        "Name it classeur, paste this address, connect, and say yes on the page that opens."
    )
    return [
        Recipe(_("Claude Desktop and claude.ai"), claude, absolute_url("/mcp"), needs_public_address=True),
        Recipe("ChatGPT", chatgpt, absolute_url("/mcp"), needs_public_address=True),
        Recipe("Le Chat", le_chat, absolute_url("/mcp"), needs_public_address=True),
    ]


def _claude_desktop(token: str | None) -> Recipe:
    """It starts `classeur mcp` from any folder, with none of the shell's environment."""
    usable = Agent.objects.exclude(status=Agent.Status.REVOKED)
    agent = agent_for_token(token) if token else usable.order_by("pk").first()
    server = {
        "command": sys.executable,
        "args": ["-m", "classeur", "mcp", *([f"--agent={agent.name}"] if agent else [])],
        "env": {"CLASSEUR_HOME": str(settings.CLASSEUR_HOME), "CLASSEUR_URL": settings.CLASSEUR_URL},
    }
    steps = _(
        "In Claude Desktop, open Settings, then Developer, and choose “Edit Config”. Put this in the file, "
        "then restart Claude. It needs no server; start one to open this admin and answer its proposals."
    )
    if os.environ.get("DATABASE_URL"):
        # It may hold a password, which no page shows.
        steps += " " + _("Add your DATABASE_URL under “env”.")
    text = json.dumps({"mcpServers": {"classeur": server}}, indent=2, ensure_ascii=False)
    return Recipe(_("Claude Desktop, on the same computer as Classeur"), steps, text)


def _claude_desktop_relayed(token: str | None) -> Recipe:
    """Its configuration file takes only commands, so one relays to us."""
    arguments = ["-y", "mcp-remote", absolute_url("/mcp"), "--allow-http"]
    server: dict[str, object] = {"command": "npx", "args": arguments}
    if token:
        # Through the environment: on Windows, an argument is cut at its first space.
        arguments += ["--header", "Authorization:${AUTHORIZATION}"]
        server["env"] = {"AUTHORIZATION": f"Bearer {token}"}
    steps = _(
        "This needs Node.js, and runs mcp-remote, a third party’s relay. In Claude Desktop, open Settings, "
        "then Developer, and choose “Edit Config”. Put this in the file, then restart Claude."
    )
    text = json.dumps({"mcpServers": {"classeur": server}}, indent=2)
    return Recipe(_("Claude Desktop, with Classeur in Docker or on another computer"), steps, text)


def _claude_code(token: str | None) -> Recipe:
    command = f"claude mcp add --transport http --scope user classeur {shlex.quote(absolute_url('/mcp'))}"
    if token:
        return Recipe("Claude Code", _("Run this in a terminal."), f"{command} --header {_header(token)}")
    return Recipe(
        "Claude Code", _("Run this in a terminal, then type /mcp in Claude Code to sign in."), command
    )


def _cursor(token: str | None) -> Recipe:
    steps = _("Put this in the file ~/.cursor/mcp.json.")
    if not token:
        steps += " " + _("Then sign in from Cursor’s MCP settings.")
    servers = {"mcpServers": {"classeur": _remote_server(token)}}
    return Recipe("Cursor", steps, json.dumps(servers, indent=2))


def _codex(token: str | None) -> Recipe:
    url = absolute_url("/mcp")
    if token:
        table = (
            f'[mcp_servers.classeur]\nurl = "{url}"\nhttp_headers = {{ Authorization = "Bearer {token}" }}'
        )
        return Recipe("Codex", _("Add this to the file ~/.codex/config.toml."), table)
    steps = _("Run this in a terminal. If no sign-in page opens, run “codex mcp login classeur”.")
    return Recipe("Codex", steps, f"codex mcp add classeur --url {shlex.quote(url)}")


def _gemini_cli(token: str | None) -> Recipe:
    command = f"gemini mcp add --transport http --scope user classeur {shlex.quote(absolute_url('/mcp'))}"
    if token:
        return Recipe("Gemini CLI", _("Run this in a terminal."), f"{command} --header {_header(token)}")
    steps = _("Run this in a terminal, then type “/mcp auth classeur” in Gemini CLI to sign in.")
    return Recipe("Gemini CLI", steps, command)


def _vs_code(token: str | None) -> Recipe:
    steps = _("Run the command “MCP: Open User Configuration”, put this in the file, and start the server.")
    servers = {"servers": {"classeur": {"type": "http", **_remote_server(token)}}}
    return Recipe("VS Code", steps, json.dumps(servers, indent=2))


def _n8n() -> Recipe:
    steps = _(
        "Add an “MCP Client Tool” node to your AI Agent, with this address as its endpoint and the transport "
        "“HTTP Streamable”. Choose “Bearer Auth”, and give it an agent’s token. n8n must be able to reach "
        "this address from where it runs."
    )
    return Recipe("n8n", steps, absolute_url("/mcp"))


def _curl(token: str | None) -> Recipe:
    steps = (
        _("Run this in a terminal.") if token else _("Put an agent’s token in place of TOKEN, and run this.")
    )
    url = shlex.quote(absolute_url("/api/v1/briefing"))
    return Recipe("curl", steps, f"curl --header {_header(token or 'TOKEN')} {url}")


def _remote_server(token: str | None) -> dict[str, object]:
    headers = {"headers": {"Authorization": f"Bearer {token}"}} if token else {}
    return {"url": absolute_url("/mcp"), **headers}


def _header(token: str) -> str:
    return f'"Authorization: Bearer {token}"'
