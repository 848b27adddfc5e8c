import base64

import pytest
from django.db import OperationalError, connection
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS

from api.mcp.messages import LARGEST_REQUEST
from tests.api.mcp.client import REVISIONS, Mcp
from tests.support import at_once

WRITE = {"path": "a.md", "body": "Text", "base_version": 0, "note": "A note"}


@pytest.fixture(params=REVISIONS)
def mcp(request, api):
    return Mcp(api.token, request.param)


def failing_on_events(error):
    def execute(run, sql, *rest):
        if "office_event" in sql:
            raise error
        return run(sql, *rest)

    return connection.execute_wrapper(execute)


@pytest.mark.parametrize("revision", HANDSHAKE_PROTOCOL_VERSIONS)
def test_every_older_revision_is_spoken_with_no_session(api, revision):
    mcp = Mcp(api.token, revision)
    hello = {"protocolVersion": revision, "capabilities": {}, "clientInfo": {"name": "tests", "version": "1"}}
    response = mcp.post("initialize", hello)
    assert response.json()["result"]["protocolVersion"] == revision
    assert "Mcp-Session-Id" not in response
    notice = {"jsonrpc": "2.0", "method": "notifications/initialized"}
    assert mcp.client.post("/mcp/", notice, "application/json").status_code == 202
    assert mcp.ok("write", **WRITE)["version"] == 1


def test_a_wrong_token_or_the_owners_session_gets_a_401(owner_client):
    for response in (Mcp("wrong").post("tools/list"), owner_client.post("/mcp")):
        assert response.status_code == 401
        assert response.json()["error"]["code"] == "unauthenticated"
        assert "resource_metadata=" in response["WWW-Authenticate"]


@pytest.mark.parametrize(
    "origin", ["https://claude.ai.example", "http://claude.ai", "null", "http://127.0.0.1:8001"]
)
def test_a_foreign_origin_is_refused(mcp, origin, settings):
    assert mcp.post("tools/call", {"name": "write", "arguments": WRITE}, Origin=origin).status_code == 403
    mcp.refused("not_found", "read", path="a.md")
    assert mcp.post("tools/list", Origin=settings.CLASSEUR_URL).status_code == 200


@pytest.mark.parametrize("origin", ["https://claude.ai", "https://chatgpt.com", "https://chat.mistral.ai"])
def test_a_known_hosts_origin_is_accepted_with_a_token_only(mcp, origin):
    response = mcp.post("tools/list", Origin=origin)
    assert (response.status_code, response["Access-Control-Allow-Origin"]) == (200, origin)
    assert Mcp("wrong").post("tools/list", Origin=origin).status_code == 401


def test_a_browser_is_told_whether_its_page_may_call(client, owner, settings):
    headers = {"Origin": "https://chat.example", "Access-Control-Request-Headers": "authorization"}
    assert "Access-Control-Allow-Origin" not in client.options("/mcp", headers=headers)
    settings.CLASSEUR_ALLOWED_ORIGINS = ["https://chat.example"]
    response = client.options("/mcp", headers=headers)
    assert (response.status_code, response["Access-Control-Allow-Headers"]) == (200, "authorization")


def test_there_is_no_stream_to_hold_a_thread(mcp):
    assert mcp.client.get("/mcp", headers={"Accept": "text/event-stream"}).status_code == 405
    assert mcp.post("subscriptions/listen", {"notifications": {}}).json()["error"]["code"] == -32601


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"\xff",
        b"[]",
        b"[" * 100_000,
        b'{"id": 1}',
        b'{"jsonrpc": "2.0", "id": "\\ud800", "method": "tools/call", "params": {"name": "history"}}',
        b'{"jsonrpc": "2.0", "id": null, "method": "tools/call", "params": {"name": "history"}}',
    ],
    ids=lambda body: repr(body[:30]),
)
def test_a_malformed_message_gets_a_protocol_error(mcp, body):
    response = mcp.client.generic(
        "POST", "/mcp", body, CONTENT_TYPE="application/json", content_type="application/json"
    )
    assert response.status_code == 400
    assert response.json()["error"]["code"] in (-32700, -32600)


