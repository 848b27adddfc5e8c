import pytest
from django.test import Client

from dossier.sites.hosting import set_host
from office.refusals import Refusal
from records.models import Record
from tests.dossier.sites.samples import deploy

HOST = "www.brumelle.example"


@pytest.fixture
def visitor(owner, site):
    set_host(actor=owner, site="main", host=f" https://{HOST.upper()}/ ")
    return Client(headers={"Host": f"{HOST}:8000"})


def test_the_site_is_at_the_root_with_no_sandbox(visitor, site):
    response = visitor.get("/")
    assert response.text == "<h1>Café</h1>"
    assert "Content-Security-Policy" not in response
    assert visitor.get("/about")["Location"] == "/about/"
    site.refresh_from_db()
    assert site.url == f"http://{HOST}:8000/"


@pytest.mark.parametrize(
    "path",
    ["/admin/", "/api/v1/openapi.json", "/mcp", "/healthz", "/static/office/admin.css", "/sites/other/"],
)
def test_nothing_else_answers_there(visitor, agent, path):
    deploy(agent, {"index.html": "Other"}, site="other")
    assert visitor.get(path).status_code == 404


@pytest.mark.parametrize("action", ["/forms/bookings", "/sites/main/forms/bookings"])
def test_its_forms_answer_there(visitor, form, action):
    assert visitor.post(action, {"name": "Iris"})["Location"] == "/forms/bookings?sent"
    assert Record.objects.get().data == {"name": "Iris"}


@pytest.mark.parametrize("host", ["unknown.example", "not a host"])
def test_a_host_that_is_no_sites_is_refused(site, host):
    assert Client(headers={"Host": host}).get("/").status_code == 400


def test_https_pins_classeurs_host_but_not_the_sites(visitor, settings):
    settings.SECURE_SSL_REDIRECT, settings.SECURE_HSTS_SECONDS = True, 60
    assert Client().get("/sites/main/").status_code == 301
    assert "Strict-Transport-Security" in Client().get("/sites/main/", secure=True)
    assert "Strict-Transport-Security" not in visitor.get("/", secure=True)


def test_classeurs_own_host_costs_no_query(visitor, client, django_assert_num_queries):
    with django_assert_num_queries(0):
        assert client.get("/static/office/admin.css").status_code == 200


@pytest.mark.parametrize(
    "host",
    ["Desk.brumelle.example.", "localhost", "127.0.0.1", "10.0.0.1", "a..b", "a.example/b", "*.a.fr", HOST],
)
def test_a_host_that_is_classeurs_malformed_or_taken_is_refused(owner, visitor, settings, host):
    settings.CLASSEUR_URL = "https://desk.brumelle.example"
    deploy(owner, {"index.html": "Other"}, site="other")
    with pytest.raises(Refusal) as caught:
        set_host(actor=owner, site="other", host=host)
    assert list(caught.value.details["fields"]) == ["host"]


def test_an_accented_name_is_kept_as_browsers_send_it(owner, site):
    assert set_host(actor=owner, site="main", host="café.example").host == "xn--caf-dma.example"
