import pytest

from records.content import checked_content
from records.storing import Addition, store_records


@pytest.fixture
def add(agent):
    def add(*rows, module="payments", department="finance", person=None):
        contents = [checked_content(actor=agent, module=module, data=data, person=person) for data in rows]
        additions = list(map(Addition, contents))
        return store_records(actor=agent, module=module, department=department, additions=additions)

    return add


@pytest.fixture
def home(owner_client):
    return lambda period="all": owner_client.get("/admin/", {"period": period})


@pytest.fixture
def cards(home):
    """The cards that the home page shows, in order, by module."""

    def cards(period="all"):
        return {card.module.name: card for each in home(period).context["with_cards"] for card in each.cards}

    return cards
