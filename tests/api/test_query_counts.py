"""What the most frequent calls ask of the database. Two queries of each admit the caller."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.api.mcp.client import Mcp

FILE = {"path": "notes/candles.md", "note": "A note"}
CALLS = {
    # The file, and the pages that link to it.
    "read": (4, "read", {"path": FILE["path"]}),
    "read an old version": (5, "read", {"path": FILE["path"], "version": 1}),
    "list": (4, "read", {"list": "notes"}),
    # The index's lists, the files that rank last, and the page's texts.
    "search": (5, "read", {"search": "wax"}),
    # Two queries of each write keep its names and links in step.
    "write": (10, "write", {**FILE, "body": "Soy wax", "base_version": 2}),
    "edit": (11, "edit", {**FILE, "edits": [{"old": "wax", "new": "wicks"}], "base_version": 2}),
    "create": (12, "write", {**FILE, "path": "notes/new.md", "body": "New", "base_version": 0}),
    "find records": (6, "find_records", {"module": "payments", "where": {"amount": {"gt": 0}}}),
    "sum": (5, "summarize_records", {"module": "payments", "sum": "amount"}),
}


@pytest.fixture(params=["REST", "MCP"])
def door(request, api):
    for number in range(3):
        api.ok("write", path=f"notes/{number}.md", body="Wax", base_version=0, note="A note")
        api.ok("create_record", module="payments", department="finance", data={"amount": 1 + number})
    for base, body in enumerate(["Paraffin", "Bees’ wax"]):
        api.ok("write", **FILE, body=body, base_version=base)
    return api if request.param == "REST" else Mcp(api.token)


@pytest.mark.parametrize(("expected", "operation", "arguments"), CALLS.values(), ids=CALLS)
def test_a_frequent_call_makes_a_fixed_number_of_queries(door, expected, operation, arguments):
    with CaptureQueriesContext(connection) as made:
        door.ok(operation, **arguments)

    reading_nothing = (
        "SAVEPOINT",
        "RELEASE",
        "SELECT pg_advisory",
        "CREATE VIRTUAL TABLE IF NOT EXISTS temp.",
    )
    queries = [query["sql"] for query in made if not query["sql"].startswith(reading_nothing)]
    assert len(queries) == expected, "\n".join(queries)


def test_an_agents_call_meets_no_session_but_keeps_the_host_check(api, client):
    headers = {"Authorization": f"Bearer {api.token}"}
    answer = client.get("/api/v1/files?list=/", headers=headers)

    assert not hasattr(answer.wsgi_request, "session")
    assert answer["X-Content-Type-Options"] == "nosniff"
    assert int(answer["Content-Length"]) == len(answer.content)
    for path in ("/api/v1/files?list=/", "/mcp"):
        assert client.get(path, headers={**headers, "Host": "elsewhere.example"}).status_code == 400
    assert "Content-Security-Policy" in client.get("/api/v1/docs")
