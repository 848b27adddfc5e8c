import pytest

from tests.faults.support import Owner, bearer, send

PUBLIC = "https://classeur.example.com"
FORWARDED = {"Host": "classeur.example.com", "X-Forwarded-Proto": "https", "Origin": PUBLIC}


@pytest.fixture(scope="module")
def company(company):
    company.environment["CLASSEUR_URL"] = PUBLIC
    return company


@pytest.fixture(scope="module")
def owner(server):
    return Owner(server, FORWARDED).sign_in()


def test_the_address_alone_makes_the_deployment_checks_pass(company):
    assert "no issues" in company.run("check", "--deploy", "--fail-level", "WARNING").stdout


def test_cookies_are_secure_and_browsers_are_kept_on_https(owner):
    assert [owner.cookies[f"__Host-{name}"]["secure"] for name in ("sessionid", "csrftoken")] == [True, True]
    page = owner.get("/admin/")
    assert page.status == 200
    assert "max-age" in page.headers["Strict-Transport-Security"]


@pytest.mark.parametrize("host", ["classeur.example.com", "127.0.0.1:8000"])
def test_a_form_passes_from_the_public_address_only_whatever_host_the_proxy_sends(server, owner, host):
    def post_from(origin):
        browser = Owner(server, {**FORWARDED, "Host": host, "Origin": origin}, owner.cookies)
        return browser.post("/admin/proposals/several/").status

    assert post_from(PUBLIC) == 302
    assert post_from("https://elsewhere.example.com") == 403
    assert post_from("http://classeur.example.com") == 403


def test_plain_http_is_sent_to_the_public_address_and_other_hosts_are_refused(server, tokens):
    assert send(server, "GET", "/admin/").headers["Location"] == f"{PUBLIC}/admin/"
    assert send(server, "GET", "/api/v1/tasks", headers={**FORWARDED, **bearer(tokens[0])}).status == 200
    assert (
        send(server, "GET", "/admin/", headers={**FORWARDED, "Host": "elsewhere.example.com"}).status == 400
    )
