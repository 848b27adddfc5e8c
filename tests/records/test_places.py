from datetime import date
from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from records.archives import archive_records
from records.models import Record
from records.modules import create_module, get_module
from records.services import create_record, delete_record
from records.shapes.services import describe_module
from records.transfer.files import read_records
from records.transfer.importing import import_records
from tests.desk.activity.undoing import reasons, undo_all
from tests.records.test_form import open_record, submit

SLOT = {"class": "Émaillage", "date": "2099-03-04", "time": "09:00"}
LATER = {**SLOT, "time": "11:00"}


@pytest.fixture
def limit(owner):
    create_module(actor=owner, label="Bookings", department="sales")

    def limit(places, **more):
        capacity = {"per": list(SLOT), "places": places, **more}
        describe_module(actor=owner, name="bookings", shape={"capacity": capacity})

    return limit


@pytest.fixture
def book(api):
    return lambda **data: api.ok("create_record", module="bookings", data={**SLOT, **data})


def assert_full(api, **data):
    return api.refused("slot_full", "create_record", module="bookings", data={**SLOT, **data})


def change(record, **data):
    return {"id": record["id"], "base_version": record["version"], "data": data}


@pytest.mark.parametrize(
    "spelling",
    [
        {},
        {"time": "9h"},
        {"time": "9:00 AM"},
        {"time": "9h00 - 10h30"},
        {"class": " EMAILLAGE\u200b "},
        {"class": ["Émaillage"]},
        {"date": "04/03/2099"},
        {"date": "mercredi 4 mars 2099"},
        {"date": "2099-03-04T08:00Z", "time": ""},
    ],
)
def test_a_full_slot_is_full_however_it_is_spelt(api, limit, book, spelling):
    limit(1)
    book()
    error = assert_full(api, **spelling)
    assert (error["places"], error["taken"]) == (1, 1)
    book(**LATER)


def test_a_time_written_in_the_date_opens_no_second_slot_that_day(api, limit, book):
    limit(1, per=["class", "date"])
    book()
    assert_full(api, date="2099-03-04T09:00", time="")


def test_dates_that_hold_their_time_stay_slots_of_a_moment(api, limit, book):
    limit(1, per=["date"])
    book(date="2099-03-04T09:00", time="")
    book(date="2099-03-04T11:00", time="")
    book(date="2099-03-05")
    book(date="2099-03-04T15:00", time="")
    assert_full(api, date="2099-03-04T11:00", time="")


def test_whoever_writes_a_record_that_is_in_no_slot_is_told(api, limit, book):
    limit(1)
    assert book()["warnings"] == []
    [told] = book(time="")["warnings"]
    assert (told["code"], "“time”" in told["message"]) == ("no_slot", True)
    rows = [{"data": LATER}, {"data": {**SLOT, "class": ""}}]
    [told] = api.ok("save_records", module="bookings", rows=rows)["warnings"]
    assert (told["code"], len(told["rows"])) == ("no_slot", 1)


def test_places_go_by_the_first_field_and_a_record_takes_its_size(api, limit, book):
    limit({"emaillage": 4, "*": 1}, size="seats")
    book(seats="3 adults")
    assert "only 1 place left" in assert_full(api, seats=2)["message"]
    book()
    book(**{"class": "Wheel"})
    assert_full(api, **{"class": "Wheel"})
    for silly in (0, -3, 1.5, "many", True):
        api.refused("invalid_data", "create_record", module="bookings", data={**SLOT, "seats": silly})


def test_a_change_needs_a_place_only_where_it_asks_for_more(api, limit, book):
    first, second, later = book(seats=1), book(), book(**LATER)
    limit(1, size="seats")

    first = api.ok("update_record", **change(first, status="attended", time="9h"))
    api.refused("slot_full", "update_record", **change(first, seats=2))
    api.refused("slot_full", "update_record", **change(later, time="09:00"))
    second = api.ok("update_record", **change(second, status="Annulée"))
    api.refused("slot_full", "update_record", **change(second, status="confirmed"))
    api.ok("update_record", **change(first, status="failed"))
    api.ok("update_record", **change(second, status="confirmed"))


def test_an_agent_can_neither_lift_the_owner_s_limit_nor_explain_it_away(api, limit, book):
    limit(1)
    book(status="booked")
    for capacity in (None, {"per": ["date"], "places": 99}):
        api.refused("forbidden", "describe_module", module="bookings", shape={"capacity": capacity})
    api.ok("describe_module", module="bookings", shape={"not_counted": ["booked"]})
    assert_full(api)


def test_archived_records_keep_their_places(api, owner, limit, book):
    limit(1)
    book()
    archive_records(actor=owner, module="bookings", before=date(2100, 1, 1))
    assert_full(api)


