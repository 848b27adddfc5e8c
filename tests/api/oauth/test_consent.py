import pytest
from django.conf import settings
from django.shortcuts import resolve_url
from django.test import Client
from oauth2_provider.models import Grant

from api.oauth.models import Connection
from office.agents import set_status
from office.models import Agent, Event
from tests.api.mcp.client import Mcp
from tests.api.oauth.flow import CALLBACK, NEW_AGENT, Flow, query_of, works


def nothing_was_given():
    return not Grant.objects.exists() and not Connection.objects.exists()


def test_the_page_shows_who_asks_and_where_it_redirects_as_text(owner_client):
    page = owner_client.get(Flow(owner_client, client_name="<b>Assistant</b>").address())
    assert "&lt;b&gt;Assistant" in page.text
    assert "<b>Assistant" not in page.text
    assert CALLBACK in page.text
    assert "frame-ancestors 'none'" in page["Content-Security-Policy"]


def test_a_yes_makes_an_agent_with_the_chosen_rights(owner, flow):
    tokens = flow.tokens({"name": "Seller", "scopes": ["files"], "departments": ["sales"]})
    agent = Agent.objects.get()
    assert (agent.name, agent.scopes, agent.departments) == ("Seller", ["files"], ["sales"])
    assert Event.objects.filter(actor=owner, key=agent.pk, note="An AI was connected").exists()
    mcp = Mcp(tokens["access_token"])
    mcp.refused("forbidden", "find_people")
    mcp.refused("forbidden", "write", path="departments/finance/a.md", body="a", base_version=0, note="n")


def test_a_yes_can_pick_an_agent_and_leaves_its_rights_alone(flow, make_api):
    agent = make_api("Narrow", scopes=["files"]).agent
    assert works(flow.tokens({**NEW_AGENT, "name": "", "agent": agent.pk}))
    assert Agent.objects.get().scopes == ["files"]


def test_a_revoked_agent_cannot_be_picked(owner, flow, agent):
    set_status(actor=owner, agent=agent, status=Agent.Status.REVOKED)
    assert flow.browser.post(flow.address(), {**NEW_AGENT, "agent": agent.pk}).status_code == 200
    assert nothing_was_given()


def test_a_name_in_use_is_not_suggested_and_is_refused(flow, make_api):
    make_api("Assistant")
    assert 'value="Assistant 2"' in flow.browser.get(flow.address()).text
    assert "Another agent has this name" in flow.browser.post(flow.address(), NEW_AGENT).text
    assert nothing_was_given()


def test_a_no_tells_the_client(flow):
    answer = query_of(flow.browser.post(flow.address(), {**NEW_AGENT, "deny": ""})["Location"])
    assert answer == {"error": "access_denied", "state": "a state", "iss": "http://testserver"}
    assert nothing_was_given()
    assert not Agent.objects.exists()


def test_staff_cannot_consent(flow, staff_client):
    assert staff_client.get(flow.address()).status_code == 403
    assert staff_client.post(flow.address(), NEW_AGENT).status_code == 403
    assert nothing_was_given()


def test_a_stranger_is_asked_to_sign_in_and_then_brought_back(flow, client):
    sign_in = client.post(flow.address(), NEW_AGENT)["Location"]
    assert sign_in.startswith(resolve_url(settings.LOGIN_URL))
    assert query_of(sign_in)["next"] == flow.address()
    assert nothing_was_given()


def test_another_site_cannot_post_the_yes(owner, flow):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(owner.user)
    assert browser.post(flow.address(), NEW_AGENT).status_code == 403


@pytest.mark.parametrize("shortcut", [{"approval_prompt": "auto"}, {"prompt": "none"}])
def test_consent_is_never_skipped(flow, shortcut):
    flow.tokens()
    assert flow.browser.get(flow.address(**shortcut)).status_code == 200
    assert not Grant.objects.exists()


@pytest.mark.parametrize(
    "changes",
    [
        {"code_challenge": None},
        {"code_challenge": "a" * 200},
        {"code_challenge_method": "plain"},
        {"code_challenge_method": None},
        {"response_type": "token"},
        {"response_type": "none"},
        {"client_id": "unknown"},
        {"redirect_uri": "https://other.example/callback"},
        {"redirect_uri": "https://assistant.example:port/callback"},
        {"resource": "https://other.example/mcp"},
    ],
)
def test_a_bad_request_gets_nothing_and_redirects_nowhere(flow, changes):
    assert flow.browser.get(flow.address(**changes)).status_code == 400
    assert flow.browser.post(flow.address(**changes), NEW_AGENT).status_code == 400
    assert nothing_was_given()


def test_invented_scopes_and_a_missing_resource_do_no_harm(flow):
    tokens = flow.tokens(scope="openid oauth2_provider:registration", resource=None, nonce="n" * 300)
    assert tokens["scope"] == "agent"
    assert works(flow.refresh(tokens, scope="openid"))
