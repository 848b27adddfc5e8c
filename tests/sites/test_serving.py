import pytest

from dossier.sites.hosting import set_online
from tests.dossier.sites.samples import PNG, deploy

pytestmark = pytest.mark.usefixtures("site")


@pytest.mark.parametrize(
    ("path", "content_type", "content"),
    [
        ("", "text/html; charset=utf-8", "<h1>Café</h1>".encode()),
        ("About/", "text/html; charset=utf-8", b"About"),
        ("prices", "text/html; charset=utf-8", b"Prices"),
        ("app.js", "text/javascript; charset=utf-8", b"let a"),
        ("logo.png", "image/png", PNG),
    ],
)
def test_files_are_served_with_their_type(client, path, content_type, content):
    response = client.get(f"/sites/main/{path}")
    assert (response.status_code, response["Content-Type"], response.content) == (200, content_type, content)
    assert response["Access-Control-Allow-Origin"] == "*"


@pytest.mark.parametrize("path", ["/sites/main", "/sites/main/about"])
def test_a_folder_gets_its_slash(client, path):
    assert client.get(f"{path}?a=1")["Location"] == f"{path}/?a=1"


def test_a_missing_page_is_the_sites_own_404(client, agent):
    assert "Page not found" in client.get("/sites/main/nope").text
    deploy(agent, {"404.html": "Lost?"})
    response = client.get("/sites/main/nope")
    assert (response.status_code, response.text) == (404, "Lost?")


@pytest.mark.parametrize("path", ["", "nope/", "%00/", "main/%00", "main/a%0Ab", "main/../../company.json"])
def test_odd_addresses_are_not_found(client, path):
    assert client.get(f"/sites/{path}").status_code == 404


@pytest.mark.parametrize(("path", "changed"), [("app.js", "let b"), ("logo.png", PNG + b"2")])
def test_an_etag_holds_until_the_file_changes(client, agent, path, changed):
    known = {"If-None-Match": client.get(f"/sites/main/{path}")["ETag"]}
    deploy(agent, {"other.html": "Other"})
    assert client.get(f"/sites/main/{path}", headers=known).status_code == 304
    deploy(agent, {path: changed})
    assert client.get(f"/sites/main/{path}", headers=known).status_code == 200


@pytest.mark.parametrize("method", ["get", "post"])
@pytest.mark.parametrize("path", ["", "main", "main/", "main/logo.svg", "main/nope", "main/forms/a?sent"])
def test_every_response_is_sandboxed_and_has_nothing_of_the_admin(owner_client, method, path):
    owner_client.cookies["django_language"] = "fr"
    response = getattr(owner_client, method)(f"/sites/{path}")
    assert response["Content-Security-Policy"].startswith("sandbox allow-scripts allow-forms allow-popups ")
    assert "same-origin" not in str(response.headers)
    assert response["X-Content-Type-Options"] == "nosniff"
    assert not {"X-Frame-Options", "Vary", "Content-Language"} & set(response.headers)
    assert not response.cookies
    assert b'lang="fr"' not in response.content


@pytest.mark.parametrize("path", ["/admin/sites/", "/api/v1/history", "/sites/main/forms/a?sent"])
def test_only_site_files_are_open_to_other_origins(owner_client, path):
    assert "Access-Control-Allow-Origin" not in owner_client.get(path, headers={"Origin": "null"})


def test_no_service_worker_is_served_on_classeurs_host(client):
    assert client.get("/sites/main/app.js", headers={"Service-Worker": "script"}).status_code == 404


def test_an_offline_site_shows_nothing_and_a_deploy_says_so(client, owner, api):
    set_online(actor=owner, site="main", online=False)
    answer = api.ok("deploy_site", site="main", files={"a.html": "a"}, base_version=1, note="More")
    assert [warning["code"] for warning in answer["warnings"]] == ["site_offline"]
    assert client.get("/sites/main/").status_code == 404
    set_online(actor=owner, site="main", online=True)
    assert client.get("/sites/main/a.html").status_code == 200
