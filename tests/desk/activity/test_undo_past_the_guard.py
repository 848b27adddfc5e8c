from django.urls import reverse
from django.utils import timezone

from dossier.public_contacts import add_public_contacts
from dossier.reading import find_file
from office.company import current_company
from office.models import Event
from tests.desk.activity.undoing import undo_all, undo_now
from tests.support.forms import forms_of

FORMER = "Call us on 02 61 91 12 34"


def test_one_tick_lets_an_undo_bring_back_the_companys_former_number(owner, owner_client, agent, write):
    without_it = find_file("company.json").body
    add_public_contacts(actor=owner, contacts=["02 61 91 12 34"])
    write(owner, "a.md", FORMER)
    write(agent, "a.md", "Write to us")
    write(owner, "company.json", without_it)

    held_back = owner_client.get(reverse("admin:undo_agent", args=[agent.pk]))
    plan = held_back.context["plan"]
    assert (plan.steps, [left.subject.label for left in plan.left]) == ([], ["a.md"])
    [ticks] = [form for form in forms_of(held_back) if "make_public" in form.fields]
    assert (find_file("a.md").body, current_company().contacts) == ("Write to us", [])

    preview = owner_client.get(ticks.send(owner_client, contact=held_back.context["contacts"]).url)
    forms_of(preview)[-1].send(owner_client)
    assert find_file("a.md").body == FORMER


def test_a_text_is_judged_by_the_contacts_that_the_same_undo_brings_back(owner, write):
    without_it = find_file("company.json").body
    add_public_contacts(actor=owner, contacts=["02 61 91 12 34"])
    write(owner, "a.md", FORMER)
    before = Event.objects.latest("id").id
    write(owner, "a.md", "Write to us")
    write(owner, "company.json", without_it)

    assert undo_now(owner, Event.objects.filter(id__gt=before)).left == []
    assert find_file("a.md").body == FORMER


def test_the_preview_promises_no_site_that_the_guard_holds_back(owner, agent, api, write):
    without_it = find_file("company.json").body
    add_public_contacts(actor=owner, contacts=["02 61 91 12 34"])
    api.ok("deploy_site", site="shop", files={"index.html": FORMER}, base_version=0, note="Launch")
    since = timezone.now()
    api.ok("deploy_site", site="shop", files={"index.html": "Write to us"}, base_version=1, note="No phone")
    write(owner, "company.json", without_it)

    outcome = undo_all(owner, agent, since)
    assert (outcome.steps, len(outcome.left), outcome.contacts) == ([], 1, ["+33261911234"])
