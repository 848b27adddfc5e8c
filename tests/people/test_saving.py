import pytest

from office.models import Event
from office.refusals import Refusal
from people.models import Person
from people.queries import search_people
from people.services import create_person, delete_person, restore_person, update_person
from tests.support import KEY, at_once


def test_a_new_person_is_stored_in_one_spelling(api):
    status, person = api.call(
        "save_person",
        name="  Ana \x1b Roux ",
        emails=["Ana@Example.COM", "ana@example.com"],
        phones=["06.39.98.00.01", "+33 6 39 98 00 01"],
        tags=["VIP", "vip", " "],
    )
    assert status == 201
    assert person == {
        "id": person["id"],
        "version": 1,
        "name": "Ana Roux",
        "emails": ["ana@example.com"],
        "phones": ["+33639980001"],
        "organisation": "",
        "tags": ["VIP"],
        "notes": "",
    }


@pytest.mark.parametrize(
    ("arguments", "at_fault"),
    [
        ({"organisation": "Cœur de Lin"}, "name"),
        ({"name": "x" * 201}, "name"),
        ({"emails": ["not an address"]}, "emails"),
        ({"phones": ["12"]}, "phones"),
        ({"name": "Ana", "tags": [str(number) for number in range(51)]}, "tags"),
        ({"name": "Ana", "base_version": 3}, "id"),
        ({"name": "Ana", "id": "any"}, "base_version"),
    ],
)
def test_bad_details_are_refused_by_field(api, arguments, at_fault):
    assert list(api.refused("invalid_arguments", "save_person", **arguments)["fields"]) == [at_fault]
    assert not Person.objects.exists()


@pytest.mark.parametrize("arguments", [{"notes": KEY}, {"tags": [KEY]}, {"emails": [f"{KEY}@example.com"]}])
def test_a_secret_is_refused_and_not_repeated(api, arguments):
    assert KEY not in str(api.refused("secret_found", "save_person", name="Ana", **arguments))
    assert not Person.objects.exists()


@pytest.mark.parametrize(
    "twin",
    [
        {"name": "Someone Else", "emails": ["ELOISE@example.com"]},
        {"name": "LE GOFF eloise", "phones": ["+33639981234"]},
        {"phones": ["0639981234"]},
    ],
)
def test_creating_someone_who_exists_points_to_them(api, eloise, twin):
    error = api.refused("duplicate_person", "save_person", **twin)
    assert (error["id"], error["current_version"]) == (str(eloise.id), 1)


def test_a_relative_may_share_a_phone_and_a_namesake_a_name(api, eloise):
    api.ok("save_person", name="Yann Le Goff", phones=eloise.phones)
    api.ok("save_person", name=eloise.name, emails=["other@example.com"])
    assert Person.objects.count() == 3


def test_a_retry_with_a_name_alone_makes_no_twin(api):
    api.ok("save_person", name="Ana Roux")
    api.refused("duplicate_person", "save_person", name="ana roux")


def test_a_change_adds_to_lists_unless_it_replaces_them(api, eloise):
    id = str(eloise.id)
    added = api.ok("save_person", id=id, base_version=1, emails=["new@example.com"], organisation="")
    assert (added["emails"], added["organisation"]) == (["eloise@example.com", "new@example.com"], "")
    replaced = api.ok("save_person", id=id, base_version=2, replace=True, emails=["new@example.com"], tags=[])
    assert (replaced["emails"], replaced["tags"], replaced["phones"]) == (
        ["new@example.com"],
        [],
        eloise.phones,
    )
    api.ok("save_person", emails=["eloise@example.com"])


def test_a_change_that_changes_nothing_makes_no_version(api, eloise):
    assert api.ok("save_person", id=str(eloise.id), base_version=1, tags=["fidele"])["version"] == 1


def test_a_change_cannot_be_stale_take_an_address_or_empty_a_person(api, eloise):
    id = api.ok("save_person", name="Ana Roux")["id"]
    assert (
        api.refused("stale_version", "save_person", id=id, base_version=2, name="A")["current_version"] == 1
    )
    api.refused("duplicate_person", "save_person", id=id, base_version=1, emails=eloise.emails)
    api.refused("invalid_arguments", "save_person", id=id, base_version=1, name="")
    api.refused("not_found", "save_person", id="nobody", base_version=1, name="A")


def test_an_agent_without_the_scope_neither_reads_nor_writes(make_api, eloise):
    api = make_api("Narrow", scopes=["files"])
    api.refused("forbidden", "find_people")
    api.refused("forbidden", "save_person", name="Ana")
    assert "person" not in {event["kind"] for event in api.ok("history")["events"]}


def test_history_names_the_actor_and_activity_only_the_id(api, eloise):
    api.ok("save_person", id=str(eloise.id), base_version=1, name="Éloïse Martin")
    assert [(row.name, row.history_user.name) for row in eloise.history.order_by("version")] == [
        ("Éloïse Le Goff", "Maëlle"),
        ("Éloïse Martin", "Claude"),
    ]
    events = Event.objects.filter(kind="person").order_by("id")
    assert [(e.action, e.target, e.note, e.details) for e in events] == [
        (action, str(eloise.id), "", {}) for action in ("created", "changed")
    ]


def test_only_the_owner_deletes_and_restores(owner, staff, agent, eloise):
    for actor in (staff, agent):
        with pytest.raises(Refusal, match="Only the owner"):
            delete_person(actor=actor, id=eloise.id, base_version=1)
        with pytest.raises(Refusal, match="Only the owner"):
            restore_person(actor=actor, id=eloise.id, version=1, base_version=1)
    delete_person(actor=owner, id=eloise.id, base_version=1, note="Undo")
    assert not search_people()
    assert restore_person(actor=owner, id=eloise.id, version=1, base_version=2).version == 3
    assert list(search_people("eloise")) == [eloise]


def test_a_restore_cannot_take_back_an_address_that_another_now_has(owner, eloise):
    delete_person(actor=owner, id=eloise.id, base_version=1)
    create_person(actor=owner, emails=eloise.emails)
    with pytest.raises(Refusal, match="already on the list"):
        restore_person(actor=owner, id=eloise.id, version=1, base_version=2)


@pytest.mark.django_db(transaction=True)
def test_of_simultaneous_writers_exactly_one_wins(owner, eloise):
    creations = at_once([lambda: create_person(actor=owner, name="Ana", phones=["0639980001"])] * 4)
    changes = at_once(
        [lambda n=n: update_person(actor=owner, id=eloise.id, base_version=1, notes=str(n)) for n in range(4)]
    )
    assert [r.code for r in creations if isinstance(r, Refusal)] == ["duplicate_person"] * 3
    assert [r.code for r in changes if isinstance(r, Refusal)] == ["stale_version"] * 3
