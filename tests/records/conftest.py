import pytest

from people.models import Person
from records.content import Content
from records.storing import Addition, store_records


@pytest.fixture
def add(api):
    """An agent adds a record."""

    def add(data=None, module="payments", department="finance", **arguments):
        data = data or {"amount": 10}
        return api.ok("create_record", module=module, department=department, data=data, **arguments)

    return add


@pytest.fixture
def fill(agent):
    """Stores many records at once, as an import does."""

    def fill(rows, module="payments", department="finance", person=None):
        rows = [{"n": n} for n in range(rows)] if isinstance(rows, int) else rows
        additions = [Addition(Content(data, "", person, "")) for data in rows]
        return store_records(actor=agent, module=module, department=department, additions=additions)

    return fill


@pytest.fixture
def make_person(api):
    return lambda name: Person.objects.get(id=api.ok("save_person", name=name)["id"])
