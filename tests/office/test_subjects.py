import pytest
from django.core import checks
from django.core.management import call_command
from django.core.management.base import SystemCheckError

from desk.privacy.erasure import erase_person
from desk.privacy.mentions import find_mentions
from desk.privacy.traces import Traces
from office.activity import batched_events, log_event
from office.models import Department, Event, Task
from office.registry import text
from office.registry.text import Holds, declare_text, exempt, text_tables
from people.models import Person
from records.models import Record


def undeclared():
    return {str(error.obj) for error in checks.run_checks(tags=["models"]) if error.id == "office.E001"}


@pytest.fixture
def forget(monkeypatch):
    def forget(*models):
        monkeypatch.setattr(text, "_tables", [table for table in text_tables() if table.model not in models])
        monkeypatch.setattr(text, "_exempt", dict(text._exempt))

    return forget


def test_every_field_that_holds_text_is_accounted_for():
    assert undeclared() == set()


def test_a_forgotten_field_fails_the_check_until_it_is_declared_or_exempt_for_a_reason(forget):
    forget(Task)
    with pytest.raises(SystemCheckError, match=r"office\.Task\.title"):
        call_command("check")
    declare_text(Task, title=Holds.PROSE)
    exempt(Task, "details", reason="")
    assert undeclared() == {"office.Task.details"}
    exempt(Task, "details", reason="never filled")
    assert undeclared() == set()


def test_the_check_sees_history_and_json_and_fields_of_our_own(forget):
    forget(Record.history.model, Event)
    assert undeclared() >= {
        "records.HistoricalRecord.data",
        "records.HistoricalRecord.key",
        "records.HistoricalRecord.history_change_reason",
        "office.Event.details",
    }


def test_one_declaration_is_enough_for_an_erasure_to_reach_a_field(forget, owner):

    person = Person(name="Éloïse Kervadec")
    person.next_version(actor=owner, note="")
    person.save()
    Department.objects.create(id="gifts", name="Gifts of Éloïse Kervadec")
    forget(Department)
    declare_text(Department, id=Holds.IDENTIFIER, name=Holds.PROSE)
    assert [place.title for place in find_mentions(Traces(person))] == [
        "Departments · Gifts of Éloïse Kervadec"
    ]
    erase_person(actor=owner, id=person.id, base_version=1)
    assert Department.objects.get(id="gifts").name == "Gifts of [erased]"


def test_a_batch_of_events_is_one_insert_and_a_failed_one_none(owner, django_assert_num_queries):
    def log(*keys):
        with batched_events():
            for key in keys:
                log_event(owner, Event.Action.CREATED, Event.Kind.TASK, int(key))

    with pytest.raises(ValueError, match="three"):
        log("3", "three")
    with django_assert_num_queries(1):
        log("1", "2")
    assert [event.target for event in Event.objects.filter(kind="task").order_by("id")] == ["1", "2"]
