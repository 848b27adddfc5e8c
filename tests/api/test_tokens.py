import re

import pytest
from django.urls import reverse

from api.catalogue import OPERATIONS
from office.models import Agent
from tests.support import stored_text
from tests.support.api import Api


@pytest.mark.parametrize("name", OPERATIONS)
def test_every_operation_needs_a_token(db, name):
    assert Api(None, "wrong").call(name, id="1", module="payments")[0] == 401


def test_the_owners_session_is_no_token(owner_client):
    assert owner_client.get("/api/v1/briefing").status_code == 401


@pytest.mark.parametrize("path", ["/healthz", "/api/v1/openapi.json", "/api/docs"])
def test_health_and_reference_need_none(db, client, path):
    assert client.get(path).status_code == 200


def shown_token(response):
    return re.search(r"clsr_\w{49}", response.text)[0]


def test_the_owner_creates_narrows_pauses_rotates_and_revokes_an_agent(owner_client):
    token = shown_token(
        owner_client.post(reverse("admin:agent_add"), {"name": "Scribe", "scopes": ["files"]})
    )
    api, pk = Api(None, token), Agent.objects.get().pk

    def press(name, data=None):
        return owner_client.post(reverse(f"admin:{name}", args=[pk]), data)

    assert token not in stored_text()
    api.ok("write", path="a.md", body="a", base_version=0, note="Test")
    press("agent", {"name": "Scribe"})
    api.refused("forbidden", "write", path="b.md", body="a", base_version=0, note="Test")
    press("agent_pause")
    assert "paused" in api.refused("unauthenticated", "briefing")["message"]
    press("agent_resume")
    api.ok("briefing")
    rotated = Api(None, shown_token(press("agent_token")))
    api.refused("unauthenticated", "briefing")
    rotated.ok("briefing")
    press("agent_revoke")
    press("agent_resume")
    rotated.refused("unauthenticated", "briefing")


@pytest.mark.parametrize("limit", [3, 120])
def test_an_agent_past_its_rate_is_told_when_to_retry(api, make_api, settings, limit):
    settings.CLASSEUR_RATE_LIMIT = limit
    responses = [api.client.get("/api/v1/modules") for _ in range(limit + 1)]
    assert [response.status_code for response in responses] == [200] * limit + [429]
    assert 0 < int(responses[-1]["Retry-After"]) <= 60
    make_api("Other").ok("briefing")
