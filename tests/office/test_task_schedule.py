from datetime import UTC, date, datetime

import pytest
from django.urls import reverse
from django.utils import timezone

from office.models import Task
from office.tasks import release_task
from tests.desk.activity.undoing import take_back, undo_all


@pytest.fixture
def set_clock(monkeypatch):
    def set_to(moment):
        monkeypatch.setattr(timezone, "now", lambda: datetime.fromisoformat(moment).replace(tzinfo=UTC))

    return set_to


def create(api, **schedule):
    return api.ok("create_task", department="sales", title="Report", **schedule)


def finish(api, task):
    """Gives the newest task."""
    api.ok("claim_task", id=task["id"])
    api.ok("release_task", id=task["id"], done=True, note="Sent")
    return api.ok("list_tasks")["tasks"][0]


def offered(api):
    listed = [task["id"] for task in api.ok("list_tasks", status="open")["tasks"]]
    assert sorted(listed) == sorted(task["id"] for task in api.ok("briefing")["tasks"])
    return listed


@pytest.mark.parametrize(
    ("repeat", "due", "finished", "following"),
    [
        ("day", "2031-03-03", "2031-03-03", "2031-03-04"),
        ("day", "2031-03-03", "2031-03-09", "2031-03-10"),
        ("week", "2031-03-03", "2031-03-01", "2031-03-10"),
        ("week", "2031-03-03", "2031-03-10", "2031-03-17"),
        ("week", "2031-03-03", "2031-03-26", "2031-03-31"),
        ("month", "2031-12-15", "2031-12-15", "2032-01-15"),
        ("month", "2031-01-15", "2031-04-02", "2031-04-15"),
    ],
)
def test_the_next_keeps_the_rhythm_however_late(api, set_clock, repeat, due, finished, following):
    set_clock(f"{finished}T12:00")
    made = finish(api, create(api, due=due, repeat=repeat))
    assert (made["due"], made["repeat"], made["status"], made["notes"]) == (following, repeat, "open", [])


def test_a_monthly_task_goes_back_to_the_31st(api, set_clock):
    set_clock("2032-01-31T12:00")
    task = create(api, repeat="month")
    assert [(task := finish(api, task))["due"] for _ in range(3)] == [
        "2032-02-29",
        "2032-03-31",
        "2032-04-30",
    ]


def test_the_next_is_offered_from_its_day_in_the_companys_time_zone(api, set_clock):
    set_clock("2031-03-03T12:00")
    following = finish(api, create(api, repeat="day"))
    set_clock("2031-03-03T22:59")
    assert offered(api) == []
    set_clock("2031-03-03T23:00")
    assert offered(api) == [following["id"]]


def test_the_briefing_puts_what_is_due_first(api, set_clock):
    set_clock("2031-03-03T12:00")
    days = [None, "2031-04-01", "2031-03-03", "2031-02-01"]
    undated, later, today, late = (create(api, due=due)["id"] for due in days)
    assert [task["id"] for task in api.ok("briefing")["tasks"]] == [late, today, undated, later]


def test_finishing_twice_makes_one_next(owner, api):
    task = create(api, repeat="week")
    finish(api, task)
    release_task(actor=owner, id=task["id"], done=True)
    release_task(actor=owner, id=task["id"])
    finish(api, task)
    assert Task.objects.count() == 2


def test_undo_removes_the_next_and_finishing_again_never_doubles_it(owner, api, make_api):
    task, other = create(api, repeat="week"), make_api("Other")
    following = finish(other, task)
    outcome = undo_all(owner, other.agent)
    assert api.ok("list_tasks")["tasks"] == [{name: task[name] for name in task if name != "warnings"}]
    assert finish(api, task) == following
    take_back(owner, outcome)
    assert Task.objects.count() == 2


@pytest.mark.parametrize("schedule", [{"due": "2031-02-30"}, {"due": "9999-12-31"}, {"repeat": "year"}])
def test_an_impossible_schedule_is_refused(api, schedule):
    refusal = api.refused("invalid_arguments", "create_task", department="sales", title="A", **schedule)
    assert list(refusal["fields"]) == list(schedule)


def test_the_owner_schedules_a_task_and_stops_it_repeating(owner, owner_client):
    form = {"title": "Report", "department": "sales", "due": "2099-01-31", "repeat": "month"}
    listed = owner_client.post(reverse("admin:task_new"), form, follow=True).text
    assert all(words in listed for words in ("offered it on its day", "2099", "Every month"))

    task = Task.objects.get()
    owner_client.post(reverse("admin:task_schedule", args=[task.id]), {"due": "2099-02-01", "repeat": ""})
    release_task(actor=owner, id=task.id, done=True)
    assert list(Task.objects.values_list("due", "repeat")) == [(date(2099, 2, 1), "")]
