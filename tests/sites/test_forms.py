from urllib.parse import urlencode

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from dossier.sites.hosting import set_online
from office.models import Event
from people.models import Person, Suggestion
from people.services import create_person
from records.models import MODULE_CAPACITY, Module, Record
from records.modules import remove_module
from sites import submissions
from sites.services import close_form, open_form, sites_as_json
from sites.views import MOST_FROM_AN_ADDRESS
from tests.dossier.sites.samples import deploy
from tests.support import KEY

ACTION = "/sites/main/forms/bookings"
IRIS = {"name": "Iris Valmont", "email": "Iris@example.org", "phone": "06 39 98 12 34", "date": "2027-01-09"}

pytestmark = pytest.mark.usefixtures("form")


def send(fields, action=ACTION, **options):
    """As a sandboxed page does: with no origin and no CSRF token."""
    client = Client(enforce_csrf_checks=True, headers={"Origin": "null"}, **options)
    body = urlencode(fields, doseq=True)
    return client.post(action, body, content_type="application/x-www-form-urlencoded", follow=True)


def nothing_was_kept():
    return not Record.objects.exists() and not Person.objects.exists()


def test_a_booking_becomes_a_person_and_a_linked_record_that_no_agent_deletes(api):
    Module.objects.update(protected=False)
    assert "Thank you" in send({**IRIS, "message": " ", "_gotcha": ""}).text
    record = Record.objects.get()
    assert record.data == {"name": "Iris Valmont", "date": "2027-01-09"}
    assert (record.person.emails, record.person.phones) == (["iris@example.org"], ["+33639981234"])
    api.refused("approval_required", "delete_record", id=str(record.id), base_version=1)


def test_a_page_in_a_folder_posts_with_the_same_relative_action():
    assert "Thank you" in send(IRIS, "/sites/main/about/forms/bookings").text
    assert Record.objects.get().module.name == "bookings"


def test_a_deploy_warns_of_forms_that_visitors_would_find_closed(api):
    actions = ["forms/Bookings", "../forms/quotes", "https://example.com/forms/survey"]
    page = "".join(f'<form method="post" action="{action}"></form>' for action in actions)
    [closed] = api.ok("deploy_site", site="main", files={"a.html": page}, base_version=1, note="Forms")[
        "warnings"
    ]
    assert closed["code"] == "form_closed"
    assert "“quotes”" in closed["message"]
    assert closed["message"].endswith("/admin/sites/main/forms/")


def test_french_names_lists_and_multipart_are_understood(client):
    fields = {"Prénom": "Iris", "nom": "Valmont", "Courriel": "iris@example.org", "téléphone": "0639981234"}
    client.post(ACTION, {**fields, "portable": "0639981235", "ateliers[]": "Tour", "jours": ["lun", "mar"]})
    record = Record.objects.get()
    assert (record.person.name, record.person.phones) == ("Iris Valmont", ["+33639981234"])
    assert record.data == {
        "name": "Iris Valmont",
        "portable": "0639981235",
        "ateliers": ["Tour"],
        "jours": ["lun", "mar"],
    }


def test_an_address_alone_is_enough():
    send({"email": "iris@example.org"})
    assert Record.objects.get().person.emails == ["iris@example.org"]


def test_a_known_person_is_matched_not_overwritten_and_not_revealed(owner):
    known = create_person(actor=owner, name="Iris Delaunay", emails=["iris@example.org"])
    answer, strangers_answer = send(IRIS), send({"name": "Paul", "email": "paul@example.org"})
    assert (answer.content, answer.redirect_chain) == (
        strangers_answer.content,
        strangers_answer.redirect_chain,
    )
    known.refresh_from_db()
    assert (known.name, known.phones, known.records.count()) == ("Iris Delaunay", [], 1)
    assert Suggestion.objects.get().name == "Iris Valmont"


def test_a_signed_in_owner_is_a_visitor_like_any_other(owner_client):
    owner_client.post(ACTION, IRIS)
    assert Event.objects.get(kind="record").actor.as_json() == {"kind": "visitor", "name": "Visitor (main)"}


@pytest.mark.parametrize("notify", [True, False])
def test_the_event_says_whether_to_notify_the_owner(owner, notify):
    open_form(actor=owner, site="main", module="bookings", notify=notify)
    send(IRIS)
    assert Event.objects.get(kind="record").details["notify"] is notify


