"""Where DRF's defaults would answer otherwise."""

import io
import json

import pytest

FILE = json.dumps({"path": "a.md", "body": "A", "base_version": 0, "note": "A note"})


@pytest.mark.parametrize("kind", ["application/x-www-form-urlencoded", "multipart/form-data", "text/plain"])
def test_the_body_and_the_answer_are_json_whatever_the_headers_say(api, kind):
    response = api.client.generic("PUT", "/api/v1/files/", FILE, kind, headers={"Accept": "text/html"})

    assert (response.status_code, response["Content-Type"]) == (201, "application/json")
    assert {"Allow", "Vary"}.isdisjoint(response.headers)


def test_a_body_may_come_in_chunks(api):
    chunked = {"HTTP_TRANSFER_ENCODING": "chunked", "wsgi.input": io.BytesIO(FILE.encode())}

    assert api.client.generic("PUT", "/api/v1/files", **chunked).status_code == 201


@pytest.mark.parametrize("method", ["HEAD", "OPTIONS", "POST", "PROPFIND"])
def test_a_route_takes_only_the_methods_of_its_operations(api, client, method):
    response = api.client.generic(method, "/api/v1/files")

    assert (response.status_code, response["Allow"]) == (405, "GET, PUT, PATCH, DELETE")
    assert api.client.generic(method, "/api/v1/nowhere").status_code == 404
    assert client.generic(method, "/api/v1/files").status_code == 401


def test_format_is_an_unknown_argument_like_any_other(api):
    assert list(api.refused("invalid_arguments", "list_modules", format="api")["fields"]) == ["format"]


def test_a_forbidden_call_counts_towards_the_rate(api, settings):
    settings.CLASSEUR_RATE_LIMIT = 1
    api.agent.scopes = []
    api.agent.save()

    api.refused("forbidden", "find_people")
    api.refused("rate_limited", "find_people")
