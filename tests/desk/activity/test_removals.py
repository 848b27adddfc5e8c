from django.urls import reverse

from office.models import Event
from people.services import create_person
from records.reading import get_record
from records.services import create_record
from tests.desk.activity.undoing import undo_all

DATA = {"guests": 4, "time": "19:30", "needs": {"allergy": "Nuts", "seat": "High chair"}}


def shown(client):
    return [removal.event.id for removal in client.get(reverse("admin:index")).context["removals"]]


def booking(owner, **more):
    return str(create_record(actor=owner, module="tables", department="sales", data=DATA, **more).id)


def test_one_tap_puts_back_a_field_and_a_link_and_keeps_the_rest(api, owner, owner_client):
    ana = create_person(actor=owner, name="Ana")
    id = booking(owner, person=ana.id)
    patch = {"guests": 5, "time": "", "needs": {"allergy": None}}
    api.ok("update_record", id=id, base_version=1, data=patch, person="")
    [event] = shown(owner_client)
    home = owner_client.get(reverse("admin:index")).text
    assert "Nuts" in home
    assert reverse("admin:put_back", args=[event]) in home

    owner_client.post(reverse("admin:put_back", args=[event]))
    assert (get_record(id).data, get_record(id).person) == (DATA | {"guests": 5}, ana)
    again = owner_client.post(reverse("admin:put_back", args=[event]), follow=True)
    assert "nothing left to put back" in again.text
    assert (shown(owner_client), get_record(id).version) == ([], 3)


def test_one_tap_puts_back_an_address_and_a_number(api, owner, owner_client):
    ana = create_person(actor=owner, name="Ana", emails=["ana@example.org"], phones=["+33639980001"])
    api.ok("save_person", id=str(ana.id), base_version=1, emails=["new@example.org"], phones=[], replace=True)
    owner_client.post(reverse("admin:put_back", args=shown(owner_client)))
    ana.refresh_from_db()
    assert (ana.emails, ana.phones) == (["new@example.org", "ana@example.org"], ["+33639980001"])


def test_what_an_agent_wrote_or_only_changed_is_no_news(api, owner):
    id = booking(owner)
    api.ok("update_record", id=id, base_version=1, data={"guests": 5, "draft": "Mine"})
    api.ok("update_record", id=id, base_version=2, data={"draft": None})
    nora = api.ok("save_person", name="Nora", emails=["nora@example.org"])
    api.ok("save_person", id=nora["id"], base_version=1, emails=[], replace=True)
    assert not Event.objects.filter(needs_review=True).exists()


def test_the_notice_goes_once_accepted_made_good_or_undone(api, owner, owner_client):
    accepted, made_good, _undone = ids = [booking(owner) for _each in range(3)]
    for id in ids:
        api.ok("update_record", id=id, base_version=1, data={"time": None})
    assert len(owner_client.get(reverse("admin:removals")).context["removals"]) == 3
    event = Event.objects.get(key=accepted, version=2)
    owner_client.post(reverse("admin:accept_removals"), {"event": [event.id, "odd"]})
    api.ok("update_record", id=made_good, base_version=2, data={"time": "20:00"})
    assert len(shown(owner_client)) == 1
    undo_all(owner, api.agent)
    assert not Event.objects.filter(needs_review=True).exists()
