from uuid import uuid4

import pytest
from django.db import OperationalError, connection
from django.test.utils import CaptureQueriesContext

from office.models import BlockedWrite, Event
from people.models import Person
from records import batches, modules
from records.models import Module, Record
from records.services import create_record
from tests.desk.activity.undoing import undo_now
from tests.support import KEY


@pytest.fixture
def save(api):
    return lambda *rows, **more: api.ok(
        "save_records", **{"module": "payments", "department": "finance", "rows": rows, **more}
    )


def counts(answer):
    return answer["created"], answer["updated"], answer["unchanged"]


def codes(answer):
    return {refused["row"]: refused["error"]["code"] for refused in answer["refused"]}


def test_rows_are_created_then_merged_and_a_retry_changes_nothing(api, save):
    rows = [{"key": key, "data": {"amount": 5, "paid": None}} for key in "abc"]
    first = save(*rows)
    assert (counts(first), counts(again := save(*rows)), again["ids"]) == ((3, 0, 0), (0, 0, 3), first["ids"])

    patches = [
        {"id": first["ids"][0], "base_version": 1, "data": {"paid": True}},
        {"key": "b", "base_version": "1", "data": {"paid": False}},
    ]
    assert (counts(save(*patches, note="Bank statement")), counts(save(*patches))) == ((0, 2, 0), (0, 0, 2))
    changed, before = (api.ok("read_record", id=first["ids"][0], version=version) for version in (2, 1))
    assert (changed["data"], before["data"]) == ({"amount": 5, "paid": True}, rows[0]["data"])


def test_each_bad_row_gets_the_refusal_of_the_single_call_and_the_rest_go_in(api, owner, save, add):
    old = add(key="old")
    typed = create_record(actor=owner, module="payments", data={"a": 1, "b": 2, "c": 3})
    creations = [
        {"data": {}},
        {"data": {"token": KEY}},
        {"data": {"a": 1}, "person": "0" * 32},
        {"data": {"a": 1}, "key": "old"},
        {"data": "none"},
    ]
    updates = [
        {"id": old["id"], "base_version": 7, "data": {"a": 1}},
        {"id": "gone", "base_version": 1, "data": {"a": 1}},
        {"id": str(typed.id), "base_version": 1, "data": {"a": None, "b": None}},
    ]
    answer = save(*creations, *updates, {"data": {"amount": 1}})

    assert (counts(answer), answer["ids"][:-1]) == ((1, 0, 0), [None] * 8)
    assert BlockedWrite.objects.count() == 1
    alone = [api.call("create_record", module="payments", **row)[1] for row in creations]
    alone += [api.call("update_record", **row)[1] for row in updates]
    assert answer["refused"] == [{"row": row, **refusal} for row, refusal in enumerate(alone)]


def test_a_row_never_lands_on_the_wrong_record(save, add):
    here, elsewhere = add(key="a"), add(module="refunds")
    answer = save(
        {"id": elsewhere["id"], "base_version": 1, "data": {"n": 1}},
        {"key": "deleted", "base_version": 1, "data": {"n": 1}},
        {"id": here["id"], "key": "b", "base_version": 1, "data": {"n": 1}},
        {"id": here["id"], "data": {"n": 1}},
        {"amount": 3},
        None,
    )
    assert list(codes(answer).values()) == ["not_found"] * 2 + ["invalid_arguments"] * 4


def test_rows_about_one_record_apply_in_their_order(save):
    row = {"key": "a", "data": {"n": 1}}
    patch = {"key": "a", "base_version": 1}
    answer = save(
        row, row, {**row, "data": {"n": 2}}, {**patch, "data": {"n": 3}}, {**patch, "data": {"n": 4}}
    )
    assert (counts(answer), codes(answer)) == ((1, 1, 1), {2: "duplicate_key", 4: "stale_version"})
    assert Record.objects.get().data == {"n": 3}


