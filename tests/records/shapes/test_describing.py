from datetime import date

import pytest
from django.urls import reverse

from desk.activity.planning import plan_undo
from desk.privacy.erasure import erase_person
from office.models import Agent, Event
from records.archives import archive_records
from records.models import Module
from records.modules import get_module, remove_module
from records.services import delete_record
from records.shapes.services import describe_module
from tests.desk.activity.undoing import undo_now


@pytest.fixture
def payments(fill):
    return fill([{"a": 1.5, "b": 2.5, "date": f"202{year}-01-01", "status": "paid"} for year in (0, 1)])


def describe(api, **shape):
    return api.ok("describe_module", module="payments", shape=shape)


def test_an_agent_answers_what_is_unsure_and_each_call_merges(api, payments):
    [module] = api.ok("list_modules")["modules"]
    assert (module["shape"]["amount"], module["shape_by"], module["unsure"]) == (None, "guess", ["amount"])

    describe(api, amount="a")
    module = api.ok("describe_module", module="payments", label="Takings", shape={"unit": "cents"})

    assert (module["shape"]["amount"], module["shape"]["unit"], module["label"]) == ("a", "cents", "Takings")
    assert (module["shape_by"], module["unsure"]) == ("agent", [])
    assert api.ok("list_modules")["modules"] == [module]


def test_saying_the_same_again_is_not_logged(api, payments):
    describe(api, amount="a")
    describe(api, amount="a")

    assert Event.objects.filter(kind="module", action="changed").count() == 1


def test_what_the_owner_set_is_forbidden_until_the_owner_lets_go(api, owner, payments):
    describe_module(actor=owner, name="payments", shape={"amount": "a"})

    refusal = api.refused(
        "forbidden", "describe_module", module="payments", shape={"amount": "b", "date": None}
    )
    assert refusal["keys"] == ["amount"]
    module = describe(api, unit="cents")
    assert (module["shape"]["amount"], module["shape"]["date"], module["shape_by"]) == ("a", "date", "owner")

    describe_module(actor=owner, name="payments", forget=["amount"])
    assert describe(api, amount="b")["shape_by"] == "agent"


@pytest.mark.parametrize(
    "shape",
    [
        {"colour": "a"},
        {"counted": ["paid"]},
        {"amount": "missing"},
        {"amount": ["a"]},
        {"unit": "euros"},
        {"unit": []},
        {"owed": "pending"},
        {"owed": [{}]},
        {"not_counted": ["\x00"]},
        {"negative_when": {"missing": ["x"]}},
        {"negative_when": {"status": "x"}},
        {"capacity": 12},
        {"capacity": {"per": [], "places": 12}},
        {"capacity": {"per": ["date"]}},
        {"capacity": {"per": ["date"], "places": True}},
        {"capacity": {"per": ["date"], "places": {"*": -1}}},
        {"capacity": {"per": [["date"]], "places": 1}},
        {"capacity": {"per": ["date"], "places": 1, "size": "missing"}},
    ],
)
def test_a_shape_that_makes_no_sense_is_refused(api, payments, shape):
    assert list(
        api.refused("invalid_arguments", "describe_module", module="payments", shape=shape)["fields"]
    ) == ["shape"]
    assert get_module("payments").shape == {}


def test_a_secret_is_refused(api, payments):
    api.refused(
        "secret_found", "describe_module", module="payments", shape={"owed": ["password: Tulipe-9981x"]}
    )


def test_an_agent_describes_only_in_its_departments(api, payments):
    Agent.objects.update(departments=["sales"])

    api.refused("forbidden", "describe_module", module="payments", label="Mine")


def test_a_capacity_is_kept_and_null_removes_it(api, payments):
    capacity = {"per": ["status", "date"], "places": {"paid": 12, "*": 8}, "size": "a"}

    assert describe(api, capacity=capacity)["shape"]["capacity"] == capacity
    assert describe(api, capacity=None)["shape"]["capacity"] is None


def test_a_failure_that_first_appears_later_is_still_left_out(api, fill):
    fill([{"amount": 1, "status": status} for status in ("cancelled", "odd", "pending")])
    describe(api, not_counted=["odd"])
    fill([{"amount": 1, "status": status} for status in ("Failed", "novel")])

    [module] = api.ok("list_modules")["modules"]
    assert (module["shape"]["not_counted"], module["shape"]["owed"]) == (["odd", "failed"], ["pending"])
    assert module["unsure"] == []


def test_an_archive_shares_the_shape_of_its_module(api, owner, payments):
    archive = archive_records(actor=owner, module="payments", before=date(2022, 1, 1), field="date")
    describe(api, amount="b")

    assert [module["shape"]["amount"] for module in api.ok("list_modules")["modules"]] == ["b", "b"]
    api.refused("forbidden", "describe_module", module=archive.name, shape={"amount": "a"})


def test_a_new_module_does_not_inherit_the_shape_of_a_removed_namesake(api, owner, fill, payments):
    describe(api, amount="a", unit="cents")
    for record in payments:
        delete_record(actor=owner, id=record.id, base_version=1)
    remove_module(actor=owner, name="payments")

    fill([{"amount": 5}])

    assert api.ok("list_modules")["modules"][0]["shape_by"] == "guess"


def test_the_owner_sees_a_description_in_the_timeline_and_undoes_it(
    api, agent, owner, owner_client, payments
):
    describe(api, amount="a")
    api.ok("describe_module", module="payments", label="Takings", shape={"amount": "b", "unit": "cents"})
    last = [Event.objects.latest("id")]
    assert "Amounts in cents" in owner_client.get(reverse("admin:activity")).text

    undo_now(owner, last)

    [module] = api.ok("list_modules")["modules"]
    assert (module["label"], module["shape"]["amount"], module["shape"]["unit"]) == ("Payments", "a", "main")
    assert module["shape_by"] == "agent"


def test_an_undo_leaves_what_the_owner_has_set_since(api, owner, payments):
    describe(api, amount="a")
    event = Event.objects.latest("id")
    describe_module(actor=owner, name="payments", shape={"amount": "b"})

    assert plan_undo([event]).steps == []


def test_an_erasure_reaches_a_name_in_a_shape(api, owner, fill, make_person):
    person = make_person("Léa Varenne")
    fill([{"amount": 1, "status": status} for status in ("chez Léa Varenne", "paid")])
    describe(api, not_counted=["chez Léa Varenne"])

    erase_person(actor=owner, id=person.id, base_version=1)

    assert "varenne" not in repr([*Module.objects.values(), *Event.objects.values()]).lower()
    [module] = api.ok("list_modules")["modules"]
    statuses = [record["data"]["status"] for record in api.ok("find_records", module="payments")["records"]]
    assert module["shape"]["not_counted"] == statuses[1:]
