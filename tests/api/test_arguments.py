import json

import pytest

WRITE = {"path": "a.md", "body": "one", "base_version": 0, "note": "Test"}


def test_sloppy_clients_are_understood(api):
    api.ok("write", **{**WRITE, "base_version": "0"})
    api.ok(
        "edit", path="a.md", edits=json.dumps([{"old": "one", "new": "two"}]), base_version="1", note="Test"
    )
    proposal = api.ok(
        "propose",
        kind="file_change",
        **{**WRITE, "base_version": 2},
        edits="",
        to=None,
        delete=False,
        replaces="",
    )
    assert proposal["body"] == "one"
    assert api.ok("read", path="a.md", offset="", version="2")["body"] == "two"


def test_an_unknown_argument_is_refused_by_name(api):
    assert list(api.refused("invalid_arguments", "write", **WRITE, content="a")["fields"]) == ["content"]
    assert list(api.refused("invalid_arguments", "history", limit=3)["fields"]) == ["limit"]


@pytest.mark.parametrize(
    "wrong",
    [
        {"base_version": -1},
        {"base_version": True},
        {"base_version": 1.5},
        {"base_version": 10**30},
        {"body": {"a": 1}},
        {"body": 1.10},
    ],
)
def test_a_value_of_the_wrong_kind_is_refused_by_name(api, wrong):
    assert list(api.refused("invalid_arguments", "write", **{**WRITE, **wrong})["fields"]) == list(wrong)


@pytest.mark.parametrize(
    "body", [b"path=a.md", b"[]", b"\xff\xfe\xfd", b"[" * 100_000], ids=["form", "list", "bytes", "deep"]
)
def test_a_request_that_is_not_a_json_object_is_refused(api, body):
    response = api.client.put("/api/v1/files", body, content_type="application/json")
    assert (response.status_code, response.json()["error"]["code"]) == (400, "invalid_arguments")


def test_a_request_over_the_limit_is_too_large(api):
    assert api.refused("too_large", "write", **{**WRITE, "body": "a" * 2**22})["limit"] == 2**22


def test_a_trailing_slash_changes_nothing_and_a_wrong_route_answers_in_json(api):
    assert api.client.put("/api/v1/files/", WRITE, content_type="application/json").status_code == 201
    assert api.client.get("/api/v1/nothing").json()["error"]["code"] == "not_found"
    assert api.client.post("/api/v1/history")["Allow"] == "GET"
