"""Walks every admin URL, so that a new page is closed to staff until it is listed here."""

import re
import uuid

import pytest
from django.contrib import admin
from django.test import Client
from django.urls import reverse

from approvals.deciding import reject
from approvals.models import Proposal
from tests.support import KEY, stored_text

ENTRANCES = {"login", "logout"}
PEOPLE_PAGES = {
    "people",
    "person",
    "add_person",
    "edit_person",
    "person_history",
    "duplicate_people",
    "choose_twin",
    "merge_people",
    "distinct_people",
    "settle_suggestion",
    "import_people",
    "preview_people_import",
    "export_people",
    "record_people",
}
LISTS_OF_THEIR_OWN = {"index", "today", "today_status", "modules", "records_import", "records_import_preview"}
PAGES_OF_ONE_MODULE = {"module", "record", "record_new", "module_import", "module_export", "task"}
PAGES_OF_ONE_MODULE |= {"record_templates", "record_document", "record_print"}
PAGES_OF_THEIR_OWN_WORK = {"job", "job_answer", "people_import_report", "records_import_report"}
SHARED_PAGES = {"shared_files", "shared_file"}
FORM = {"decision": "yes", "base_version": 1, "body": "Changed", "name": "Changed", "understood": "on"}


@pytest.fixture
def urls(api):
    """Each page's address, about things that exist and belong to the finance department."""
    record = api.ok("create_record", module="payroll", department="finance", data={"salary": "Confidential"})
    proposal = api.ok(
        "propose", kind="file_change", path="rules/a.md", body="Confidential", base_version=0, note="Why"
    )
    task = api.ok("create_task", department="finance", title="Confidential")
    by_name = {"path": "company.json", "name": "payroll", "module": "payroll", "pk": proposal["id"]}
    by_type = {"uuid": record["id"], "int": task["id"], "str": "finance"}

    def filled(match):
        kind, _colon, name = match[1].rpartition(":")
        return by_name.get(name) or (str(uuid.uuid4()) if name == "upload" else by_type[kind])

    pages = [page for page in admin.site.get_urls() if page.name not in ENTRANCES]
    return {page.name: "/admin/" + re.sub("<(.*?)>", filled, str(page.pattern)) for page in pages}


def answers(client, url):
    return [client.get(url), client.post(url, FORM)]


@pytest.mark.parametrize("with_token", [False, True], ids=["stranger", "agent"])
def test_strangers_and_agents_are_sent_to_sign_in_from_every_page(api, urls, with_token):
    client, before = api.client if with_token else Client(), stored_text()
    for url in urls.values():
        assert {answer.get("Location", "").partition("?")[0] for answer in answers(client, url)} == {
            reverse("admin:login")
        }, url
    assert stored_text() == before


def test_staff_reach_only_the_people_list_and_their_own_departments_records(staff_client, urls):
    for name, url in urls.items():
        before = stored_text()
        got = answers(staff_client, url)
        assert not any(b"Confidential" in answer.getvalue() for answer in got), url
        if name in PAGES_OF_ONE_MODULE | PAGES_OF_THEIR_OWN_WORK:
            assert {answer.status_code for answer in got} <= {403, 404, 405}, url
        elif name in SHARED_PAGES:
            assert not any(b"company.json" in answer.getvalue() for answer in got), url
        elif name not in PEOPLE_PAGES | LISTS_OF_THEIR_OWN:
            assert {answer.status_code for answer in got} == {403}, url
        elif name in LISTS_OF_THEIR_OWN:
            assert not any(b"payroll" in answer.getvalue().lower() for answer in got), url
        assert name in PEOPLE_PAGES or stored_text() == before, url


def test_staff_land_on_today(staff_client):
    assert staff_client.get(reverse("admin:index"))["Location"] == reverse("admin:today")


def test_no_page_changes_anything_on_a_get_or_without_its_csrf_token(owner, urls):
    client = Client(enforce_csrf_checks=True)
    client.force_login(owner.user)
    client.get(reverse("admin:index"))
    before = stored_text()
    for url in urls.values():
        got, posted = answers(client, url)
        assert (got.status_code < 500, posted.status_code) == (True, 403), url
    assert stored_text() == before


def test_no_list_saves_past_a_service_or_acts_on_a_get(owner, owner_client, api, urls):
    api.ok("save_person", name="Anne Roux")
    api.ok("create_task", department="sales", title="Call back")
    api.refused("secret_found", "write", path="a.md", body=KEY, base_version=0, note="Why")
    reject(actor=owner, id=Proposal.objects.get().pk, reply="No")
    pages = {url: owner_client.get(url) for url in urls.values()}
    lists = {url: page.context["cl"] for url, page in pages.items() if "cl" in (page.context or {})}
    assert {cl.model for cl in lists.values()} == set(admin.site._registry)
    before = stored_text()
    for url, cl in lists.items():
        pk = cl.result_list[0].pk
        ticked = {"_selected_action": pk, "tags": "new", "post": "yes"}
        for action in cl.model_admin.actions:
            owner_client.get(url, {**ticked, "action": action})
        owner_client.post(url, {**ticked, "action": "delete_selected"})
        owner_client.post(url, {"_save": "", "form-TOTAL_FORMS": 1, "form-0-id": pk, "form-0-name": "New"})
        for stock in ("add/", f"{pk}/change/", f"{pk}/delete/", f"{pk}/history/1/"):
            address = f"/admin/{cl.opts.app_label}/{cl.opts.model_name}/{stock}"
            assert owner_client.post(address, FORM).status_code == 404, address
    assert stored_text() == before
