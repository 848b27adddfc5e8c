import json

from django.urls import reverse

from records.models import Record
from tests.support.browser import PHONE, assert_fits

AWKWARD = {
    "label": "Service",
    "whole": 1.0,
    "tiny": 1e-7,
    "big": 2**70,
    "text": " 12 ",
    "lines": "\na\r\nb\rc\n",
    "at": "2027-03-31T22:30:15.250Z",
    "impossible": "2027-02-30",
    "nothing": None,
    "blank": "",
    "no": False,
    "nested": {"b": [1.0, None], "a": {}},
    "": "unnamed",
}


def test_an_edit_on_a_phone_links_a_person_and_leaves_other_values_as_they_were(
    open_page, owner, add, make_person
):
    person = make_person("Léa Varenne")
    add(AWKWARD)
    page = open_page(owner, width=PHONE)
    page.goto(reverse("admin:module", args=["payments"]))
    assert_fits(page)

    page.get_by_role("link", name="Service").click()
    page.get_by_label("Find a person to link").fill("lea")
    page.get_by_label("Léa Varenne").check()
    assert_fits(page)
    page.get_by_label("Label").fill("Annual service")
    page.get_by_label("Label").press("Enter")
    page.get_by_text("The record is saved.").wait_for()

    record = Record.objects.get()
    assert json.dumps(record.data) == json.dumps({**AWKWARD, "label": "Annual service"})
    assert record.person == person
