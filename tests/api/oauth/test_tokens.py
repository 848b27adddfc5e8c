import re
from datetime import timedelta

import pytest
from django.core import serializers
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from oauth2_provider.models import AccessToken, RefreshToken

from api.oauth.models import Connection
from office.agents import set_status
from office.models import Agent, User
from tests.api.mcp.client import Mcp
from tests.api.oauth.flow import Flow, register, works
from tests.support import at_once
from tests.support.api import Api

ESSENTIAL = {"path": "direction.md", "body": "# Direction", "base_version": 0, "note": "A start"}


@pytest.fixture
def tokens(flow):
    return flow.tokens()


@pytest.mark.parametrize("door", [Mcp, lambda token: Api(None, token)], ids=["MCP", "REST"])
def test_a_token_acts_as_the_agent_and_cannot_write_an_essential_file(tokens, door):
    calls = door(tokens["access_token"])
    calls.refused("approval_required", "write", **ESSENTIAL)
    calls.ok("write", **{**ESSENTIAL, "path": "notes.md"})
    assert calls.ok("history", path="notes.md")["events"][0]["actor"] == {
        "kind": "agent",
        "name": "Assistant",
    }


def test_a_token_cannot_open_the_admin_approve_or_consent(flow, tokens):
    mcp = Mcp(tokens["access_token"])
    proposal = mcp.ok("propose", kind="file_change", **ESSENTIAL)
    bearer = Client(headers={"Authorization": f"Bearer {tokens['access_token']}"})
    for address in (reverse("admin:index"), reverse("admin:connect"), proposal["url"], flow.address()):
        for response in (bearer.get(address), bearer.post(address, {"decision": "approve"})):
            assert response.status_code == 302
            assert "login" in response["Location"]
    assert mcp.ok("read_proposal", id=proposal["id"])["status"] == "pending"


def test_tokens_are_stored_hashed_and_known_to_the_guard(tokens):
    stored = serializers.serialize("json", [*AccessToken.objects.all(), *RefreshToken.objects.all()])
    for token in (tokens["access_token"], tokens["refresh_token"]):
        assert re.fullmatch("clsr_oauth_[A-Za-z0-9]{40}", token)
        assert token not in stored
        Mcp(tokens["access_token"]).refused(
            "secret_found", "write", **{**ESSENTIAL, "path": "a.md", "body": token}
        )


def test_a_registration_token_is_refused_even_when_the_owner_registered(flow, owner_client):
    flow.registration = register(owner_client).json()
    flow.identity = {"client_id": flow.registration["client_id"]}
    assert works(flow.tokens())
    assert not works({"access_token": flow.registration["registration_access_token"]})


def test_a_refresh_token_is_no_access_token(tokens):
    assert not works({"access_token": tokens["refresh_token"]})


@pytest.mark.parametrize("audience", [["https://other.example/mcp"], ["http://testserver.example/mcp"], []])
def test_a_token_for_another_audience_or_for_none_is_refused(tokens, audience):
    AccessToken.objects.update(resource=audience)
    assert not works(tokens)


def test_no_token_is_issued_for_another_audience(flow, tokens):
    assert flow.refresh(tokens, resource="https://other.example/mcp")["error"] == "invalid_target"


@pytest.mark.parametrize(
    ("at_consent", "later"), [("/mcp/", "/mcp"), ("/mcp", "/mcp/"), ("", "/"), ("/", "/mcp")]
)
def test_the_resource_may_be_spelt_otherwise_than_at_consent(flow, at_consent, later):
    code = flow.code(resource=f"http://testserver{at_consent}")
    tokens = flow.exchange(code, resource=f"http://testserver{later}")
    assert works(tokens)
    assert works(flow.refresh(tokens, resource=f"http://testserver{later}"))


def test_a_code_needs_its_verifier_and_serves_once(flow):
    code = flow.code()
    assert flow.exchange(code, code_verifier="x" * 43)["error"] == "invalid_grant"
    assert flow.exchange("a\0b")["error"] == "invalid_request"
    assert works(flow.exchange(code))
    assert flow.exchange(code)["error"] == "invalid_grant"


@pytest.mark.parametrize(
    "grant", ["password", "client_credentials", "urn:ietf:params:oauth:grant-type:device_code"]
)
def test_no_other_grant_gives_a_token(flow, grant):
    assert flow.post("/oauth/token", grant_type=grant).json()["error"] == "unsupported_grant_type"