def test_the_first_rows_take_the_room_that_is_left_and_the_others_add_nobody(save, monkeypatch):
    monkeypatch.setattr(modules, "MODULE_CAPACITY", 3)
    answer = save(*({"data": {"n": n}, "person": {"email": f"p{n}@example.com"}} for n in range(5)))
    assert codes(answer) == {3: "module_full", 4: "module_full"}
    assert [each["error"]["count"] for each in answer["refused"]] == [3, 3]
    assert (Module.objects.get().count, Person.objects.count()) == (3, 3)


def test_more_refused_rows_take_no_more_queries(save, monkeypatch):
    monkeypatch.setattr(modules, "MODULE_CAPACITY", 1)
    save({"data": {"n": 0}})

    def queries(count):
        with CaptureQueriesContext(connection) as made:
            answer = save(*[{"data": {"n": 1}}, {"data": {"n": 1}, "person": str(uuid4())}] * count)
        assert list(codes(answer).values()) == ["module_full", "not_found"] * count
        return len(made)

    assert queries(2) == queries(20)


def test_emptying_more_records_takes_no_more_queries(save):
    def queries(count):
        rows = [{"key": f"{count}-{n}", "data": {"a": 1, "b": 2, "c": 3}} for n in range(count)]
        save(*rows)
        patches = [{"a": None}, *[{"a": None, "b": None}] * (count - 1)]
        with CaptureQueriesContext(connection) as made:
            answer = save(*({**row, "base_version": 1, "data": patches[n]} for n, row in enumerate(rows)))
        assert codes(answer) == dict.fromkeys(range(1, count), "approval_required")
        return len(made)

    assert queries(2) == queries(20)


def test_what_concerns_the_whole_batch_refuses_it_whole(api, make_api, save):
    batch = {"module": "payments", "rows": [{"data": {"n": 1}}]}
    api.refused("department_required", "save_records", **batch)
    batch["department"] = "finance"
    make_api("Seller", departments=["sales"]).refused("forbidden", "save_records", **batch)
    api.refused("secret_found", "save_records", **batch, note=KEY)
    for rows in ([], batch["rows"] * 501):
        api.refused("invalid_arguments", "save_records", **{**batch, "rows": rows})
    assert codes(save({"data": {}})) == {0: "invalid_data"}
    assert not Module.including_removed.exists()


def test_a_warning_comes_once_with_its_rows(save):
    address = "odile.marchand@courriel-client.fr"
    [warning] = save({"data": {"n": 1}}, {"data": {"to": address}}, {"data": {"n": 1}, "key": address})[
        "warnings"
    ]
    assert (warning["code"], warning["rows"]) == ("contact_found", [1, 2])


def test_a_batch_is_one_act_and_is_undone_as_one(owner, save, add):
    old = add()
    last = Event.objects.latest("id").id
    save(
        {"id": old["id"], "base_version": 1, "data": {"amount": 20}},
        {"data": {"n": 1}, "person": "0" * 32},
        {"data": {"n": 2}, "person": {"name": "Léa Varenne"}},
    )
    [group] = set(Event.objects.filter(id__gt=last).values_list("group", flat=True))
    undo_now(owner, Event.objects.filter(group=group))
    assert [record.data for record in Record.objects.filter(deleted=False)] == [{"amount": 10}]
    assert not Person.objects.filter(deleted=False).exists()


def test_more_rows_take_no_more_queries_but_for_their_warnings(save):
    def queries(count):
        rows = [
            {"key": f"{count}-{n}", "data": {"n": n}, "person": {"email": f"{count}-{n}@example.com"}}
            for n in range(count)
        ]
        with CaptureQueriesContext(connection) as made:
            save(*rows)
            save(*({**row, "base_version": 1, "data": {"paid": True}} for row in rows))
        return sum("office_company" not in query["sql"] for query in made)

    queries(1)
    assert queries(2) == queries(20)


