"""Follows every link of the admin, on a company whose agent wrote markup wherever it could."""

import re
from copy import deepcopy
from html import unescape
from urllib.parse import urljoin, urlsplit

import pytest
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import resolve
from django.utils.translation.trans_real import DjangoTranslation

from approvals.deciding import reject
from office.models import Event
from sites.services import open_form
from tests.support import KEY, speak
from tests.support.forms import forms_of

MARKUP = "\"'><x-planted x-init=alert(1)>"
VISITS_TO_A_PAGE = 12


@pytest.fixture
def planted(owner, make_api):
    api = make_api(MARKUP)
    new = {"base_version": 0, "note": MARKUP}
    api.ok(
        "write", path="departments/sales/page.md", body=f"# {MARKUP}\n{MARKUP}", base_version=1, note=MARKUP
    )
    api.ok("write", path="skills/a/SKILL.md", body=f"---\nname: a\ndescription: a{MARKUP}\n---\n", **new)
    api.ok("write", path="gone.md", body=MARKUP, **new)
    api.ok("delete_file", path="gone.md", base_version=1, note=MARKUP)
    api.refused("secret_found", "write", path="a.md", body=KEY, **new)
    for path in ("rules/a.md", "templates/a.html"):
        api.ok("propose", kind="file_change", path=path, body=MARKUP, **new)
    decided = api.ok("propose", kind="file_change", path="rules/b.md", body=MARKUP, **new)
    reject(actor=owner, id=decided["id"], reply=MARKUP)
    details = {"name": MARKUP, "organisation": MARKUP, "tags": [MARKUP], "notes": MARKUP}
    person, _namesake = (api.ok("save_person", emails=[f"{n}@example.com"], **details) for n in "ab")
    data = {
        MARKUP: MARKUP,
        "name": MARKUP,
        "status": MARKUP,
        "currency": MARKUP,
        "amount": 5,
        "date": "2099-01-01",
    }
    for key in (MARKUP, "other"):
        record = api.ok(
            "create_record",
            module="bookings",
            department="sales",
            data=data,
            key=key,
            person=person["id"],
            note=MARKUP,
        )
    api.ok("propose", kind="record_delete", records=[{"id": record["id"], "base_version": 1}], note=MARKUP)
    api.ok("claim_task", id=api.ok("create_task", department="sales", title=MARKUP, details=MARKUP)["id"])
    api.ok("ask_owner", question=MARKUP, choices=[MARKUP])
    finished = api.ok(
        "claim_task", id=api.ok("create_task", department="sales", title=MARKUP, repeat="day")["id"]
    )
    api.ok("release_task", id=finished["id"], done=True, note=MARKUP)
    api.ok("deploy_site", site="shop", files={"index.html": MARKUP}, **new)
    open_form(actor=owner, site="shop", module="bookings", notify=False)
    api.client.post(
        "/sites/shop/forms/bookings", {"name": f"Not {MARKUP}", "email": "a@example.com", MARKUP: MARKUP}
    )
    assert Event.objects.filter(actor__kind="visitor").exists()
    return api.agent


def crawl(client, agent):
    """Gives each HTML page with its address."""
    queue = ["/admin/", f"/admin/activity/?actor={agent.pk}", "/admin/dossier/search/?q=planted", "/api/docs"]
    seen, visits = set(queue), {}
    while queue:
        url = queue.pop(0)
        name = resolve(urlsplit(url).path).view_name
        visits[name] = visits.get(name, 0) + 1
        if visits[name] > VISITS_TO_A_PAGE:
            continue
        response = client.get(url, follow=True)
        assert response.status_code == 200, url
        if not response["Content-Type"].startswith("text/html"):
            response.getvalue()
            continue
        yield url, response
        links = {
            urljoin(url, unescape(link)) for link in re.findall(r'<a [^>]*href="([^"#]+)', response.text)
        }
        queue += sorted(link for link in links - seen if link.startswith(("/admin/", "/accounts/")))
        seen |= links


def test_agents_text_stays_text_and_no_script_is_inline(owner_client, planted):
    pages = dict(crawl(owner_client, planted))
    assert len({resolve(urlsplit(url).path).view_name for url in pages}) > 50
    for url, page in pages.items():
        assert "<x-planted" not in page.text, url
        assert not re.search(r"<script(?![^>]*(src=|application/json))|<[^>]* on[a-z]+=", page.text), url
        assert "script-src 'self' 'unsafe-eval'" in [
            part.strip() for part in page["Content-Security-Policy"].split(";")
        ]


def test_each_form_sent_twice_acts_once_and_answers_the_same(owner_client, planted):
    forms = {
        (resolve(urlsplit(form.action).path).view_name, form.button): form
        for _url, page in crawl(owner_client, planted)
        for form in forms_of(page)
    }
    accepted = set()
    for (name, _button), form in forms.items():
        first_tap, second_tap = (Client(enforce_csrf_checks=True) for _ in range(2))
        first_tap.cookies, second_tap.cookies = deepcopy(owner_client.cookies), deepcopy(owner_client.cookies)
        # Each form meets the company as it was planted.
        with transaction.atomic():
            first = form.send(first_tap)
            with CaptureQueriesContext(connection) as queries:
                second = form.send(second_tap)
            transaction.set_rollback(True)
        assert first.status_code == second.status_code < 400, form.action
        if "Content-Disposition" not in first:
            assert (second.serialize(), second.cookies) == (first.serialize(), first.cookies), form.action
            assert all(query["sql"].startswith("SELECT") for query in queries), form.action
        if first.status_code == 302:
            accepted.add(name)
    assert len(accepted) > 30


def test_no_page_shows_english_in_french(owner, owner_client, planted, monkeypatch):
    """Unfold's and allauth's strings too: whatever a page asks the catalogues for."""
    untranslated, translate = set(), DjangoTranslation.gettext

    def watched(self, message):
        is_no_english = re.fullmatch(r"[A-Z_]+|Français", message)
        if self.language() == "fr" and message not in self._catalog and not is_no_english:
            untranslated.add(message)
        return translate(self, message)

    speak(owner, "fr")
    monkeypatch.setattr(DjangoTranslation, "gettext", watched)
    assert all('lang="fr"' in page.text for _url, page in crawl(owner_client, planted))
    # drf-spectacular asks for this one while it describes an operation that takes no argument.
    assert untranslated <= {"No response body"}
