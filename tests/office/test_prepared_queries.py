import pytest

from office.agents import agent_for_token, create_agent, set_status
from office.models import Agent
from office.prepared import Prepared

pytestmark = pytest.mark.django_db


@Prepared
def named_between(after, before):
    agents = Agent.objects.filter(name__lt=before, status=Agent.Status.ACTIVE).filter(name__gt=after)
    return agents.order_by("name").values_list("name", "scopes", "departments", "created_at")


def test_a_prepared_query_gives_what_its_queryset_gives(owner):
    for name in ("Ada", "Basile", "Colette"):
        create_agent(actor=owner, name=name, scopes=["files"])

    assert [row[0] for row in named_between.all("B", "D")] == ["Basile", "Colette"]
    assert named_between.all("A", "C") == list(named_between.build("A", "C"))
    assert named_between.first("X", "Y") is None


def test_an_argument_stays_text(owner):
    create_agent(actor=owner, name="Ada")

    assert named_between.all("Z' OR 1=1 --", "%s") == []


def test_it_keeps_no_row_from_one_call_to_the_next(owner):
    agent, token = create_agent(actor=owner, name="Ada")
    before = agent_for_token(token)
    set_status(actor=owner, agent=agent, status=Agent.Status.REVOKED)
    after = agent_for_token(token)

    assert (before.status, after.status) == (Agent.Status.ACTIVE, Agent.Status.REVOKED)
    assert (after, after.scopes, after.created_at) == (agent, agent.scopes, agent.created_at)