@pytest.mark.parametrize("params", [{"name": "approve"}, {"name": "history", "arguments": [1]}])
def test_an_unknown_tool_or_misshapen_arguments_get_a_protocol_error(mcp, params):
    assert mcp.post("tools/call", params).json()["error"]["code"] == -32602


def test_a_call_whose_headers_name_another_tool_is_not_run(api):
    mcp = Mcp(api.token)
    assert (
        mcp.post("tools/call", {"name": "write", "arguments": WRITE}, **{"Mcp-Name": "read"}).status_code
        == 400
    )
    mcp.refused("not_found", "read", path="a.md")


def test_an_argument_that_cannot_be_written_is_still_named(mcp):
    assert list(mcp.refused("invalid_arguments", "history", **{"a\ud800": 1})["fields"]) == ["a?"]


def test_a_request_past_every_limit_is_refused_unread(mcp):
    response = mcp.client.post("/mcp", b"{}", "application/json", CONTENT_LENGTH=str(LARGEST_REQUEST + 1))
    assert (response.status_code, response.json()["error"]["code"]) == (413, "too_large")


def test_a_deploy_may_be_larger_than_any_other_call(mcp):
    padding = b" " * 5 * 2**20
    image = {"base64": base64.b64encode(b"\x89PNG\r\n\x1a\n" + padding).decode()}
    files = {"index.html": "<h1>Shop</h1>", "photo.png": image}
    assert mcp.ok("deploy_site", site="shop", files=files, base_version=0, note="A start")["version"] == 1
    assert mcp.refused("too_large", "write", **{**WRITE, "body": padding.decode()})["limit"] == 4 * 2**20


def test_the_rate_limit_is_a_tool_error_that_says_when_to_retry(mcp, settings):
    settings.CLASSEUR_RATE_LIMIT = 1
    mcp.ok("history")
    response = mcp.post("tools/call", {"name": "history"})
    assert response.json()["result"]["structuredContent"]["error"]["code"] == "rate_limited"
    assert int(response["Retry-After"]) > 0
    assert mcp.post("tools/list").status_code == 429


def test_an_outage_is_a_tool_error_and_passes(mcp):
    with failing_on_events(OperationalError("disk I/O error")):
        status, answer = mcp.call("history")
    assert (status, answer["error"]["code"]) == (400, "unavailable")
    mcp.ok("history")


def test_a_crash_reaches_django_and_spoils_no_later_call(mcp):
    with failing_on_events(ZeroDivisionError()), pytest.raises(ZeroDivisionError):
        mcp.call("history")
    mcp.ok("history")


def test_a_call_makes_no_more_queries_than_through_rest(api, mcp, django_assert_max_num_queries):
    api.ok("write", **WRITE)
    with django_assert_max_num_queries(10) as by_rest:
        api.ok("read", path="a.md")
    with django_assert_max_num_queries(len(by_rest)):
        mcp.ok("read", path="a.md")


@pytest.mark.django_db(transaction=True)
def test_simultaneous_callers_are_never_mixed_up(api, make_api):
    names = [f"agent-{number}" for number in range(8)]
    clients = {name: Mcp(make_api(name).token, REVISIONS[index % 2]) for index, name in enumerate(names)}
    written = at_once(
        [lambda name=name: clients[name].ok("write", **{**WRITE, "path": f"{name}.md"}) for name in names]
    )
    assert [answer["path"] for answer in written] == [f"{name}.md" for name in names]
    for name in names:
        assert api.ok("history", path=f"{name}.md")["events"][0]["actor"]["name"] == name


def test_a_file_that_looks_like_a_result_comes_back_as_it_was(mcp):
    body = '{"structuredContent":{}, "escapes": "\\\\1 \\\\g<0> é"}'
    mcp.ok("write", **{**WRITE, "body": body})

    assert mcp.ok("read", path="a.md")["body"] == body
