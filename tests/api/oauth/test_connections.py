"""What the owner's controls do to an agent's connections, and what the pages then say."""

import pytest
from django.urls import reverse
from django.utils import timezone
from oauth2_provider.models import RefreshToken

from api.oauth.models import Connection
from office.agents import rotate_token, set_status
from office.models import Agent, User
from tests.api.oauth.flow import Flow, works


@pytest.fixture
def tokens(flow, agent):
    tokens = flow.tokens({"agent": agent.pk})
    assert works(tokens)
    return tokens


def standing(browser):
    page = browser.get(reverse("admin:connect")).text
    return [badge for badge in ("It works", "Disconnected", "Paused") if f">{badge}</span>" in page]


def test_a_new_token_ends_every_connection_and_pending_code(owner_client, agent, flow, tokens):
    other = Flow(owner_client)
    code = other.code({"agent": agent.pk})
    bystander = Flow(owner_client).tokens()
    owner_client.post(reverse("admin:agent_token", args=[agent.pk]))
    assert not works(tokens)
    assert flow.refresh(tokens)["error"] == other.exchange(code)["error"] == "invalid_grant"
    assert works(bystander)


def test_a_new_token_ends_a_deactivated_owners_connection_too(owner, agent, tokens):
    User.objects.update(is_active=False)
    rotate_token(actor=owner, agent=agent)
    User.objects.update(is_active=True)
    assert not works(tokens)


def test_revoking_destroys_the_tokens_and_no_new_one_is_made(owner, owner_client, agent, tokens):
    set_status(actor=owner, agent=agent, status=Agent.Status.REVOKED)
    assert not RefreshToken.objects.exists()
    page = owner_client.post(reverse("admin:agent_token", args=[agent.pk]), follow=True)
    assert "revoked for good" in str(*page.context["messages"])


def test_a_pause_is_marked_at_consent_and_keeps_the_connection(owner, agent, flow, tokens):
    set_status(actor=owner, agent=agent, status=Agent.Status.PAUSED)
    assert not works(tokens)
    assert standing(flow.browser) == ["Paused"]
    consent = flow.browser.get(flow.address()).text
    assert f"{agent.name} (paused:" in consent
    assert "Choosing another agent ends that connection" in consent
    set_status(actor=owner, agent=agent, status=Agent.Status.ACTIVE)
    assert works(tokens)


def test_an_agents_page_lists_its_connections_and_ends_them_all(owner_client, api, agent, tokens):
    second = Flow(owner_client, client_name="Second assistant").tokens({"agent": agent.pk})
    end_all = reverse("admin:agent_disconnect", args=[agent.pk])
    page = owner_client.get(reverse("admin:agent", args=[agent.pk])).text
    assert "Second assistant" in page
    assert end_all in page
    assert "Second assistant" not in owner_client.post(end_all, follow=True).text
    assert (works(tokens), works(second)) == (False, False)
    api.ok("history")


ENDINGS = {
    "disconnected": lambda flow, tokens: flow.browser.post(
        reverse("admin:disconnect", args=[Connection.objects.get().pk])
    ),
    "given back": lambda flow, tokens: flow.post("/oauth/revoke", token=tokens["refresh_token"]),
    "unregistered": lambda flow, tokens: flow.browser.delete(
        flow.registration["registration_client_uri"],
        headers={"Authorization": f"Bearer {flow.registration['registration_access_token']}"},
    ),
    "ended by an earlier release": lambda flow, tokens: Connection.objects.update(ended_at=timezone.now()),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_it_works_only_while_it_is_connected(owner_client, agent, flow, tokens, ending):
    assert standing(owner_client) == ["It works"]
    ENDINGS[ending](flow, tokens)
    assert standing(owner_client) == ["Disconnected"]
    assert works(Flow(owner_client).tokens({"agent": agent.pk}))
    assert standing(owner_client) == ["It works"]


def test_after_a_new_token_it_works_again_from_its_next_call(owner, owner_client, agent, tokens):
    token = rotate_token(actor=owner, agent=agent)
    assert standing(owner_client) == ["Disconnected"]
    assert works({"access_token": token})
    assert standing(owner_client) == ["It works"]
