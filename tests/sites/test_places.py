from collections import Counter
from functools import partial

import pytest
from django.test import Client

from dossier.sites.hosting import set_host
from people.models import Person
from records.models import Record
from records.services import create_record
from records.shapes.services import describe_module
from sites.fields import Submission
from sites.submissions import submit
from tests.sites.test_drafts import draft
from tests.support import at_once

FORM = "/sites/main/forms/bookings"
SLOT = {"class": "Wheel", "date": "2099-03-04", "time": "9h"}


@pytest.fixture
def limit(owner, form):
    def limit(places, per=tuple(SLOT)):
        capacity = {"per": list(per), "places": places, "size": "seats"}
        describe_module(actor=owner, name="bookings", shape={"capacity": capacity})
        form.module.refresh_from_db()

    return limit


def test_a_visitor_is_told_that_the_slot_is_full_and_leaves_nothing_behind(client, limit):
    limit(3)
    assert client.post(FORM, {"name": "Iris", **SLOT, "seats": "2"}).status_code == 303
    assert "only 1 place is left" in client.post(FORM, {"name": "Léo", **SLOT, "seats": "2"}).text
    for _tap in range(2):
        assert client.post(FORM, {"name": "Léo", **SLOT}).status_code == 303

    refused = client.post(FORM, {"name": "Yann", "email": "yann@example.org", **SLOT, "time": "09:00"})
    assert (refused.status_code, "this slot is full" in refused.text) == (409, True)
    assert (Record.objects.count(), Person.objects.count()) == (2, 2)


@pytest.mark.parametrize(
    "sent",
    [{"time": ""}, {"time": "early"}, {"date": "tomorrow"}, {"class": ["Wheel", "Glaze"]}, {"seats": "-5"}],
)
def test_a_visitor_must_name_one_slot_and_a_real_size(client, agent, limit, sent):
    limit(5)
    create_record(actor=agent, module="bookings", data=SLOT)
    refused = client.post(FORM, {"name": "Iris", **SLOT, **sent})
    assert (refused.status_code, f"“{next(iter(sent)).title()}”" in refused.text) == (400, True)
    assert not Person.objects.exists()


def test_anyone_reads_the_places_to_come_and_nothing_about_who_booked(client, owner, limit):
    limit(12)
    for sent in ({"seats": "2"}, {"date": "2001-01-01"}, {"class": "iris@example.org"}, {"class": "IRIS"}):
        client.post(FORM, {"name": "Iris", **SLOT, **sent})
    expected = {"slots": [{"values": {**SLOT, "time": "09:00"}, "left": 10}], "places": 12}

    answer = client.get(f"{FORM}/places")
    assert (answer.json(), answer["Access-Control-Allow-Origin"]) == (expected, "*")
    set_host(actor=owner, site="main", host="www.brumelle.example")
    assert Client(headers={"Host": "www.brumelle.example"}).get("/a/forms/bookings/places").json() == expected


def test_a_draft_s_preview_shows_the_places_and_takes_none(api, client, limit):
    limit(2)
    client.post(FORM, {"name": "Iris", **SLOT})
    _id, home = draft(api, files={"index.html": "Soon"})
    client.post(f"{home}forms/bookings", {"name": "Léo", **SLOT})
    assert [slot["left"] for slot in client.get(f"{home}forms/bookings/places").json()["slots"]] == [1]


def test_slots_made_of_names_are_not_shown(client, agent, limit):
    limit(1, per=["name", "date"])
    create_record(actor=agent, module="bookings", data={"name": "Iris", **SLOT})
    assert client.get(f"{FORM}/places").json()["slots"] == []


def test_only_an_open_form_has_places(client, form):
    assert client.get(f"{FORM}/places").json() == {"slots": [], "places": None}
    form.delete()
    assert client.get(f"{FORM}/places").status_code == 404


@pytest.mark.django_db(transaction=True)
def test_visitors_staff_and_agents_at_once_fill_a_slot_exactly(agent, staff, form, limit):
    limit(12)
    visitors = [partial(submit, form=form, sent=Submission(f"Guest {n}", "", "", SLOT)) for n in range(10)]
    insiders = [
        partial(create_record, actor=actor, module="bookings", data=SLOT) for actor in [agent, staff] * 5
    ]

    outcomes = Counter(getattr(result, "code", "ok") for result in at_once([*visitors, *insiders]))
    assert outcomes == {"ok": 12, "slot_full": 8}
    assert Record.objects.count() == 12
    assert Person.objects.count() == Record.objects.exclude(person=None).count()
