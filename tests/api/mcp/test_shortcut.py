import json
from unittest import mock

import pytest
from mcp_types import CLIENT_CAPABILITIES_META_KEY, PROTOCOL_VERSION_META_KEY

from api.mcp import bridge, shortcut

CALLS = {
    "a file": {},
    "a text id": {"id": "call-1"},
    "a listing": {"arguments": {"list": "/"}},
    "a refusal": {"arguments": {"path": "nowhere.md"}},
    "no arguments": {"arguments": None},
    "a progress token": {"meta": {"progressToken": 3}},
}
ODD_CALLS = {
    "an unknown tool": {"name": "nothing"},
    "a null id": {"id": None},
    "a true id": {"id": True},
    "a fraction for an id": {"id": 1.5},
    "another JSON-RPC": {"jsonrpc": "1.0"},
    "a misshapen progress token": {"meta": {"progressToken": []}},
    "no JSON accepted": {"headers": {"Accept": "text/html"}},
    "a form's type": {"content_type": "text/plain"},
    "another method": {"verb": "PUT"},
}


def send(client, token, revision, *, name="read", meta=None, headers=None, verb="POST", **changes):
    content_type = changes.pop("content_type", "application/json")
    meta = {PROTOCOL_VERSION_META_KEY: revision, CLIENT_CAPABILITIES_META_KEY: {}} | (meta or {})
    params = {"name": name, "arguments": changes.pop("arguments", {"path": "AGENTS.md"}), "_meta": meta}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params} | changes
    headers = {
        "Authorization": f"Bearer {token}",
        "Accept": "application/json, text/event-stream",
        "MCP-Protocol-Version": revision,
        "Mcp-Method": "tools/call",
        "Mcp-Name": name,
    } | (headers or {})
    response = client.generic(verb, "/mcp", json.dumps(message), content_type, headers=headers)
    is_json = response.content.startswith(b"{")
    return response.status_code, response["Content-Type"], response.json() if is_json else response.content


@pytest.mark.parametrize("revision", shortcut.RESULT_FIELDS)
def test_a_call_gets_the_answer_that_the_sdk_would_give(client, api, revision):
    for name, call in (CALLS | ODD_CALLS).items():
        with mock.patch.object(bridge, "borrowed_bridge", wraps=bridge.borrowed_bridge) as through_the_sdk:
            answer = send(client, api.token, revision, **call)
        assert through_the_sdk.called == (name in ODD_CALLS), name
        with mock.patch.object(shortcut, "answer_tool_call", return_value=None):
            assert answer == send(client, api.token, revision, **call), name
