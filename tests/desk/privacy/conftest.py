import pytest

from people.services import create_person
from records.services import create_record


@pytest.fixture
def eloise(owner):
    return create_person(
        actor=owner, name="Éloïse Kervadec", emails=["eloise.k@example.com"], phones=["06 39 98 12 34"]
    )


@pytest.fixture
def add_record(agent):
    def add(data, *, module="orders", department="sales", person=None, **more):
        id = person and person.id
        return create_record(actor=agent, module=module, department=department, data=data, person=id, **more)

    return add
