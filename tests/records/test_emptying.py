"""An agent can't empty what it may not delete."""

import pytest

from records.reading import get_record
from records.services import create_record, relink_records, update_record

BOOKING = {"day": "2027-03-01", "time": "19:30", "guests": 4, "wish": "Window"}


@pytest.fixture
def booking(owner):
    return str(create_record(actor=owner, module="tables", department="sales", data=BOOKING).id)


@pytest.mark.parametrize(
    "change",
    [
        {"data": {"gone": True}, "replace": True},
        {"data": {"day": None, "time": None, "wish": None}},
        {"data": {"day": "", "time": " ", "guests": [], "wish": {"a": {}}}},
        {"data": dict.fromkeys(BOOKING, "\u200b")},
    ],
)
def test_by_replace_by_patch_or_with_blanks(api, booking, change):
    refusal = api.refused("approval_required", "update_record", id=booking, base_version=1, **change)
    assert (refusal["proposal_kind"], get_record(booking).data) == ("record_delete", BOOKING)


def test_nor_in_a_batch_whose_other_rows_go_in(api, booking):
    emptying = {"id": booking, "base_version": 1, "data": {"day": None, "time": None, "wish": None}}
    answer = api.ok("save_records", module="tables", rows=[emptying, {"data": BOOKING}])
    assert [(each["row"], each["error"]["code"]) for each in answer["refused"]] == [(0, "approval_required")]
    assert (answer["created"], get_record(booking).data) == (1, BOOKING)


def test_nor_little_by_little_even_across_a_merge(api, owner, booking, make_person):
    ana, leo = make_person("Ana"), make_person("Léo")
    api.ok("update_record", id=booking, base_version=1, data={"day": None, "time": None}, person=str(ana.id))
    relink_records(actor=owner, person=ana, to=leo)
    api.refused("approval_required", "update_record", id=booking, base_version=3, data={"wish": None})


def test_the_measure_is_what_a_person_last_gave(api, owner, booking):
    update_record(actor=owner, id=booking, base_version=1, data={"guests": 2, "wish": "Bar"}, replace=True)
    api.ok("update_record", id=booking, base_version=2, data={"wish": None})


def test_its_own_record_needs_the_task_that_deleting_would(api):
    id = api.ok("create_record", module="notes", department="sales", data=BOOKING)["id"]
    emptying = {"id": id, "base_version": 1, "data": {"guests": 0}, "replace": True}
    api.refused("approval_required", "update_record", **emptying)
    api.ok("claim_task", id=api.ok("create_task", department="sales", title="Tidy")["id"])
    api.ok("update_record", **emptying)
