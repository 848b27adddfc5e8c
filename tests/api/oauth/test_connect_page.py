import json
import shlex
import sys
import tomllib

import pytest
from django.urls import reverse

from api.oauth.templatetags.recipes import has_public_address, recipes
from tests.api.oauth.flow import Flow, query_of
from tests.support.browser import PHONE, assert_fits

CLIENTS = [
    "Claude Desktop and claude.ai",
    "ChatGPT",
    "Le Chat",
    "Claude Code",
    "Cursor",
    "Codex",
    "Gemini CLI",
    "VS Code",
    "n8n",
    "curl",
]


def test_the_page_is_the_owners_and_names_every_client(owner_client, staff_client):
    page = owner_client.get(reverse("admin:connect")).text
    assert all(client in page for client in CLIENTS)
    assert staff_client.get(reverse("admin:connect")).status_code == 403


def test_it_shows_when_an_agent_first_called(owner_client, api):
    assert "It has not called yet" in owner_client.get(reverse("admin:connect")).text
    api.ok("history")
    assert "First call:" in owner_client.get(reverse("admin:connect")).text


def test_each_text_is_in_its_clients_syntax(api, settings):
    settings.CLASSEUR_URL = "https://classeur.example"
    url, bearer = "https://classeur.example/mcp", f"Bearer {api.token}"
    texts = {recipe.client: recipe.text for recipe in recipes(api.token)}
    assert texts["ChatGPT"] == texts["Le Chat"] == texts["n8n"] == url
    assert shlex.split(texts["Gemini CLI"])[-3:] == [url, "--header", f"Authorization: {bearer}"]
    vs_code = json.loads(texts["VS Code"])["servers"]["classeur"]
    assert vs_code == {"type": "http", "url": url, "headers": {"Authorization": bearer}}
    assert shlex.split(texts["Claude Code"])[-3:] == [url, "--header", f"Authorization: {bearer}"]
    assert json.loads(texts["Cursor"])["mcpServers"]["classeur"] == {
        "url": url,
        "headers": {"Authorization": bearer},
    }
    codex = tomllib.loads(texts["Codex"])["mcp_servers"]["classeur"]
    assert codex == {"url": url, "http_headers": {"Authorization": bearer}}
    assert f"Authorization: {bearer}" in shlex.split(texts["curl"])


def test_claude_desktop_starts_classeur_itself_as_the_tokens_agent(api, make_api, settings):
    [text] = [recipe.text for recipe in recipes(make_api("Zoé").token) if "same computer" in recipe.client]
    server = json.loads(text)["mcpServers"]["classeur"]
    assert [server["command"], *server["args"]] == [sys.executable, "-m", "classeur", "mcp", "--agent=Zoé"]
    assert server["env"]["CLASSEUR_HOME"] == str(settings.CLASSEUR_HOME)


@pytest.mark.parametrize(
    ("address", "is_public"),
    [
        ("https://classeur.example.com", True),
        ("http://classeur.example.com", False),
        ("https://192.168.1.20", False),
        ("https://shop.local", False),
        ("https://localhost:8443", False),
    ],
)
def test_it_knows_whether_the_internet_can_reach_it(settings, address, is_public):
    settings.CLASSEUR_URL = address
    assert has_public_address() == is_public


def test_on_a_phone_the_owner_connects_a_client_then_disconnects_it(owner, agent, open_page, live_server):
    # Another origin than the consent page's, as a client's callback is.
    flow = Flow(None, f"http://127.0.0.1:{live_server.thread.port}/healthz")
    page = open_page(owner, width=PHONE, strict=False)
    page.goto(flow.address(resource=None))
    assert_fits(page)
    assert page.get_by_label("A new agent").is_checked()
    page.get_by_label(agent.name).check()
    assert not page.get_by_label("Name", exact=True).is_visible()
    page.get_by_role("button", name="Yes, connect it").click()
    page.wait_for_url(f"{flow.redirect_uri}?*")
    assert "access_token" in flow.exchange(query_of(page.url)["code"])

    page = open_page(owner, width=PHONE)
    page.goto(reverse("admin:connect"))
    page.get_by_text("Cursor", exact=True).click()
    assert_fits(page)
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Disconnect").click()
    page.get_by_text("Disconnected.").wait_for()
    assert page.get_by_role("button", name="Disconnect").count() == 0