@pytest.mark.parametrize(
    ("fields", "status", "advice"),
    [
        ({**IRIS, "email": "iris@example"}, 400, "e-mail address seems mistyped"),
        ({**IRIS, "phone": "06 39"}, 400, "phone number seems mistyped"),
        ({"date": "2027-01-09"}, 400, "give your name"),
        ({**IRIS, "name": "a" * 300}, 400, "too long"),
        ({**IRIS, "message": "a\x00"}, 400, "character"),
        ({**IRIS, "message": "a" * 30_000}, 400, "too long"),
        ({**IRIS, "message": "a" * 70_000}, 413, "too large"),
        ({**IRIS, "message": KEY}, 422, "don’t send a password"),
    ],
)
def test_a_refusal_says_what_to_correct_and_keeps_nothing(fields, status, advice):
    response = send(fields)
    assert response.status_code == status
    assert advice in response.text
    assert not any(word in response.text for word in (KEY, "GitHub", "record", "module"))
    assert nothing_was_kept()


def test_attachments_and_other_encodings_are_refused(client):
    assert "no attachment" in client.post(ACTION, {**IRIS, "cv": SimpleUploadedFile("cv.txt", b"Hi")}).text
    assert client.post(ACTION, IRIS, content_type="application/json").status_code == 400
    assert client.post(ACTION, "x", content_type="multipart/form-data").status_code == 400
    assert nothing_was_kept()


def test_a_full_module_leaves_no_person_behind():
    Module.objects.update(count=MODULE_CAPACITY)
    assert "contact us directly" in send(IRIS).text
    assert nothing_was_kept()


def test_a_robot_is_thanked_and_ignored():
    assert "Thank you" in send({**IRIS, "_gotcha": "Cheap pills"}).text
    assert nothing_was_kept()


def test_one_address_is_slowed_down_and_others_are_not():
    for _ in range(MOST_FROM_AN_ADDRESS):
        assert send(IRIS).status_code == 200
    response = send(IRIS)
    assert response.status_code == 429
    assert int(response["Retry-After"]) > 0
    assert send(IRIS, REMOTE_ADDR="192.0.2.7").status_code == 200


def test_many_addresses_together_are_slowed_down(monkeypatch):
    monkeypatch.setattr(submissions, "MOST_AN_HOUR", 2)
    assert [send(IRIS, REMOTE_ADDR=f"192.0.2.{n}").status_code for n in range(3)] == [200, 200, 429]


def test_a_form_is_open_to_one_site_and_until_it_is_closed(owner):
    deploy(owner, {"index.html": "Other"}, site="other")
    assert send(IRIS, "/sites/other/forms/bookings").status_code == 404
    close_form(actor=owner, site="main", module="bookings")
    closed = send(IRIS)
    assert closed.status_code == 404
    assert closed.content == send(IRIS, "/sites/main/forms/no.such").content
    assert nothing_was_kept()


def test_an_offline_site_takes_nothing(owner):
    set_online(actor=owner, site="main", online=False)
    assert send(IRIS).status_code == 404
    assert nothing_was_kept()


def test_removing_a_module_closes_its_forms_even_if_it_comes_back(owner, api):
    remove_module(actor=owner, name="bookings")
    assert send(IRIS).status_code == 404
    api.ok("create_record", module="bookings", department="sales", data={"name": "Paul"})
    assert send(IRIS).status_code == 404


def test_the_briefing_gets_each_sites_images_and_open_forms():
    [site] = sites_as_json()
    assert (site["name"], site["version"], site["url"]) == ("main", 1, "http://127.0.0.1:8000/sites/main/")
    assert (site["images"], site["forms"]) == (["logo.png", "logo.svg"], ["bookings"])


@pytest.mark.parametrize(
    ("fields", "label"),
    [
        ({"your_message": KEY}, "Your message"),
        ({"message": "a" * 20_001}, "Message"),
        ({"<b>note": "a\0", "message": "A longer one"}, "B note"),
        ({"name": "Iris " * 200, "message": "a" * 2000}, "Name"),
    ],
)
def test_a_refusal_names_the_field(fields, label):
    assert f"Look at the field “{label}”" in send(IRIS | fields).text
