"""The SDK's own client against a real server."""

import asyncio
import html
import re
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client
from mcp.client.auth import OAuthClientProvider
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import AuthorizationCodeResult, OAuthClientMetadata

from tests.api.oauth.flow import query_of
from tests.support import OWNER_EMAIL, PASSWORD
from tests.support.server import Installation

MODES = {"2025-11-25": "legacy", "2026-07-28": "auto"}


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("mcp"))
    try:
        token = installation.set_up()
        yield installation, installation.serve(), token
    finally:
        installation.close()


@asynccontextmanager
async def connected(url, revision, **http_options):
    async with (
        httpx2.AsyncClient(timeout=60, trust_env=False, **http_options) as http,
        Client(streamable_http_client(f"{url}/mcp", http_client=http), mode=MODES[revision]) as client,
    ):
        assert client.protocol_version == revision

        async def call(tool, /, **arguments):
            result = await client.call_tool(tool, arguments)
            assert result.is_error == ("error" in result.structured_content)
            return result.structured_content

        yield call


def test_many_clients_can_be_a_servers_first(running):
    installation, _server, token = running
    server = installation.serve("--workers", "1")

    async def read(revision):
        async with connected(server.url, revision, headers={"Authorization": f"Bearer {token}"}) as call:
            return (await call("read", path="direction.md"))["path"]

    async def crowd():
        return await asyncio.gather(*map(read, [*MODES] * 4))

    assert asyncio.run(crowd()) == ["direction.md"] * 8


@pytest.mark.parametrize("revision", MODES)
def test_it_does_the_main_job(running, revision):
    installation, server, token = running

    async def job():
        async with connected(server.url, revision, headers={"Authorization": f"Bearer {token}"}) as call:
            assert "direction.md" in [file["path"] for file in (await call("briefing"))["files"]]

            note = {"path": f"notes/{revision}.md", "body": "Thé vert", "base_version": 0, "note": "A start"}
            assert (await call("write", **note))["version"] == 1
            assert (await call("write", **note))["error"]["current_version"] == 1
            assert note["path"] in [
                found["path"] for found in (await call("read", search="thé vert"))["results"]
            ]

            version = (await call("read", path="direction.md"))["version"]
            change = {
                "path": "direction.md",
                "body": f"Aim {revision}",
                "base_version": version,
                "note": "Our aim",
            }
            assert (await call("write", **change))["error"]["code"] == "approval_required"
            proposal = await call("propose", kind="file_change", **change)
            installation.run("decide", proposal["id"], "--yes")
            assert (await call("read", path="direction.md"))["body"] == change["body"]

            record = await call("create_record", module="payments", department="finance", data={"amount": 12})
            assert (await call("read_record", id=record["id"]))["data"] == {"amount": 12}

    asyncio.run(job())


class Storage:
    tokens = client_info = None

    async def get_tokens(self):
        return self.tokens

    async def set_tokens(self, tokens):
        self.tokens = tokens

    async def get_client_info(self):
        return self.client_info

    async def set_client_info(self, client_info):
        self.client_info = client_info


class Owner:
    """Signs in and says yes, as in a browser."""

    def __init__(self, agent_name):
        self.agent_name = agent_name
        self.answers = []

    async def visit(self, address):
        with httpx2.Client(timeout=60, trust_env=False) as browser:

            def submit(page, fields, **options):
                hidden = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page.text)
                form = {name: html.unescape(value) for name, value in hidden}
                return browser.post(page.url, data={**form, **fields}, **options)

            sign_in = browser.get(address, follow_redirects=True)
            consent = submit(sign_in, {"login": OWNER_EMAIL, "password": PASSWORD}, follow_redirects=True)
            back = submit(consent, {"name": self.agent_name, "scopes": ["files"]})
            self.answers.append(AuthorizationCodeResult(**query_of(back.headers["Location"])))

    async def answer(self):
        return self.answers[-1]


@pytest.mark.parametrize(
    ("revision", "host", "method"), [("2026-07-28", "127.0.0.1", "none"), ("2025-11-25", "localhost", None)]
)
def test_it_goes_from_a_bare_address_to_a_refreshed_token(running, revision, host, method):
    url = f"http://{host}:{running[1].port}"
    storage, owner = Storage(), Owner(f"Assistant {revision}")
    metadata = OAuthClientMetadata(
        client_name="Assistant",
        redirect_uris=["http://localhost:3118/callback"],
        token_endpoint_auth_method=method,
    )
    auth = OAuthClientProvider(f"{url}/mcp", metadata, storage, owner.visit, owner.answer)

    async def job():
        async with connected(url, revision, auth=auth) as call:
            path = f"oauth/{revision}.md"
            await call("write", path=path, body="Hello", base_version=0, note="A first word")
            first = storage.tokens
            auth.context.token_expiry_time = 1
            assert (await call("history", path=path))["events"][0]["actor"]["name"] == owner.agent_name
            assert storage.tokens.access_token != first.access_token
            assert storage.tokens.refresh_token != first.refresh_token
            assert len(owner.answers) == 1

    asyncio.run(job())
