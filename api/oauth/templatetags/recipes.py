"""What to paste into each AI client."""

import ipaddress
import json
import shlex
from dataclasses import dataclass
from urllib.parse import urlsplit

from django import template
from django.conf import settings
from django.utils.translation import gettext as _

from office.addresses import absolute_url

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
    relayed = [] if has_public_address() else [_claude_desktop(token)]
    return [*_assistants(), *relayed, _claude_code(token), _cursor(token), _codex(token), _curl(token)]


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
        "In Claude, open Settings, then Connectors, and choose “Add custom connector”. "
        "Paste this address, choose “Connect”, and say yes on the page that opens."
    )
    chatgpt = _(
        "In ChatGPT’s settings, turn on Developer mode under Apps (or Connectors), and create an app. "
        "Paste this address, choose OAuth, and say yes on the page that opens."
    )
    return [
        Recipe(_("Claude Desktop and claude.ai"), claude, absolute_url("/mcp"), needs_public_address=True),
        Recipe("ChatGPT", chatgpt, absolute_url("/mcp"), needs_public_address=True),
    ]


def _claude_desktop(token: str | None) -> Recipe:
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
    return Recipe(_("Claude Desktop, with no public address"), steps, text)


def _claude_code(token: str | None) -> Recipe:
    command = f"claude mcp add --transport http --scope user classeur {shlex.quote(absolute_url('/mcp'))}"
    if token:
        return Recipe("Claude Code", _("Run this in a terminal."), f"{command} --header {_header(token)}")
    return Recipe(
        "Claude Code", _("Run this in a terminal, then type /mcp in Claude Code to sign in."), command
    )


def _cursor(token: str | None) -> Recipe:
    headers = {"headers": {"Authorization": f"Bearer {token}"}} if token else {}
    steps = _("Put this in the file ~/.cursor/mcp.json.")
    if not token:
        steps += " " + _("Then sign in from Cursor’s MCP settings.")
    servers = {"mcpServers": {"classeur": {"url": absolute_url("/mcp"), **headers}}}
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


def _curl(token: str | None) -> Recipe:
    steps = (
        _("Run this in a terminal.") if token else _("Put an agent’s token in place of TOKEN, and run this.")
    )
    url = shlex.quote(absolute_url("/api/v1/briefing"))
    return Recipe("curl", steps, f"curl --header {_header(token or 'TOKEN')} {url}")


def _header(token: str) -> str:
    return f'"Authorization: Bearer {token}"'
