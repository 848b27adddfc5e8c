import json

import pytest
from django.core import serializers

from office.models import Actor, Event
from office.refusals import Refusal
from people.services import delete_person
from records.content import checked_content, merged
from records.models import Module, Record
from records.services import create_record, relink_records
from records.storing import Addition, Change, store_records
from tests.support import DEPARTMENTS, KEY


def test_the_first_record_starts_its_module(api):
    status, record = api.call("create_record", module="Dépenses", department="finance", data={"amount": 4})

    assert status == 201
    assert (record["module"], record["version"], record["written_by"]) == ("depenses", 1, "agents")
    assert api.ok("read_record", id=record["id"]) == record
    assert api.ok("create_record", module="DEPENSES", data={"amount": 5})["department"] == "finance"
    [module] = api.ok("list_modules")["modules"]
    assert (module["label"], module["count"], module["protected"]) == ("Dépenses", 2, False)


def test_a_module_has_one_department_that_exists(api, add):
    new = {"module": "payments", "data": {"amount": 1}}
    assert api.refused("department_required", "create_record", **new)["departments"] == DEPARTMENTS
    api.refused("unknown_department", "create_record", department="legal", **new)
    add()
    api.refused("department_mismatch", "create_record", department="sales", **new)


@pytest.mark.parametrize("name", ["", " ", "a/b", "../x", "-", "x" * 101])
def test_a_module_needs_a_plain_name(api, name):
    api.refused("invalid_arguments", "create_record", module=name, department="sales", data={"a": 1})


@pytest.mark.parametrize(
    "data",
    [
        {},
        {"a": float("nan")},
        {"a": [float("inf")]},
        {"a": 10**309},
        {"a": "\x00"},
        {"\ud800": 1},
        {"a": "é" * 19_993},
    ],
)
def test_invalid_data_is_refused_and_starts_no_module(api, data):
    api.refused("invalid_data", "create_record", module="notes", department="sales", data=data)
    assert not Module.objects.exists()


def test_data_is_measured_as_compact_json_without_escapes(add):
    assert add({"a": "é" * 19_992})["version"] == 1


def test_keys_keep_their_order_and_values_their_types(api, add):
    data = {"zebra": 1.0, "a": {"long name": True, "b": None}, "mm": "3", "big": 2**70}
    record = add(data)

    assert json.dumps(api.ok("read_record", id=record["id"])["data"]) == json.dumps(data)
    assert json.dumps(api.ok("read_record", id=record["id"], version=1)["data"]) == json.dumps(data)
    [copy] = serializers.deserialize("json", serializers.serialize("json", Record.objects.all()))
    assert json.dumps(copy.object.data) == json.dumps(data)


@pytest.mark.parametrize(
    ("data", "patch", "result"),
    [
        ({"a": 1, "b": 2}, {"a": None, "c": 3}, {"b": 2, "c": 3}),
        ({"a": {"b": 1, "c": 2}}, {"a": {"c": None, "d": 4}}, {"a": {"b": 1, "d": 4}}),
        ({"a": [1, 2]}, {"a": [None]}, {"a": [None]}),
        ({"a": 1}, {"a": {"b": {"c": None}}}, {"a": {"b": {}}}),
        ({"a": None}, {"b": 1}, {"a": None, "b": 1}),
    ],
)
def test_a_change_is_a_merge_patch(data, patch, result):
    assert merged(data, patch) == result


def test_a_change_needs_the_version_that_was_read(api, add):
    id = add({"amount": 1, "status": "due"})["id"]
    changed = api.ok("update_record", id=id, base_version=1, data={"status": "paid"}, note="Paid today")
    assert (changed["version"], changed["data"]) == (2, {"amount": 1, "status": "paid"})

    stale = api.refused("stale_version", "update_record", id=id, base_version=1, data={"amount": 2})
    assert stale["current_version"] == 2
    assert api.ok("update_record", id=id, base_version=2, data={"x": 1}, replace=True)["data"] == {"x": 1}
    assert api.ok("read_record", id=id, version=1)["data"]["status"] == "due"
    events = api.ok("history", record=id)["events"]
    assert [(event["version"], event["note"]) for event in events] == [(3, ""), (2, "Paid today"), (1, "")]
    assert events[0]["details"] == {"module": "payments"}


def test_only_a_real_change_makes_a_version(api, add):
    id = add({"paid": 1})["id"]
    assert api.ok("update_record", id=id, base_version=1, data={"paid": 1})["version"] == 1
    assert api.ok("update_record", id=id, base_version=1, data={"paid": True})["version"] == 2
    api.refused("invalid_data", "update_record", id=id, base_version=2, data={"paid": None})
    api.refused("invalid_arguments", "update_record", id=id, base_version=2)


