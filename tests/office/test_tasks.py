from datetime import datetime, timedelta
from functools import partial

import pytest
from django.utils import timezone

from office.models import Task
from office.tasks import claim_task, release_task
from tests.support import KEY, at_once


@pytest.fixture
def task(api):
    return api.ok("create_task", department="finance", title="Check the March payments")["id"]


def listed(api, **filters):
    return [task["id"] for task in api.ok("list_tasks", **filters)["tasks"]]


def seconds_left(task):
    return (datetime.fromisoformat(task["held_until"]) - timezone.now()).total_seconds()


def test_a_claim_holds_for_half_an_hour_and_is_renewed(api, task):
    held = api.ok("claim_task", id=task)
    assert (held["status"], held["held_by"]) == ("held", {"kind": "agent", "name": "Claude"})
    assert 1700 < seconds_left(held) <= 1800
    assert seconds_left(api.ok("claim_task", id=task, seconds=14_400)) > 14_000
    for seconds in (0, 14_401):
        api.refused("invalid_arguments", "claim_task", id=task, seconds=seconds)


def test_another_agent_neither_takes_nor_releases_a_held_task(api, make_api, task):
    held, other = api.ok("claim_task", id=task), make_api("Other")
    assert other.refused("task_held", "claim_task", id=task)["held_until"] == held["held_until"]
    other.refused("task_not_held", "release_task", id=task)


def test_a_hold_that_ran_out_is_no_hold(api, make_api, task):
    api.ok("claim_task", id=task)
    Task.objects.update(held_until=timezone.now() - timedelta(seconds=1))

    [shown] = api.ok("list_tasks", status="open")["tasks"]
    assert (shown["status"], shown["held_by"], shown["held_until"]) == ("open", None, None)
    api.refused("task_not_held", "release_task", id=task, done=True)
    assert make_api("Other").ok("claim_task", id=task)["held_by"]["name"] == "Other"


def test_a_released_task_is_open_again_or_done(api, task):
    api.ok("claim_task", id=task)
    assert api.ok("release_task", id=task, note="Two left")["status"] == "open"
    api.ok("claim_task", id=task)
    assert api.ok("release_task", id=task, done=True)["status"] == "done"
    api.refused("already_decided", "claim_task", id=task)
    actions = [event["action"] for event in api.ok("history")["events"] if event["kind"] == "task"]
    assert actions == ["completed", "claimed", "released", "claimed", "created"]


def test_the_owner_frees_any_task(api, owner, task):
    api.ok("claim_task", id=task)
    release_task(actor=owner, id=task)
    assert listed(api, status="open") == [task]


def test_tasks_are_listed_by_department_and_status(api, task):
    other = api.ok("create_task", department="sales", title="Call back")["id"]
    api.ok("claim_task", id=other)
    assert listed(api) == [other, task]
    assert listed(api, department="finance") == listed(api, status="open") == [task]
    assert (listed(api, status="held"), listed(api, status="done")) == ([other], [])
    api.refused("unknown_department", "list_tasks", department="legal")


def test_a_narrowed_agent_reads_all_tasks_and_works_on_its_own(make_api, task):
    seller = make_api("Seller", departments=["sales"])
    assert listed(seller) == [task]
    seller.refused("forbidden", "claim_task", id=task)
    seller.refused("forbidden", "create_task", department="finance", title="Pay")


def test_tasks_refuse_secrets_blank_titles_and_unknown_ids(api, task):
    api.refused("secret_found", "create_task", department="sales", title="Use it", details=KEY)
    api.refused("invalid_arguments", "create_task", department="sales", title=" ")
    api.refused("not_found", "claim_task", id="nothing")
    api.ok("claim_task", id=task)
    api.refused("secret_found", "release_task", id=task, note=KEY)


@pytest.mark.django_db(transaction=True)
def test_simultaneous_claims_give_one_holder(make_api, task):
    agents = [make_api(f"Agent {number}").agent for number in range(8)]

    results = at_once([partial(claim_task, actor=agent, id=task) for agent in agents])

    assert sorted(getattr(result, "code", "held") for result in results) == ["held", *["task_held"] * 7]
