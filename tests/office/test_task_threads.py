from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from office import tasks
from office.models import Event, Task
from tests.desk.activity.undoing import take_back, undo_all
from tests.support import KEY


@pytest.fixture
def task(api):
    return api.ok("create_task", department="sales", title="Call back")["id"]


def texts(task):
    return [note["text"] for note in task["notes"]]


def test_notes_come_with_the_task_to_the_next_agent(api, make_api, task):
    api.ok("claim_task", id=task)
    other = make_api("Other")
    assert other.ok("note_task", id=task, note="She is away")["status"] == "held"
    api.ok("release_task", id=task, note="Don’t ring twice")

    claimed = other.ok("claim_task", id=task)
    assert texts(claimed) == ["She is away", "Don’t ring twice"]
    assert claimed["notes"][1]["by"] == {"kind": "agent", "name": "Claude"}
    assert claimed["url"].endswith(f"/admin/tasks/{task}/")
    assert other.ok("briefing")["tasks"] == other.ok("list_tasks")["tasks"] == [claimed]


def test_a_note_that_an_earlier_release_logged_is_in_the_thread(api, task):
    Event.objects.create(
        actor=api.agent, action="released", kind="task", key=task, target=task, note="Two left"
    )
    assert texts(api.ok("claim_task", id=task)) == ["Two left"]


def test_a_note_is_checked_like_any_text(api, make_api, task):
    api.refused("secret_found", "note_task", id=task, note=KEY)
    for note in (" ", "a" * 1001):
        api.refused("invalid_arguments", "note_task", id=task, note=note)
    make_api("Clerk", departments=["finance"]).refused("forbidden", "note_task", id=task, note="Mine")
    noted = api.ok("note_task", id=task, note="Ring 06 39 98 41 27")
    assert ([warning["code"] for warning in noted["warnings"]], len(noted["notes"])) == (["contact_found"], 1)


def test_a_long_thread_is_bounded_and_lists_say_what_they_leave_out(api, task, monkeypatch):
    monkeypatch.setattr(tasks, "MOST_NOTES", 12)
    for number in range(12):
        tasks.note_task(actor=api.agent, id=task, note=str(number))
    api.refused("limit_reached", "note_task", id=task, note="One more")
    [listed], [briefed] = api.ok("list_tasks")["tasks"], api.ok("briefing")["tasks"]
    assert (listed["earlier_notes"], briefed["earlier_notes"], texts(briefed)) == (2, 9, ["9", "10", "11"])
    assert len(api.ok("claim_task", id=task)["notes"]) == 12


def test_undo_withdraws_an_agents_notes_and_leaves_the_rest(owner, api, make_api, task):
    other = make_api("Other")
    other.ok("note_task", id=task, note="Wrong")
    api.ok("claim_task", id=task)
    api.ok("note_task", id=task, note="Right")

    outcome = undo_all(owner, other.agent)
    [shown] = api.ok("list_tasks")["tasks"]
    assert (texts(shown), shown["status"], outcome.left) == (["Right"], "held", [])
    assert undo_all(owner, other.agent).steps == []
    take_back(owner, outcome)
    assert texts(api.ok("claim_task", id=task)) == ["Wrong", "Right"]


def test_the_owner_and_the_departments_staff_write_in_the_thread(api, owner_client, staff_client, task):
    page = reverse("admin:task", args=[task])
    owner_client.post(page, {"note": "Be brief\r\nand kind"})
    shown = staff_client.post(page, {"note": "She came in"}, follow=True).text
    assert ("Be brief" in shown, "Mark as done" in shown) == (True, False)
    assert texts(api.ok("claim_task", id=task)) == ["Be brief\nand kind", "She came in"]

    elsewhere = reverse("admin:task", args=[api.ok("create_task", department="finance", title="Pay")["id"]])
    assert staff_client.post(elsewhere, {"note": "Mine"}).status_code == 403
    assert owner_client.get(reverse("admin:task", args=[10**30])).status_code == 404


def test_the_home_page_shows_what_was_lately_finished_with_its_closing_note(owner, api, owner_client, task):
    api.ok("claim_task", id=task)
    api.ok("release_task", id=task, done=True, note="She will come on Monday")
    assert "She will come on Monday" in owner_client.get("/admin/").text

    tasks.release_task(actor=owner, id=task)
    tasks.release_task(actor=owner, id=task, done=True)
    assert owner_client.get("/admin/").context["finished"] == [(Task.objects.get(), None)]
    Task.objects.update(done_at=timezone.now() - timedelta(days=8))
    assert "Lately finished" not in owner_client.get("/admin/").text
