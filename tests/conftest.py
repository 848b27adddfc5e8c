"""One cast for all tests: Atelier Brumelle, an invented shop, with its owner, a staff member and agents."""

import pytest
from django.test import Client
from hypothesis import HealthCheck, settings

from dossier.company_file import as_file_body
from dossier.services import write_file
from office.accounts import create_first_owner
from office.actors import system_actor
from office.agents import create_agent
from office.jobs import running
from office.models import Actor, User
from tests.support import DEPARTMENTS, OWNER_EMAIL, PASSWORD
from tests.support.api import Api

pytest_plugins = ["tests.support.browser", "tests.support.server"]

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture
def owner(db):
    """The owner's actor, in an English-speaking company in France that has five departments."""
    actor = create_first_owner(email=OWNER_EMAIL, password=PASSWORD, name="Maëlle").actor
    company = {"name": "Atelier Brumelle", "language": "en", "region": "FR", "timezone": "Europe/Paris"}
    files = {f"departments/{name}/page.md": f"# {name.title()}\n" for name in DEPARTMENTS}
    for path, body in {"company.json": as_file_body(company), **files}.items():
        write_file(actor=system_actor(), path=path, body=body, base_version=0, note="Starter file")
    return actor


@pytest.fixture
def staff(owner):
    actor = Actor.objects.create(
        kind="staff", name="Noé", scopes=["records", "people"], departments=["sales"]
    )
    user = User(email="noe@atelier-brumelle.example", actor=actor)
    user.set_password(PASSWORD)
    user.save()
    return actor


@pytest.fixture
def make_api(owner):
    def make(name, **access):
        agent, token = create_agent(actor=owner, name=name, **access)
        return Api(agent, token)

    return make


@pytest.fixture
def api(make_api):
    return make_api("Claude")


@pytest.fixture
def agent(api):
    return api.agent


@pytest.fixture
def jobs_wait(monkeypatch):
    """As if the server stopped as soon as a job was stored: only `run_jobs()` does it."""
    monkeypatch.setattr(running, "_begin", lambda job, lock: lock.close())


def signed_in(actor):
    client = Client()
    client.force_login(actor.user)
    return client


@pytest.fixture
def owner_client(owner):
    return signed_in(owner)


@pytest.fixture
def staff_client(staff):
    return signed_in(staff)
