import pytest
from django.urls import reverse

from office.models import Actor
from people.models import Person, Suggestion
from people.visitors import match_or_create


@pytest.fixture
def visitor(owner):
    return Actor.objects.create(kind="visitor", name="Visitor")


def test_a_stranger_is_added(visitor):
    person = match_or_create(actor=visitor, name="Ana Roux", email="Ana@example.com", phone="")
    assert (person.emails, person.history.get().history_user) == (["ana@example.com"], visitor)


def test_a_known_person_with_known_details_leaves_nothing_to_review(visitor, eloise):
    assert match_or_create(actor=visitor, name="eloise le goff", email="", phone="0639981234") == eloise
    assert not Suggestion.objects.exists()


@pytest.mark.parametrize(("button", "phones"), [("accept", 2), ("dismiss", 1)])
def test_other_details_wait_for_staff(visitor, eloise, staff_client, button, phones):
    for _twice in range(2):
        assert (
            match_or_create(actor=visitor, name="Lili", email=eloise.emails[0], phone="0639980009") == eloise
        )
    assert Person.objects.get().version == 1
    for url in (reverse("admin:people"), eloise.get_absolute_url()):
        assert "06 39 98 00 09" in staff_client.get(url).text

    url = reverse("admin:settle_suggestion", args=[Suggestion.objects.get().id])
    staff_client.post(url, {button: "", "base_version": 1})
    person = Person.objects.get()
    assert (len(person.phones), person.name == "Lili") == (phones, button == "accept")
    assert not Suggestion.objects.exists()


def test_details_that_cannot_be_accepted_are_kept(visitor, eloise, staff_client):
    match_or_create(actor=visitor, name="Lili", email=eloise.emails[0])
    url = reverse("admin:settle_suggestion", args=[Suggestion.objects.get().id])
    assert "in the meantime" in staff_client.post(url, {"accept": "", "base_version": 7}, follow=True).text
    assert Suggestion.objects.exists()
