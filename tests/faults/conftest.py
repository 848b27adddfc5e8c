"""Each module gets a copy of one company, so that only the first pays for the migrations."""

import pytest

from tests.faults.support import WRITERS, Owner
from tests.support.server import Installation

ADD_AGENTS = f"""
from office.actors import shell_owner
from office.agents import create_agent
for number in range({WRITERS}):
    print(create_agent(actor=shell_owner(), name=f"Agent {{number}}")[1])
"""


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("original"))
    try:
        installation.set_up()
        yield installation, installation.run("shell", "-c", ADD_AGENTS).stdout.split()[-WRITERS:]
    finally:
        installation.close()


@pytest.fixture(scope="session")
def tokens(original):
    return original[1]


@pytest.fixture(scope="module")
def company(original, tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("company"), copy_of=original[0])
    installation.environment["CLASSEUR_RATE_LIMIT"] = "0"
    yield installation
    installation.close()


@pytest.fixture(scope="module")
def server(company):
    return company.serve()


@pytest.fixture(scope="module")
def api(server, tokens):
    return server.api(tokens[0])


@pytest.fixture(scope="module")
def owner(server):
    return Owner(server).sign_in()