def test_an_expired_token_is_refused_and_can_be_refreshed(flow, tokens):
    AccessToken.objects.filter(scope="agent").update(expires=timezone.now() - timedelta(days=30))
    assert not works(tokens)
    register()
    assert works(flow.refresh(tokens))


def test_refresh_tokens_rotate_and_a_replay_ends_them_all(flow, tokens):
    fresh = flow.refresh(tokens)
    assert fresh["refresh_token"] != tokens["refresh_token"]
    assert works(fresh)
    assert not works(tokens)
    assert flow.refresh(tokens)["error"] == "invalid_grant"
    assert not works(fresh)


@pytest.mark.django_db(transaction=True)
def test_of_simultaneous_refreshes_one_wins(flow, tokens):
    answers = at_once([lambda: flow.refresh(tokens)] * 6)
    assert sorted(answer.get("error", "tokens") for answer in answers) == ["invalid_grant"] * 5 + ["tokens"]


@pytest.fixture
def run_out(tokens):
    RefreshToken.objects.update(created=timezone.now() - timedelta(hours=9))
    AccessToken.objects.filter(scope="agent").update(expires=timezone.now() - timedelta(hours=1))
    return tokens


@pytest.mark.django_db(transaction=True)
def test_calls_that_find_the_token_run_out_together_may_each_refresh_it(flow, run_out):
    answers = [*at_once([lambda: flow.refresh(run_out)] * 4), flow.refresh(run_out)]
    assert all(works(answer) for answer in answers)
    assert all(works(flow.refresh(answer)) for answer in answers)


def test_a_minute_later_that_is_a_replay_and_ends_them_all(flow, run_out):
    answers = [flow.refresh(run_out), flow.refresh(run_out)]
    RefreshToken.objects.exclude(revoked=None).update(revoked=timezone.now() - timedelta(minutes=1))
    assert flow.refresh(run_out)["error"] == "invalid_grant"
    assert not any(works(answer) for answer in answers)


def test_another_client_gets_no_such_moment(flow, run_out, owner_client):
    other = Flow(owner_client)
    other.tokens({"agent": Agent.objects.get().pk})
    flow.refresh(run_out)
    assert other.refresh(run_out)["error"] == "invalid_grant"


def test_nor_does_a_client_that_gave_its_tokens_back(flow, run_out):
    fresh = flow.refresh(run_out)
    flow.post("/oauth/revoke", token=fresh["refresh_token"])
    assert flow.refresh(run_out)["error"] == "invalid_grant"


def test_a_client_can_give_its_token_back(flow, tokens):
    assert flow.post("/oauth/revoke", token=tokens["refresh_token"]).status_code == 200
    assert not works(tokens)


def test_revoking_the_agent_ends_its_tokens_at_once(owner, flow, tokens):
    set_status(actor=owner, agent=Agent.objects.get(), status=Agent.Status.REVOKED)
    assert not works(tokens)
    assert flow.refresh(tokens)["error"] == "invalid_grant"


def test_pausing_the_agent_only_suspends_them(owner, tokens):
    set_status(actor=owner, agent=Agent.objects.get(), status=Agent.Status.PAUSED)
    assert not works(tokens)
    set_status(actor=owner, agent=Agent.objects.get(), status=Agent.Status.ACTIVE)
    assert works(tokens)


def test_they_end_when_the_owner_who_allowed_them_leaves(tokens):
    User.objects.update(is_active=False)
    assert not works(tokens)


def test_old_tokens_never_become_another_agent(flow, tokens):
    assert works(flow.tokens({"name": "Second", "scopes": ["people"]}))
    assert not works(tokens)
    assert flow.refresh(tokens)["error"] == "invalid_grant"


def test_the_owner_ends_one_connection_and_leaves_the_others(flow, tokens, owner_client, staff_client):
    address = reverse("admin:disconnect", args=[Connection.objects.get().pk])
    same_agent = {"agent": Agent.objects.get().pk}
    others = Flow(owner_client).tokens(same_agent)
    assert staff_client.post(address).status_code == 403
    assert works(tokens)
    owner_client.post(address)
    assert works(others)
    assert works(flow.tokens(same_agent))
    assert not works(tokens)
    assert flow.refresh(tokens)["error"] == "invalid_grant"
