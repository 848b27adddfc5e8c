from django.urls import reverse

from approvals.record_deletions import propose_record_deletion
from records.shapes.services import describe_module
from tests.records.test_form import open_record, submit

NEW = "/admin/records/in/bookings/new/"


def field_of(page, name):
    form = page.context["form"]
    return form.value_fields[list(form.kinds).index(name)]


def test_times_sort_as_times_alone_and_within_a_day(api, owner_client, fill):
    times = ["11h30", "15h", "9h", "10:00"]
    fill([{"date": "2027-03-04", "time": each} for each in times], module="bookings")
    expected = ["9h", "10:00", "11h30", "15h"]

    found = api.ok("find_records", module="bookings", order="time")["records"]
    assert [record["data"]["time"] for record in found] == expected
    rows = owner_client.get(reverse("admin:module", args=["bookings"]), {"order": "date"}).context["rows"]
    assert [record.data["time"] for record, _cells in rows] == expected


def test_one_record_without_a_time_does_not_take_it_from_the_next_form(owner_client, fill):
    fill([{"date": "2027-03-04T09:00"}, {"date": "2027-03-05"}], module="bookings")
    assert owner_client.get(NEW).context["form"].kinds == {"date": "moment"}


def test_a_new_booking_gets_a_time_and_the_day_that_was_on_show(owner_client, api, fill):
    fill([{"date": "2027-03-04", "name": "Iris"}], module="bookings")
    submit(owner_client, owner_client.get(NEW, {"day": "2027-03-09"}), time="9h")
    newest = api.ok("find_records", module="bookings")["records"][0]
    assert newest["data"] == {"date": "2027-03-09", "time": "09:00"}


def test_a_time_field_keeps_an_untouched_spelling_and_a_span(owner_client, api, add):
    records = [add({"time": each, "n": 1}, module="bookings") for each in ("9h", "9h-11h")]
    for record, shown in zip(records, ("09:00", "9h-11h"), strict=True):
        page = open_record(owner_client, record)
        assert field_of(page, "time").value() == shown
        submit(owner_client, page, n="2")
        assert api.ok("read_record", id=record["id"])["data"] == {**record["data"], "n": 2}


def test_statuses_and_repeated_values_are_offered_once_each(owner_client, fill):
    rows = zip(["Wheel", "Wheel", "wheel", "Glaze"], ["paid", "due", "paid", "late"], "ABCD", strict=True)
    fill([dict(zip(("class", "status", "note"), row, strict=True)) for row in rows], module="bookings")
    page = owner_client.get(NEW)
    offered = {name: sorted(field_of(page, name).field.in_use) for name in ("class", "status", "note")}
    assert offered == {"class": ["Glaze", "Wheel"], "status": ["due", "late", "paid"], "note": []}


def test_a_person_s_page_adds_up_what_they_paid_and_owe_for_who_may_see_it(
    owner_client, staff_client, fill, make_person
):
    person = make_person("Léa Varenne")
    amounts = [(30, "paid"), (12, "paid"), (7, "unpaid"), (99, "failed")]
    fill([{"amount": amount, "status": status} for amount, status in amounts], person=person.id)

    page = owner_client.get(person.get_absolute_url()).text
    assert "Paid <strong>€42.00" in page
    assert "Still to collect <strong>€7.00" in page
    assert "€" not in staff_client.get(person.get_absolute_url()).text


def test_cents_show_as_money_in_the_timeline_and_in_a_deletion_proposal(owner_client, api, agent, add):
    record = add({"amount": 4900, "currency": "eur"})
    describe_module(actor=agent, name="payments", shape={"unit": "cents"})
    api.ok("update_record", id=record["id"], base_version=1, data={"amount": 5900})
    records = [{"id": record["id"], "base_version": 2}]
    proposal = propose_record_deletion(actor=agent, records=records, note="Twice")[0]

    for url in (reverse("admin:activity"), reverse("admin:proposal", args=[proposal.pk])):
        text = owner_client.get(url).text
        assert ("59.00" in text, "5,900" in text) == (True, False), url