def test_a_retry_with_a_key_makes_no_twin(api, add):
    first = add(key="invoice-1")
    twin = api.refused("duplicate_key", "create_record", module="payments", key="invoice-1", data={"a": 1})
    assert (twin["id"], twin["current_version"]) == (first["id"], 1)
    assert add(module="quotes", key="invoice-1")["key"] == "invoice-1"


@pytest.mark.parametrize(
    "part",
    [
        {"data": {"a": [{"b": f"see\n{KEY}"}]}},
        {"data": {KEY: {}}},
        {"key": KEY},
        {"note": KEY},
        {"module": KEY},
    ],
)
def test_a_secret_is_refused_wherever_it_is(api, part):
    arguments = {"module": "notes", "department": "sales", "data": {"a": 1}, **part}
    assert KEY not in json.dumps(api.refused("secret_found", "create_record", **arguments))
    assert not Record.objects.exists()


def test_a_password_is_known_by_its_field(api, add):
    data = {"password": "Tr0ub" + "4dor&3xq"}
    api.refused("secret_found", "update_record", id=add()["id"], base_version=1, data=data)


def test_contact_details_are_accepted_with_a_warning(add):
    assert [found["code"] for found in add({"mail": "lea.varenne@orange.fr"})["warnings"]] == [
        "contact_found"
    ]


def test_a_narrowed_agent_reads_everywhere_and_writes_at_home(make_api, add):
    seller, id = make_api("Seller", departments=["sales"]), add()["id"]

    seller.ok("read_record", id=id)
    seller.ok("create_record", module="quotes", department="sales", data={"a": 1})
    seller.refused("forbidden", "create_record", module="payments", data={"a": 1})
    seller.refused("forbidden", "create_record", module="costs", department="finance", data={"a": 1})
    seller.refused("forbidden", "update_record", id=id, base_version=1, data={"a": 1})
    seller.refused("forbidden", "delete_record", id=id, base_version=1)
    make_api("Writer", scopes=["files"]).refused(
        "forbidden", "create_record", module="payments", data={"a": 1}
    )


def test_a_record_is_linked_to_a_listed_person_and_unlinked(api, add, make_person):
    person = str(make_person("Léa Varenne").id)
    id = add(person=person)["id"]

    assert api.ok("update_record", id=id, base_version=1, data={"a": 1})["person"] == person
    assert api.ok("update_record", id=id, base_version=2, person="")["person"] is None
    api.refused("not_found", "update_record", id=id, base_version=3, person="nobody")
    api.refused("not_found", "update_record", id=id, base_version=3, person=id)


def test_relinking_makes_a_version_and_leaves_who_wrote_it(api, add, staff, make_person):
    twin, kept = make_person("L. Varenne"), make_person("Léa Varenne")
    id = add(person=str(twin.id))["id"]

    assert relink_records(actor=staff, person=twin, to=kept) == 1

    record = api.ok("read_record", id=id)
    assert (record["person"], record["version"], record["written_by"]) == (str(kept.id), 2, "agents")


def test_a_visitor_s_record_is_a_person_s(owner):
    visitor = Actor.objects.create(kind="visitor", name="Visitor")
    record = create_record(actor=visitor, module="requests", department="sales", data={"seats": 2})
    assert record.written_by == "person"


def test_many_records_are_stored_all_or_none(owner, add):
    existing = Record.objects.get(id=add(key="a")["id"])
    events = Event.objects.count()

    def content(key):
        return checked_content(actor=owner, module="payments", data={"amount": 2}, key=key)

    def store(base_version):
        changes = [Change(content("a"), existing.id, base_version)]
        return store_records(
            actor=owner, module="payments", additions=[Addition(content("b"))], changes=changes
        )

    with pytest.raises(Refusal, match="has changed"):
        store(base_version=7)
    assert (Record.objects.count(), Event.objects.count()) == (1, events)
    assert [(record.key, record.version) for record in store(base_version=1)] == [("b", 1), ("a", 2)]
    assert Record.history.filter(history_user=owner).count() == 2


def test_a_record_stays_editable_once_its_person_is_taken_off_the_list(api, owner, add, make_person):
    ana = make_person("Ana Roux")
    record = add(person=str(ana.id))
    delete_person(actor=owner, id=ana.id, base_version=1)
    assert api.ok("update_record", id=record["id"], base_version=1, data={"amount": 2})["person"] == str(
        ana.id
    )
    api.refused("not_found", "create_record", module="payments", data={"amount": 3}, person=str(ana.id))
