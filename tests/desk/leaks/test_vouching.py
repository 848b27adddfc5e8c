import json
import re

import pytest
from django.urls import reverse

from dossier.company_file import as_file_body
from dossier.reading import get_file
from dossier.services import write_file
from dossier.sites.reading import get_site
from office.company import current_company

FORMER = {"phone": "01 99 00 45 71", "email": "brumelle@postwren.fr"}
OLD_TEXT = "Call {phone} or write to {email}.".format(**FORMER)


def change_company(owner, **details):
    file = get_file("company.json")
    body = as_file_body(json.loads(file.body) | details)
    write_file(actor=owner, path=file.path, body=body, base_version=file.version, note="Test")


def ticks(page):
    return re.findall(r'name="vouch" value="(\w+)"', page.text)


@pytest.fixture
def moved(api, owner):
    """A file and a site whose first versions give the company's former details."""
    change_company(owner, **FORMER)
    for version, text in enumerate([OLD_TEXT, "We have moved."]):
        api.ok("write", path="a.md", body=text, base_version=version, note="Test")
        api.ok("deploy_site", site="main", files={"index.html": text}, base_version=version, note="Test")
    change_company(owner, phone="01 99 00 20 38", email="atelier@postwren.fr")


def test_each_value_is_shown_in_its_sentence_with_its_own_choice(owner_client):
    body = "Wax: 06 39 98 50 26, mornings. Wicks: <b onclick=x>odile@postwren.fr. Digicode : 4471B"
    url, form = reverse("admin:file_add"), {"path": "a.md", "body": body}

    page = owner_client.post(url, form)

    assert "Wax: <mark>06 39 98 50 26</mark>, mornings.</span>" in page.text
    assert "“odile@postwren.fr” is not a customer’s" in page.text
    assert "“4471B” is not a secret" in page.text
    assert "<b onclick" not in page.text
    page = owner_client.post(url, {**form, "vouch": ticks(page)[:2]})
    assert [finding.value for finding in page.context["vouchable"]] == ["odile@postwren.fr"]
    assert "company.json" not in page.text


def test_an_agent_is_told_where_public_contacts_go_but_not_the_sentence(api):
    answer = api.refused("contact_found", "write", path="a.md", body=OLD_TEXT, base_version=0, note="Test")

    assert "company.json" in str(answer)
    assert "Call" not in str(answer)


def test_a_tick_restores_a_file_that_holds_former_details(moved, owner_client):
    url = reverse("admin:file_restore", args=[1, "a.md"])
    page = owner_client.post(url, {"base_version": 2})
    assert get_file("a.md").version == 2
    assert 'name="base_version" value="2"' in page.text

    owner_client.post(url, {"base_version": 2, "vouch": ticks(page)})

    assert get_file("a.md").body == OLD_TEXT
    assert {"+33199004571", FORMER["email"], "01 99 00 20 38"} <= set(current_company().contacts)


def test_a_tick_rolls_back_a_site_that_holds_former_details(moved, owner_client):
    url = reverse("admin:site_roll_back", args=["main", 2, 1])
    page = owner_client.post(url)
    assert get_site("main").version == 2

    page = owner_client.post(url, {"vouch": ticks(page)}, follow=True)

    assert "back as it was in version 1" in page.text
    assert get_file("sites/main/index.html").body == OLD_TEXT


def test_ticks_work_one_by_one_in_the_company_file_itself(owner_client):
    file = get_file("company.json")
    url = reverse("admin:file_edit", args=[file.path])
    form = {"body": as_file_body(json.loads(file.body) | {"about": OLD_TEXT}), "base_version": file.version}

    page = owner_client.post(url, {**form, "vouch": ticks(owner_client.post(url, form))[0]})
    owner_client.post(url, {**form, "vouch": ticks(page)})

    saved = json.loads(get_file(file.path).body)
    assert (saved["about"], saved["public_contacts"]) == (OLD_TEXT, ["+33199004571", FORMER["email"]])
