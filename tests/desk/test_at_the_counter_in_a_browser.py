import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import dossier
from people.services import create_person
from records.models import Record
from records.services import create_record
from records.shapes.services import describe_module
from sites.services import open_form
from tests.dossier.sites.samples import deploy
from tests.support.browser import PHONE, assert_fits
from tests.support.days import in_days

pytestmark = pytest.mark.django_db(transaction=True)

HELP = Path(dossier.__file__).parent / "starter_files/en/skills/get-help/references/sites.md"


def book(agent, person=None, **data):
    return create_record(actor=agent, module="bookings", department="sales", data=data, person=person)


def test_staff_check_a_booking_in_with_one_tap_from_where_they_land(open_page, staff, agent):
    iris = create_person(actor=agent, name="Iris Valmont", phones=["06 39 98 12 34"])
    book(agent, iris.id, label="Wheel " * 30, date=in_days(0), time="9h", status="confirmed", amount=40)
    page = open_page(staff, width=PHONE)
    page.goto("/admin/")
    expect(page.get_by_role("link", name="Call Iris Valmont")).to_have_attribute("href", "tel:+33639981234")
    assert_fits(page)

    page.get_by_role("button", name="Attended").click()
    expect(page.get_by_role("button", name="Attended", pressed=True)).to_be_in_viewport()
    assert Record.objects.get().data["status"] == "attended"

    page.goto("/admin/records/in/bookings/")
    expect(page.get_by_role("link", name="Iris Valmont")).to_contain_text(re.compile(r"€40.00\s+Attended"))
    expect(page.get_by_role("table")).to_have_count(0)
    assert_fits(page)

    page.goto(iris.get_absolute_url())
    page.get_by_role("link", name="New booking").click()
    page.get_by_role("button", name="attended").click()
    page.get_by_label("Time", exact=True).fill("11:30")
    page.get_by_role("button", name="Save").click()
    page.get_by_text("The record is saved.").wait_for()
    assert iris.records.latest("serial").data == {"time": "11:30", "status": "attended"}


def test_the_help_page_s_form_counts_down_and_the_thirteenth_visitor_is_refused(open_page, owner, agent):
    for number in range(11):
        book(agent, name=f"Guest {number}", date="2099-01-09", time="9h")
    describe_module(actor=owner, name="bookings", shape={"capacity": {"per": ["date", "time"], "places": 12}})
    form = re.findall(r"```html\n(.*?)```", HELP.read_text(), re.DOTALL)[-1]
    deploy(agent, {"index.html": f'<!doctype html><link rel="icon" href="data:,">{form}'})
    open_form(actor=owner, site="main", module="bookings", notify=False)
    # The browser logs a refusal's status as an error.
    page = open_page(width=PHONE, strict=False)

    for name, left, answer in (("Iris", "Places left: 1", "Thank you"), ("Léo", "Full", "this slot is full")):
        page.goto("/sites/main/")
        page.get_by_label("Name").fill(name)
        page.get_by_label("Date").fill("2099-01-09")
        expect(page.get_by_role("status")).to_have_text(left)
        page.get_by_role("button", name="Book").click()
        expect(page.get_by_role("main")).to_contain_text(answer)
        assert_fits(page)
    assert Record.objects.count() == 12
