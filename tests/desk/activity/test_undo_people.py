from datetime import date
from importlib import import_module

import pytest
from django.apps import apps

from desk.activity.undo import one_change
from desk.privacy.merging import merge_people
from office.models import Event
from people.models import Person
from people.services import create_person, update_person
from records.archives import archive_records
from records.reading import get_record
from records.services import create_record
from tests.desk.activity.undoing import reasons, take_back, undo_all, undo_now

ANA, LEO = "ana@example.org", "leo@example.org"


@pytest.fixture
def pair(owner):
    return [create_person(actor=owner, name=name, emails=[at]) for name, at in [("Ana", ANA), ("Léo", LEO)]]


def emails():
    return {person.name: person.emails for person in Person.objects.filter(deleted=False)}


def change(actor, person, **details):
    person.refresh_from_db()
    update_person(actor=actor, id=person.id, base_version=person.version, replace=True, **details)


def test_swapped_addresses_go_back_and_forth(agent, owner, pair):
    ana, leo = pair
    for person, addresses in [(ana, []), (leo, [ANA]), (ana, [LEO])]:
        change(agent, person, emails=addresses)
    outcome = undo_all(owner, agent)
    assert (emails(), outcome.left) == ({"Ana": [ANA], "Léo": [LEO]}, [])
    take_back(owner, outcome)
    assert emails() == {"Ana": [LEO], "Léo": [ANA]}


def test_an_address_added_since_stays_beside_the_one_put_back(agent, owner, pair):
    change(agent, pair[0], emails=[])
    change(owner, pair[0], emails=["new@example.org"])
    undo_all(owner, agent)
    assert emails()["Ana"] == [ANA, "new@example.org"]


def test_a_moved_address_never_ends_up_on_nobody(agent, owner, pair):
    ana, leo = pair
    change(agent, ana, emails=[], name="Anna")
    change(agent, leo, emails=[LEO, ANA])
    change(owner, ana, name="Anne")
    assert set(reasons(undo_all(owner, agent))) == {"Anne", "Léo"}
    assert emails() == {"Anne": [], "Léo": [LEO, ANA]}


def test_the_preview_knows_of_an_address_that_someone_else_has_taken(agent, owner, pair):
    change(agent, pair[0], emails=[])
    change(owner, pair[1], emails=[ANA])
    assert "Léo is already on the list" in reasons(undo_all(owner, agent))["Ana"]


@pytest.mark.parametrize("is_from_before_groups", [False, True])
def test_undoing_a_merge_brings_back_the_second_with_their_records(owner, pair, is_from_before_groups):
    ana, leo = pair
    old, new = (
        create_record(actor=owner, module="visits", department="sales", data={"date": day}, person=leo.id)
        for day in ("2020-01-01", "2030-01-01")
    )
    archive_records(actor=owner, module="visits", before=date(2025, 1, 1), field="date")
    merge_people(actor=owner, id=ana.id, base_version=1, other_id=leo.id, other_version=1)
    later = create_record(actor=owner, module="visits", data={"date": "2031-01-01"}, person=ana.id)
    if is_from_before_groups:
        Event.objects.update(group=None)
        import_module("office.migrations.0004_group_merges").group_merges(apps, None)

    def linked():
        return [get_record(record.id).person.name for record in (old, new, later)]

    outcome = undo_now(owner, one_change(Event.objects.get(action="merged", key=str(ana.id))))
    assert (emails(), linked()) == ({"Ana": [ANA], "Léo": [LEO]}, ["Léo", "Léo", "Ana"])
    take_back(owner, outcome)
    assert (emails(), linked()) == ({"Ana": [ANA, LEO]}, ["Ana"] * 3)
    assert Person.objects.get(id=leo.id).merged_into == ana


def test_a_merge_is_undone_whole_or_not_at_all(owner, pair):
    ana, leo = pair
    record = create_record(actor=owner, module="visits", department="sales", data={"n": 1}, person=leo.id)
    merge_people(actor=owner, id=ana.id, base_version=1, other_id=leo.id, other_version=1)
    change(owner, ana, notes="Other name: Léon")
    outcome = undo_now(owner, one_change(Event.objects.filter(action="merged").first()))
    assert (outcome.steps, emails(), get_record(record.id).person) == ([], {"Ana": [ANA, LEO]}, ana)
