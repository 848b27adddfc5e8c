from datetime import timedelta

import pytest
from django.utils import timezone

from office.models import Event, Task
from office.refusals import Refusal
from records.modules import get_module, remove_module, update_module
from records.services import create_record, delete_record, restore_record, update_record


def hold_a_task(api, department="finance"):
    task = api.ok("create_task", department=department, title="Tidy up")
    return api.ok("claim_task", id=task["id"])["id"]


@pytest.mark.parametrize("task", ["none", "other department", "another agent's", "run out", "held"])
@pytest.mark.parametrize("protected", [False, True])
@pytest.mark.parametrize("writers", ["agent", "agent agent", "owner", "agent owner", "owner agent"])
def test_an_agent_deletes_only_when_all_three_conditions_hold(api, make_api, owner, writers, protected, task):
    first, *others = [{"agent": api.agent, "owner": owner}[name] for name in writers.split()]
    record = create_record(actor=first, module="payments", department="finance", data={"amount": 1})
    for writer in others:
        record = update_record(actor=writer, id=record.id, base_version=1, data={"amount": 2})
    update_module(actor=owner, name="payments", protected=protected)
    if task != "none":
        holder = make_api("Other") if task == "another agent's" else api
        hold_a_task(holder, "sales" if task == "other department" else "finance")
    if task == "run out":
        Task.objects.update(held_until=timezone.now() - timedelta(seconds=1))

    status, answer = api.call("delete_record", id=str(record.id), base_version=record.version)

    expected = "approval_required" if "owner" in writers or protected else "task_required"
    if (expected, task) == ("task_required", "held"):
        assert (status, answer["version"]) == (200, record.version + 1)
        api.refused("not_found", "read_record", id=record.id)
    else:
        assert (status, answer["error"]["code"]) == (403, expected)
        assert answer["error"]["proposal_kind"] == "record_delete"
        api.ok("read_record", id=record.id)


def test_a_deletion_records_its_task_keeps_the_past_and_frees_the_key(api, add):
    id, task = add(key="a")["id"], hold_a_task(api)
    api.refused("stale_version", "delete_record", id=id, base_version=2)

    api.ok("delete_record", id=id, base_version=1, note="Entered twice")

    assert api.ok("history", record=id)["events"][0]["details"] == {"module": "payments", "task": task}
    assert api.ok("read_record", id=id, version=1)["data"] == {"amount": 10}
    assert api.ok("find_records", module="payments")["total"] == 0
    assert add(key="a")["id"] != id


def test_an_approved_deletion_is_credited_to_the_agent(owner, agent, add):
    record = delete_record(actor=owner, id=add()["id"], base_version=1, note="Twice", credit=agent)

    event = Event.objects.latest("id")
    assert (event.actor_id, event.details["approved_by"]) == (agent.id, owner.name)
    assert record.history.get(version=2).history_user_id == agent.id


def test_only_the_owner_deletes_freely_credits_and_restores(owner, staff, agent, add):
    id = add(module="quotes", department="sales")["id"]
    for actor, credit in [(staff, None), (agent, owner)]:
        with pytest.raises(Refusal, match="Only the owner"):
            delete_record(actor=actor, id=id, base_version=1, credit=credit)
    with pytest.raises(Refusal, match="Only the owner"):
        restore_record(actor=agent, id=id, version=1, base_version=1)


def test_a_restore_is_a_new_version_that_leaves_who_wrote_it(api, owner, add):
    id = add()["id"]
    delete_record(actor=owner, id=id, base_version=1)
    remove_module(actor=owner, name="payments")

    restore_record(actor=owner, id=id, version=1, base_version=2)

    record = api.ok("read_record", id=id)
    assert (record["version"], record["written_by"], get_module("payments").count) == (3, "agents", 1)


def test_a_restore_is_refused_when_the_key_was_taken_meanwhile(owner, add):
    id = add(key="a")["id"]
    delete_record(actor=owner, id=id, base_version=1)
    add(key="a")
    with pytest.raises(Refusal, match="already has this key"):
        restore_record(actor=owner, id=id, version=1, base_version=2)
