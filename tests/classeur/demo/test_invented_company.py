import re

import pytest
from django.contrib.auth import authenticate
from django.urls import reverse

from approvals import deciding
from approvals.models import Proposal
from classeur.demo.company import STAFF_EMAIL, build_demo
from dossier.reading import live_files
from dossier.sharing.queries import shared_files
from dossier.starter import PROMPTS
from office.models import Agent, Event
from office.refusals import Refusal
from people.models import Person
from records.models import Record
from tests.support import PASSWORD


def assert_documents_are_whole(client):
    assert {"rules/offers.md", "templates/receipt.html"} <= {file.path for file in shared_files()}
    for department, name in (
        ("sales", "confirmation.md"),
        ("sales", "receipt.html"),
        ("finance", "receipt.html"),
    ):
        record = Record.objects.filter(module__department=department).exclude(person=None).earliest("serial")
        page = client.get(reverse("admin:record_document", args=[record.id, f"templates/{name}"]))
        assert page.context["missing"] == []


@pytest.mark.parametrize(("language", "fiction"), [("en", "+447700900"), ("fr", "+3363998")])
def test_it_is_a_company_at_work(db, client, language, fiction):
    user = build_demo(language=language, password=PASSWORD)
    client.force_login(user)

    home = client.get("/admin/").context
    bookings, payments, _expenses = (card for section in home["with_cards"] for card in section.cards)
    assert (home["steps_left"], home["warnings"], home["quiet"]) == ([], [], [])
    assert all(each.record.person for each in bookings.agenda.upcoming)
    assert len(bookings.agenda.upcoming) == 5
    assert len(home["owing_cards"]) == 2
    files = live_files().exclude(path__startswith="skills/")
    assert [file.path for file in files if any(prompt in file.body for prompt in PROMPTS)] == []
    assert (len(payments.bars), payments.bars[-1].when) == (12, "current")
    assert [Event.objects.filter(actor=agent).exists() for agent in Agent.objects.all()] == [True, True]
    for person in Person.objects.all():
        assert all(phone.startswith(fiction) for phone in person.phones)
        assert all(email.endswith(("@example.com", "@example.org")) for email in person.emails)

    before = Record.objects.count()
    action = re.search('action="(.*?)"', client.get("/sites/main/").getvalue().decode())[1]
    today = client.get("/admin/today/").context
    begun, full = today["groups"]
    for group, status in ((begun, 303), (full, 409)):
        sent = {"name": "Léo", "email": "leo@example.com", "label": group.label, "date": today["day"]}
        assert client.post(action, sent).status_code == status
    assert Record.objects.count() == before + 1
    assert authenticate(email=STAFF_EMAIL, password=PASSWORD).actor.departments == ["sales"]

    assert_documents_are_whole(client)

    assert set(Proposal.objects.values_list("status", flat=True)) == {"pending", "approved", "rejected"}
    decided = [deciding.approve(actor=user.actor, id=each.pk).status for each in deciding.waiting()]
    assert decided == ["approved"] * 3


def test_it_is_never_built_over_a_company(owner):
    with pytest.raises(Refusal):
        build_demo(language="en", password=PASSWORD)

    assert not Record.objects.exists()