def test_the_first_rows_of_a_batch_get_the_places_for_the_work_of_one_row(api, limit):
    limit(12)
    rows = [{"data": SLOT, "person": {"name": f"Guest {n}"}} for n in range(200)]
    with CaptureQueriesContext(connection) as queries:
        saved = api.ok("save_records", module="bookings", rows=rows)

    assert [each["row"] for each in saved["refused"]] == list(range(12, 200))
    assert {(each["error"]["code"], each["error"]["taken"]) for each in saved["refused"]} == {
        ("slot_full", 12)
    }
    assert len(api.ok("query", sql="select id from _people")["rows"]) == 12
    assert len(queries) < 100


def test_a_row_that_is_refused_for_another_reason_takes_no_place(api, limit):
    limit(1)
    rows = [{"data": SLOT, "person": str(uuid4())}, {"data": SLOT}]
    saved = api.ok("save_records", module="bookings", rows=rows)
    assert (saved["created"], [each["error"]["code"] for each in saved["refused"]]) == (1, ["not_found"])


def test_a_batch_may_swap_two_full_slots(api, limit, book):
    limit(1)
    rows = [change(book(), time="11:00"), change(book(**LATER), time="09:00")]
    assert api.ok("save_records", module="bookings", rows=rows)["updated"] == 2


def test_a_batch_may_not_take_a_record_through_a_full_slot(api, limit, book):
    limit(1)
    book(**LATER)
    moved = book()
    steps = [(1, "10:00"), (2, "11:00"), (3, "12:00"), (2, "09:00")]
    rows = [change({**moved, "version": version}, time=time) for version, time in steps]
    saved = api.ok("save_records", module="bookings", rows=rows)
    refused = {each["row"]: each["error"]["code"] for each in saved["refused"]}
    assert (saved["updated"], refused) == (2, {1: "slot_full", 2: "stale_version"})


def test_an_import_and_its_preview_refuse_the_rows_that_overfill(owner, limit):
    limit(2)
    text = "class,date,time,name\n" + "".join(f"Wheel,2099-03-04,9h,{name}\n" for name in "ABC")
    for dry_run in (True, False):
        file = read_records(text.encode(), module="bookings")
        report = import_records(actor=owner, module="bookings", file=file, dry_run=dry_run)
        [refused] = report.refused
        assert (report.added, "is full" in str(refused)) == (2, True)
    assert Record.objects.count() == 2


def test_undo_says_that_the_place_has_been_taken_since(api, owner, agent, limit):
    limit(1)
    record = create_record(actor=owner, module="bookings", data=SLOT)
    api.ok("update_record", id=str(record.id), base_version=1, data={"time": "11:00"})
    create_record(actor=owner, module="bookings", data=SLOT)

    [reason] = reasons(undo_all(owner, agent)).values()
    assert "is full" in reason


def test_the_owner_alone_goes_over_and_only_when_told(owner_client, staff_client, limit, book):
    limit(1)
    book()
    later = book(**LATER)
    for client in (staff_client, owner_client):
        refused = submit(client, open_record(client, later), time="09:00")
        assert "is full" in refused.text
        assert ("Save anyway" in refused.text) == (client is owner_client)
        assert Record.objects.get(id=later["id"]).version == 1
        submit(client, refused, overbook="")
    assert Record.objects.get(id=later["id"]).data == SLOT


def test_the_owner_restores_into_a_full_slot_only_when_told(owner, owner_client, limit, book):
    limit(1)
    record = delete_record(actor=owner, id=book()["id"], base_version=1)
    book()
    url, sent = reverse("admin:record_restore", args=[record.id]), {"base_version": 2, "version": 1}

    assert "Restore it anyway" in owner_client.post(url, sent, follow=True).text
    assert get_module("bookings").count == 1
    owner_client.post(url, {**sent, "overbook": "1"})
    assert get_module("bookings").count == 2


def test_the_owner_sets_and_removes_the_places_in_plain_words(owner_client, limit, book):
    book()
    url = reverse("admin:module_places", args=["bookings"])
    sent = {"places": 12, "per": ["date", "class"], "exceptions": "Émaillage : 8"}

    assert "Choose one of the fields" in owner_client.post(url, sent).text
    assert "a colon and a number" in owner_client.post(url, {**sent, "exceptions": "Wheel"}).text
    assert "7 places left" in owner_client.post(url, {**sent, "by": "class"}, follow=True).text
    assert get_module("bookings").shape == {
        "capacity": {"per": ["class", "date"], "places": {"Émaillage": 8, "*": 12}}
    }
    owner_client.post(url, {"per": ["date"]})
    assert get_module("bookings").shape == {}
