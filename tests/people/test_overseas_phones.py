import re
from importlib import import_module

import pytest
from django.apps import apps

from desk.privacy.patterns import phone_pattern
from office.guard import Policy, scan
from office.phones import parse_phone
from people.details import Details
from people.models import Handle, Person, Suggestion
from people.phones import readable_phone
from people.queries import search_people
from people.services import create_person, restore_person, update_person
from people.versions import Change, assign, write_versions
from people.visitors import match_or_create

NUMBERS = {
    "0692 12 34 56": "+262692123456",
    "0262 12 34 56": "+262262123456",
    "0269 61 23 45": "+262269612345",
    "0639 01 23 45": "+262639012345",
    "0690 12 34 56": "+590690123456",
    "0594 10 12 34": "+594594101234",
    "0696 12 34 56": "+596696123456",
    "0508 41 12 34": "+508411234",
    "06 39 98 12 34": "+33639981234",
    "01 99 00 12 34": "+33199001234",
}


@pytest.mark.parametrize("region", ["FR", "RE", "YT", "GP", "MQ", "GF", "BL", "MF", "PM"])
def test_a_french_number_gets_the_code_of_its_territory_wherever_it_is_dialled(region):
    for typed, number in NUMBERS.items():
        for spelling in (typed, f"+33 {typed[1:]}", number, readable_phone(number, region)):
            assert parse_phone(spelling, region) == number


@pytest.mark.parametrize("typed", NUMBERS)
def test_the_guard_and_an_erasure_know_each_spelling(typed):
    for spelling in (typed, f"+33{typed[1:]}".replace(" ", ""), f"0033 {typed[1:]}", NUMBERS[typed]):
        assert re.fullmatch(phone_pattern(NUMBERS[typed]), spelling)
        for region in ("FR", "RE"):
            assert [each.value for each in scan(f"Tél. : {spelling}", Policy(region))] == [NUMBERS[typed]]


def test_staff_agents_and_visitors_reach_the_same_person(owner, api):
    luc = create_person(actor=owner, name="Luc Hoarau", phones=["0692 12 34 56"])
    assert luc.phones == ["+262692123456"]
    assert match_or_create(actor=owner, name="Luc Hoarau", phone="+33692123456") == luc
    for search in ("06 92 12 34 56", "+33692123456", "+262 692 12 34 56", "0692 12"):
        assert api.ok("find_people", search=search)["total"] == 1


def test_the_migration_corrects_stored_numbers_so_that_no_restore_brings_them_back(owner):
    luc = assign(Person(), Details(phones=["+33692123456", "+262692123456", "+262199001234"]))
    write_versions([Change(luc, "created")], actor=owner)
    update_person(actor=owner, id=luc.id, base_version=1, notes="Hello")
    for phone in ("+33690123456", "+590690123456", "+33696123456"):
        Suggestion.objects.create(person=luc, phone=phone)

    for operation in import_module("people.migrations.0002_overseas_phones").Migration.operations:
        operation.code(apps, None)

    right = ["+262692123456", "+33199001234"]
    assert search_people("0692123456").get().phones == right
    assert sorted(Handle.objects.values_list("value", flat=True)) == right
    assert Person.objects.get().listing.sort_key == right[0]
    assert [each.phone for each in Suggestion.objects.all()] == ["+590690123456", "+596696123456"]
    assert restore_person(actor=owner, id=luc.id, version=1, base_version=2).phones == right
