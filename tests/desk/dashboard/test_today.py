from datetime import time

import pytest
from django.urls import reverse

from office.tasks import create_task
from people.services import create_person
from records.briefs import Brief
from records.models import Record
from records.modules import get_module
from records.services import create_record, update_record
from records.shapes.queries import reader_for, shape_of
from records.shapes.services import describe_module
from tests.support.days import in_days

TODAY = "/admin/today/"


@pytest.fixture
def book(agent):
    def book(module="bookings", department="sales", **data):
        data = {"name": "Iris", "date": in_days(0), "time": "9h", **data}
        return create_record(actor=agent, module=module, department=department, data=data)

    return book


def tap(client, record, status):
    url = reverse("admin:today_status", args=[record.id])
    return client.post(url, {"base_version": record.version, "status": status}, follow=True)


def offered(client):
    [group] = client.get(TODAY).context["groups"]
    return [choice.value for choice in group.bookings[0].choices]


def test_staff_see_their_own_bookings_by_time_and_slot_and_their_tasks(staff_client, owner, book):
    for hour in ("15h", "9h", "11h30", "09:00"):
        book(time=hour, label="Wheel")
    book(label="Wheel", status="cancelled")
    book(time="")
    book(date=in_days(3), name="Léo")
    book("appointments", "finance", name="Confidential")
    describe_module(actor=owner, name="bookings", shape={"capacity": {"per": ["date", "time"], "places": 2}})
    create_task(actor=owner, department="sales", title="Call back")
    create_task(actor=owner, department="finance", title="Confidential")

    page = staff_client.get(TODAY)
    assert [(group.time, len(group.bookings), group.left) for group in page.context["groups"]] == [
        (time(9), 3, 0),
        (time(11, 30), 1, 1),
        (time(15), 1, 1),
        (None, 1, None),
    ]
    assert ["Call back" in page.text, "Confidential" in page.text, "Léo" in page.text] == [True, False, False]
    assert f"?day={in_days(3)}" in staff_client.get(TODAY, {"day": in_days(1)}).text
    assert "Léo" in staff_client.get(TODAY, {"day": in_days(3)}).text


def test_a_booking_without_a_time_shows_with_the_rest_of_its_slot(staff_client, owner, book):
    for label, hour in [("Wheel", ""), ("Wheel", "9h"), ("Glaze", "10h"), ("Glaze", "11h"), ("Glaze", "")]:
        book(label=label, time=hour)
    describe_module(actor=owner, name="bookings", shape={"capacity": {"per": ["label", "date"], "places": 4}})

    assert [(group.time, len(group.bookings)) for group in staff_client.get(TODAY).context["groups"]] == [
        (time(9), 2),
        (time(10), 1),
        (time(11), 1),
        (None, 1),
    ]


def test_the_second_of_a_couple_is_written_to_at_the_shared_address(staff_client, agent, book):
    iris = create_person(actor=agent, name="Iris", notes="Shared with someone else: roux@example.com")
    update_record(actor=agent, id=book().id, base_version=1, data={}, person=iris.id)
    assert "mailto:roux@example.com" in staff_client.get(TODAY).text


@pytest.mark.parametrize("day", ["", "soon", "0001-01-01", "9999-12-31"])
def test_a_day_that_is_none_gives_today(staff_client, day):
    assert staff_client.get(TODAY, {"day": day}).context["is_today"]


def test_the_buttons_use_the_module_s_own_words_and_field(staff_client, book):
    record = book(statut="confirmée")
    for status in ("Confirmé", "confirmée", "honorée", "annulée"):
        book(statut=status, date=in_days(-1))

    assert offered(staff_client) == ["honorée", "confirmée", "annulée"]
    tap(staff_client, record, "honorée")
    assert Record.objects.get(id=record.id).data == {**record.data, "statut": "honorée"}


def test_checking_in_never_writes_a_debt_off(staff_client, agent, book):
    record = book(amount=40, status="unpaid")
    assert offered(staff_client) == ["unpaid", "cancelled"]

    data = {"status": None, "payment_status": "unpaid"}
    record = update_record(actor=agent, id=record.id, base_version=1, data=data)
    [group] = tap(staff_client, record, offered(staff_client)[0]).context["groups"]
    assert (group.bookings[0].brief.entry.is_owed, Record.objects.get().data["status"]) == (True, "attended")


def test_a_cancelled_booking_is_not_tapped_back_into_a_full_slot(staff_client, owner, book):
    record, _in_its_place = book(status="cancelled"), book(status="confirmed")
    describe_module(actor=owner, name="bookings", shape={"capacity": {"per": ["date"], "places": 1}})
    assert "is full" in tap(staff_client, record, "attended").text
    assert Record.objects.get(id=record.id).data["status"] == "cancelled"


def test_a_row_says_once_that_it_is_cancelled(book):
    record = book(label="Wheel", amount=40, status="cancelled", payment="unpaid")
    brief = Brief.of(record, reader_for(shape_of(get_module("bookings"))))
    assert (brief.detail, brief.status) == ("Wheel", "Cancelled")


def test_a_tap_is_refused_on_a_changed_booking_and_in_another_department(staff_client, agent, book):
    record, other = book(), book("appointments", "finance")
    update_record(actor=agent, id=record.id, base_version=1, data={"status": "cancelled"})

    assert "someone has just changed" in tap(staff_client, record, "attended").text
    tap(staff_client, other, "attended")
    assert [each.data.get("status") for each in Record.objects.order_by("serial")] == ["cancelled", None]
