"""Two people with one e-mail address, which an import lists for the first and notes on the second."""

import pytest
from django.core.management import call_command

from desk.privacy.erasure import erase_person
from people.models import Person

ADDRESS = "roux@example.com"


@pytest.fixture
def couple(owner, add_record, tmp_path):
    (file := tmp_path / "people.csv").write_text(f"name,email\nJean Roux,{ADDRESS}\nMarie Roux,{ADDRESS}\n")
    call_command("import_people", str(file))
    people = Person.objects.order_by("name")
    return [(person, add_record({"mail": ADDRESS}, person=person)) for person in people]


@pytest.mark.parametrize("who", [0, 1])
def test_erasing_one_leaves_the_other_their_address_and_lists_it(owner, couple, who):
    (erased, own_order), (other, other_order) = couple[who], couple[1 - who]

    erasure = erase_person(actor=owner, id=erased.id, base_version=1)

    for row in (own_order, other, other_order):
        row.refresh_from_db()
    assert (own_order.data, other_order.data) == ({"mail": "[erased]"}, {"mail": ADDRESS})
    assert ADDRESS in [*other.emails, *other.notes.split()]
    assert str(other_order.id) in [mention.key for mention in erasure.left]
