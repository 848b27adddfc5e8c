import pytest

from office import throttle
from tests.api.oauth.flow import Flow


@pytest.fixture(autouse=True)
def fresh_rate_limits():
    throttle._shares.clear()


@pytest.fixture
def flow(owner_client):
    return Flow(owner_client)
