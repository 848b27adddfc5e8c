"""The admin's lists, and their bulk actions."""

import pytest
from django.contrib import admin
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from approvals.deciding import reject
from office.admin import lists
from office.models import Event, Task
from office.tasks import create_task
from people.models import Person
from people.services import create_person
from tests.support import KEY, stored_text
from tests.support.browser import assert_fits

LISTS = ["people", "tasks", "agents", "staff", "proposals", "guard"]
PEOPLE, TASKS = "/admin/people/", "/admin/tasks/"


@pytest.fixture
def add_rows(owner, make_api):
    def add_rows(name):
        api = make_api(name)
        create_person(actor=owner, name=name, tags=["client"])
        api.ok("claim_task", id=api.ok("create_task", department="sales", title=name)["id"])
        new = {"path": f"rules/{name}.md", "base_version": 0, "note": "Why"}
        reject(actor=owner, id=api.ok("propose", kind="file_change", body="Text", **new)["id"], reply="No")
        api.refused("secret_found", "write", **{**new, "path": "a.md"}, body=KEY)

    return add_rows


@pytest.fixture
def people(owner):
    return [create_person(actor=owner, name=name) for name in ("Anne Roux", "Éloïse Roux", "Zoé Blanc")]


def rows(client, url, **query):
    return [str(row) for row in client.get(url, query).context["cl"].result_list]


def act(client, url, action, ticked, **more):
    data = {"action": action, "_selected_action": [row.pk for row in ticked], **more}
    return client.post(url, data, follow=True)


def test_the_lists_pass_djangos_checks(owner_client):
    owner_client.get(PEOPLE)
    assert admin.site.check(None) == []


def test_more_rows_cost_no_more_queries(owner_client, add_rows):
    def queries(name):
        with CaptureQueriesContext(connection) as made:
            assert rows(owner_client, reverse(f"admin:{name}"))
        return len(made)

    add_rows("one")
    owner_client.get(PEOPLE)
    few = [queries(name) for name in LISTS]
    add_rows("two")
    assert [queries(name) for name in LISTS] == few


@pytest.mark.parametrize("name", LISTS)
def test_a_list_searches_and_ignores_what_it_does_not_offer(owner_client, add_rows, name):
    add_rows("one")
    url = reverse(f"admin:{name}")
    everything = rows(owner_client, url)
    assert rows(owner_client, url, search="nowhere " * 2000) == []
    assert rows(owner_client, url, page="99", o="x.99", password__startswith="z", id="0") == everything
    assert sorted(rows(owner_client, url, o="-1.2.3.4.5")) == sorted(everything)


def test_people_are_searched_and_sorted_whatever_their_accents(staff_client, people):
    assert rows(staff_client, PEOPLE, search="eloise") == ["Éloïse Roux"]
    assert rows(staff_client, PEOPLE, o="-1") == ["Zoé Blanc", "Éloïse Roux", "Anne Roux"]


def test_tagging_makes_a_version_of_those_who_lacked_the_tag(staff, staff_client, people):
    assert "to 1 person" in act(staff_client, PEOPLE, "add_tags", people[:1], tags="VIP").text
    again = act(staff_client, PEOPLE + "?search=roux", "add_tags", people[:1], tags="vip", select_across="on")
    assert "to 1 person" in again.text
    assert rows(staff_client, PEOPLE, tag="vip") == ["Anne Roux", "Éloïse Roux"]
    assert [person.history.count() for person in people] == [2, 2, 1]
    assert Event.objects.filter(actor=staff, kind="person", action="changed").count() == 2


@pytest.mark.parametrize("tags", [" ", KEY, "x" * 101], ids=["blank", "secret", "long"])
def test_a_refused_tag_is_explained_and_tags_nobody(staff_client, people, tags):
    assert "notice error" in act(staff_client, PEOPLE, "add_tags", people, tags=tags).text
    assert not any(person.tags for person in Person.objects.all())


def test_too_large_a_selection_changes_nothing(staff_client, people, monkeypatch):
    monkeypatch.setattr(lists, "MOST_CHANGED_AT_ONCE", 2)
    before = stored_text()
    assert "at most 2" in act(staff_client, PEOPLE, "add_tags", people[:1], tags="a", select_across="on").text
    assert stored_text() == before


@pytest.mark.parametrize(("url", "action"), [(PEOPLE, "export"), (TASKS, "finish")])
@pytest.mark.parametrize("id", ["nonsense", "9" * 40])
def test_a_tick_that_is_no_id_is_a_bad_request(owner_client, url, action, id):
    assert owner_client.post(url, {"action": action, "_selected_action": id}).status_code == 400


@pytest.mark.parametrize(("more", "count"), [({}, 1), ({"select_across": "on"}, 2)])
def test_an_export_holds_the_ticked_people_or_the_whole_search(staff_client, people, more, count):
    page = act(staff_client, PEOPLE + "?search=roux", "export", people[:1], **more)
    file = staff_client.get(page.redirect_chain[-1][0] + "&format=csv").text
    assert (page.context["count"], file.count("Roux"), "Blanc" in file) == (count, count, False)


def test_ticked_tasks_are_finished_on_a_phone(owner, open_page):
    for department, title in [("sales", "Call"), ("sales", "Write"), ("finance", "Pay")]:
        create_task(actor=owner, department=department, title=title)
    page = open_page(owner, width=390)
    page.goto(TASKS + "?department=sales")
    page.locator(".action-toggle").check()
    assert_fits(page)
    page.get_by_role("button", name="Finish the ticked tasks").click()
    page.get_by_text("2 tasks finished.").wait_for()
    assert [task.title for task in Task.objects.filter(done_at=None)] == ["Pay"]
    assert Event.objects.filter(actor=owner, action="completed").count() == 2
    page.goto(TASKS)
    page.get_by_role("button", name="Mark as done").click()
    page.get_by_text("The task is done.").wait_for()
