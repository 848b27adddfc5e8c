from datetime import date

import pytest

from office.refusals import Refusal
from records.archives import archive_records
from records.modules import create_module, get_module, nearly_full_modules, remove_module, update_module
from records.services import delete_record, restore_record


@pytest.mark.parametrize(
    ("name", "protected"),
    [
        ("Réservations", True),
        ("booking", True),
        ("Rendez-vous", True),
        ("rendez vous clients", True),
        ("rdv_2027", True),
        ("club-adhérents", True),
        ("Abonnés", True),
        *((name, True) for name in ("tableBookings", "tablebookings", "resas", "inscrits", "participants")),
        *((name, True) for name in ("subscribers", "Liste d’attente", "event_sign-ups", "workshopGuests")),
        ("resale", False),
        ("remembered", False),
        ("payments", False),
    ],
)
def test_bookings_and_members_start_out_protected(add, name, protected):
    assert get_module(add(module=name)["module"]).protected is protected


def test_a_module_tells_its_fields_with_their_usual_types(api, add):
    add({"label": "A", "amount": "3", "date": "2027-01-02", "note": None})
    api.ok("list_modules")
    add({"amount": 4.5, "paid": True, "tags": [], "address": {}, "note": None})
    add({"amount": 5, "note": 2})

    assert list(api.ok("list_modules")["modules"][0]["fields"].items()) == [
        ("label", "text"),
        ("amount", "number"),
        ("date", "date"),
        ("note", "number"),
        ("paid", "boolean"),
        ("tags", "list"),
        ("address", "object"),
    ]


def test_a_module_warns_from_ninety_percent_and_then_fills_up(api, owner, add, fill):
    fill(4498)
    assert (add()["warnings"], list(nearly_full_modules())) == ([], [])
    record = add()
    assert [found["code"] for found in record["warnings"]] == ["module_nearly_full"]
    assert [module.name for module in nearly_full_modules()] == ["payments"]

    fill(500)
    assert api.refused("module_full", "create_record", module="payments", data={"a": 1})["limit"] == 5000
    delete_record(actor=owner, id=record["id"], base_version=1)
    add()
    with pytest.raises(Refusal, match="at most 5000"):
        restore_record(actor=owner, id=record["id"], version=1, base_version=2)


def test_there_are_only_so_many_modules(api, add, monkeypatch):
    monkeypatch.setattr("records.modules.MOST_MODULES", 1)
    add()
    api.refused("limit_reached", "create_record", module="quotes", department="sales", data={"a": 1})


def test_only_the_owner_manages_modules(agent, add):
    add(module="bookings")
    with pytest.raises(Refusal, match="Only the owner"):
        update_module(actor=agent, name="bookings", protected=False)


def test_only_an_empty_module_is_removed_and_its_name_starts_afresh(api, owner, add):
    create_module(actor=owner, label="Devis & factures", department="sales", protected=True)
    remove_module(actor=owner, name="devis-factures")
    assert api.ok("list_modules")["modules"] == []

    add(module="devis-factures", department="finance")
    assert not get_module("devis-factures").protected
    with pytest.raises(Refusal, match="still holds"):
        remove_module(actor=owner, name="devis-factures")


def test_old_records_move_to_a_read_only_archive_with_history_and_links(api, owner, add, make_person):
    person = str(make_person("Léa Varenne").id)
    id = add({"date": "2026-12-30"}, person=person)["id"]
    api.ok("update_record", id=id, base_version=1, data={"seats": 2})
    add({"date": "2026-12-31T23:30:00Z"})
    add({"date": "soon"})

    archive = archive_records(actor=owner, module="payments", before=date(2027, 1, 1), field="date")

    assert (archive.count, get_module("payments").count) == (1, 2)
    [moved] = api.ok("find_records", module=archive.name, person=person)["records"]
    assert (moved["id"], moved["version"]) == (id, 2)
    assert api.ok("read_record", id=id, version=1)["data"] == {"date": "2026-12-30"}
    api.refused("forbidden", "update_record", id=id, base_version=2, data={"seats": 3})
    api.refused("forbidden", "create_record", module=archive.name, data={"seats": 3})
    with pytest.raises(Refusal, match="archive"):
        delete_record(actor=owner, id=id, base_version=2)

    add({"date": "2020-01-01"})
    again = archive_records(actor=owner, module="payments", before=date(2027, 1, 1), field="date")
    assert again.name == "payments-archive-2027-01-01-2"
