import json
import re
import stat

import pytest
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _

from classeur.setup.services import setup_code
from dossier.reading import find_file
from office.accounts import has_owner
from tests.support import OWNER_EMAIL, PASSWORD
from tests.support.api import Api
from tests.support.browser import DESKTOP, PHONE, assert_fits

ANSWERS = {
    "name": "Atelier Brumelle",
    "phone": "01 99 00 10 10",
    "website": "atelier-brumelle.fr",
    "owner_email": OWNER_EMAIL,
    "password": PASSWORD,
    "password_again": PASSWORD,
}


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
@pytest.mark.parametrize("language", ["fr", "en"])
def test_the_link_sets_up_a_company_and_ends_on_a_working_token(open_page, language, width):
    page = open_page(width=width, locale=f"{language}-FR")
    page.goto(reverse("setup", args=[setup_code()]))
    for name, answer in ANSWERS.items():
        page.locator(f"[name={name}]").fill(answer)
    assert_fits(page)
    with translation.override(language):
        page.get_by_role("button", name=_("Create my Classeur")).click()
        api = Api(None, page.locator(".copyable pre").first.inner_text())
        assert_fits(page)
        page.get_by_role("link", name=_("Open my Classeur")).click()
    page.wait_for_url("**/admin/")
    company = json.loads(api.ok("read", path="company.json")["body"])
    assert (company["language"], company["timezone"], company["currency"]) == (
        language,
        "Europe/Paris",
        "EUR",
    )


def test_only_the_printed_link_works_and_only_once(db, client):
    answers, link = {**ANSWERS, "language": "en", "region": "FR"}, reverse("setup", args=[setup_code()])
    assert client.post(reverse("setup", args=["guess"]), answers).status_code == 404
    assert client.post(link, answers).status_code == 200
    assert client.post(link, {**answers, "owner_email": "other@example.com"}).status_code == 404


@pytest.mark.parametrize("wrong", [{"phone": "12"}, {"password": "short", "password_again": "short"}])
def test_a_refused_set_up_leaves_nothing_behind(db, client, wrong):
    page = client.post(
        reverse("setup", args=[setup_code()]), {**ANSWERS, "language": "en", "region": "FR", **wrong}
    )
    assert list(page.context["form"].errors) == [next(iter(wrong))]
    assert not has_owner()
    assert find_file("company.json") is None


def test_the_main_job_runs_on_a_real_server(installation):
    assert len(installation.run("add_agent", "Early", check=False).stderr.splitlines()) == 1
    server = installation.serve()
    assert re.search(rf"^{server.url}/setup/\w+/$", server.log.read_text(), re.MULTILINE)
    assert stat.S_IMODE((installation.home / "secret_key").stat().st_mode) == 0o600
    assert "in use" in installation.run("serve", "--port", server.port, check=False).stderr

    api = server.api(installation.set_up())
    change = {"path": "rules/voice.md", "body": "Warm.", "base_version": 1, "note": "From the interview"}
    api.refused("approval_required", "write", **change)
    installation.run("decide", api.ok("propose", kind="file_change", **change)["id"], "--yes")
    assert api.ok("read", path="rules/voice.md")["body"] == "Warm."
