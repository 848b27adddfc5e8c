"""Departments, modules, tasks and proposals."""

import pytest
from django.urls import reverse
from django.utils import timezone

from desk.leaks.by_value import purge_value
from dossier.departments import remove_department
from office.departments import department_ids
from office.refusals import Refusal
from office.tasks import create_task, find_tasks, release_task
from records.modules import remove_module
from records.services import create_record, delete_record
from tests.desk.activity.undoing import reasons, take_back, undo_all


@pytest.fixture
def events_department(api, write):
    write(api.agent, "departments/events/page.md", "# Parties\n")
    record = api.ok("create_record", module="venues", department="events", data={"seats": 80})
    return record, api.ok("create_task", department="events", title="Find a band")


def holdings(api):
    return (
        "events" in department_ids(),
        [module["name"] for module in api.ok("list_modules")["modules"]],
        [task["title"] for task in api.ok("list_tasks")["tasks"]],
        len(api.ok("list_proposals", status="pending")["proposals"]),
    )


def test_all_of_them_go_and_come_back_in_one_step(api, owner, events_department):
    api.ok("propose", kind="file_change", path="rules/a.md", body="Text", base_version=0, note="Why")
    outcome = undo_all(owner, api.agent)
    assert (holdings(api), outcome.left) == ((False, [], [], 0), [])
    take_back(owner, outcome)
    assert holdings(api) == (True, ["venues"], ["Find a band"], 1)
    assert "department" not in {event["kind"] for event in api.ok("history")["events"]}


def test_what_others_have_taken_up_is_listed_with_a_link(
    api, make_api, owner, owner_client, events_department
):
    create_record(actor=owner, module="venues", data={"seats": 20})
    make_api("Other").ok("claim_task", id=events_department[1]["id"])
    outcome = undo_all(owner, api.agent)
    assert set(reasons(outcome)) == {"Events", "Venues", "Find a band"}
    assert {owner_client.get(left.subject.url).status_code for left in outcome.left} == {200}


def test_a_task_still_goes_after_a_value_was_purged_from_it(api, owner):
    api.ok("create_task", department="sales", title="Say marmelade at the door")
    purge_value(actor=owner, value="marmelade")
    assert (undo_all(owner, api.agent).left, list(find_tasks())) == ([], [])


def test_a_task_that_it_finished_or_holds_is_to_do_again(api, owner):
    finished, held = (create_task(actor=owner, department="sales", title=title) for title in "AB")
    since = timezone.now()
    for task in (finished, held):
        api.ok("claim_task", id=str(task.id))
    api.ok("release_task", id=str(finished.id), done=True)
    outcome = undo_all(owner, api.agent, since)
    assert find_tasks(status="open").count() == 2
    take_back(owner, outcome)
    assert list(find_tasks(status="done")) == [finished]


def test_an_emptied_department_can_be_removed(api, owner, owner_client, events_department):
    record, task = events_department
    api.ok("delete_file", path="departments/events/page.md", base_version=1, note="Over")
    with pytest.raises(Refusal, match="still holds"):
        remove_department(actor=owner, id="events")
    delete_record(actor=owner, id=record["id"], base_version=1)
    remove_module(actor=owner, name="venues")
    release_task(actor=owner, id=task["id"], done=True)

    url = reverse("admin:department_remove", args=["events"])
    assert url in owner_client.get(reverse("admin:department", args=["events"])).text
    owner_client.post(url)
    assert holdings(api) == (False, [], [], 0)