def test_a_person_is_found_by_their_details_or_added_once(api, save, add):
    lea = api.ok("save_person", name="Léa Varenne", emails=["lea@example.com"], phones=["0639980001"])
    people = ["LEA@example.com", {"phone": "06 39 98 00 01"}, {"name": "L. V.", "email": "lea@example.com"}]
    people += [{"name": "Noé", "email": "noe@example.com"}, "noe@example.com", '{"email": "noe@example.com"}']
    ids = save(*({"data": {"n": 1}, "person": person} for person in people))["ids"]

    noe = str(Person.objects.get(name="Noé").id)
    assert [api.ok("read_record", id=id)["person"] for id in ids] == [lea["id"]] * 3 + [noe] * 3
    assert [add(person=person)["person"] for person in people] == [lea["id"]] * 3 + [noe] * 3
    assert list(Person.objects.values_list("version", flat=True)) == [1, 1]


@pytest.mark.parametrize(
    ("code", "person"),
    [
        ("not_found", "lae@example.com"),
        ("duplicate_person", {"name": "lea varenne"}),
        ("duplicate_person", {"phone": "0639980001"}),
        ("invalid_arguments", {"mail": "lea@example.com"}),
        ("invalid_arguments", {"name": ["Léa"]}),
        ("invalid_arguments", {}),
        ("secret_found", {"name": KEY}),
    ],
    ids=range(7),
)
def test_a_doubtful_person_is_refused(api, save, code, person):
    for name in ("Léa Varenne", "Noé Varenne"):
        api.ok("save_person", name=name, phones=["0639980001"])
    row = {"data": {"n": 1}, "person": person}
    api.refused(code, "create_record", module="payments", department="finance", **row)
    assert codes(save(row)) == {0: code}
    assert Person.objects.count() == 2


def test_details_need_the_people_scope_and_a_refused_record_adds_nobody(api, make_api):
    record = {"module": "payments", "data": {"n": 1}, "person": {"email": "lea@example.com"}}
    make_api("Clerk", scopes=["records"]).refused(
        "forbidden", "create_record", department="finance", **record
    )
    api.refused("department_required", "create_record", **record)
    assert not Person.objects.exists()


def changes_of_one_record(count, key="k"):
    return [{"key": key, "base_version": n or None, "data": {"n": n}} for n in range(count)]


def test_successive_changes_each_make_a_version_and_take_no_more_queries(save):
    def queries(count):
        with CaptureQueriesContext(connection) as made:
            answer = save(*changes_of_one_record(count, f"a{count}"), *changes_of_one_record(3, f"b{count}"))
        assert counts(answer) == (2, count + 1, 0)
        record = Record.objects.get(key=f"a{count}")
        assert (record.version, record.data) == (count, {"n": count - 1})
        assert [row.data["n"] for row in record.history.order_by("version")] == list(range(count))
        logged = Event.objects.filter(key=record.id).order_by("id").values_list("version", flat=True)
        assert list(logged) == list(range(1, count + 1))
        return sum("office_company" not in query["sql"] for query in made)

    queries(3)
    assert queries(4) == queries(400)


def test_rows_after_a_refused_change_meet_the_record_as_it_stayed(api, owner, save):
    save({"key": "other", "data": {"n": 0}})
    create_record(actor=owner, module="payments", key="k", data={"a": 1, "b": 2, "c": 3})
    steps = [(1, {"a": 5}), (2, {"a": None, "b": None}), (3, {"a": 5}), (3, {"c": 6}), (2, {"b": 7})]
    answer = save(*({"key": "k", "base_version": base, "data": data} for base, data in steps))
    assert (counts(answer), codes(answer)) == ((0, 2, 1), {1: "approval_required", 3: "stale_version"})
    assert Record.objects.get(key="k").data == {"a": 5, "b": 7, "c": 3}


def test_an_outage_on_the_way_leaves_no_row_of_the_batch(api, monkeypatch):
    store = batches.store_records

    def fail_at_the_changes(**arguments):
        if arguments["changes"]:
            raise OperationalError
        return store(**arguments)

    monkeypatch.setattr(batches, "store_records", fail_at_the_changes)
    rows = changes_of_one_record(4)
    api.refused("unavailable", "save_records", module="payments", department="finance", rows=rows)
    assert not Record.history.exists()
