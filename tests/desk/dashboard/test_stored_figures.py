import threading

import pytest
from django.db import OperationalError, connection

from desk.dashboard.models import StoredFigures
from desk.dashboard.storing import MANY_RECORDS, current_figures, refresh_figures
from office.company import current_company
from office.tasks import create_task
from office.transactions import writing
from records.modules import get_module
from records.services import update_record
from tests.desk.dashboard.support import write
from tests.support.days import in_days

QUERIES = 32


@pytest.mark.parametrize("departments", [["sales"], ["sales", "finance", "support"] * 3])
def test_the_number_of_queries_does_not_grow(add, home, agent, departments, django_assert_num_queries):
    for number, department in enumerate(departments):
        add({"amount": 1, "date": in_days(1), "status": "ok"}, module=f"m{number}", department=department)
        create_task(actor=agent, department=department, title="Check")
    home()

    with django_assert_num_queries(QUERIES):
        home()


def test_a_change_shows_at_once_and_only_its_module_is_read_again(add, cards, agent):
    [record] = add({"amount": 1})
    add({"amount": 5}, module="expenses")
    cards()
    before = set(StoredFigures.objects.values_list("basis", flat=True))

    update_record(actor=agent, id=record.id, base_version=1, data={"amount": 2})

    assert cards()["payments"].headline == "€2.00"
    assert StoredFigures.objects.exclude(basis__in=before).get().module.name == "payments"


def test_figures_worked_out_in_the_background_spare_the_visit(add, home, django_assert_num_queries):
    row = {"amount": 1, "date": in_days(1)}
    add(row)
    home()
    add(row)

    refresh_figures()

    with django_assert_num_queries(4):
        refresh_figures()
    with django_assert_num_queries(QUERIES):
        assert "€2.00" in home().text


def test_a_new_time_zone_moves_the_bars(add, cards, owner):
    add({"date": "2020-01-05T23:30:00Z"})
    assert cards()["payments"].bars[-1].name == "Week of Jan. 6, 2020"

    write(owner, "company.json", {"timezone": "America/Toronto"})

    assert cards()["payments"].bars[-1].name == "Week of Dec. 30, 2019"


def test_they_keep_no_text_that_a_record_has_lost(add, home, agent):
    [record] = add({"amount": 1, "status": "Varenne"})
    home()

    update_record(actor=agent, id=record.id, base_version=1, data={"status": "paid"})

    assert not StoredFigures.objects.exists()


def test_figures_of_records_that_changed_meanwhile_are_not_stored(add):
    add({"amount": 1})
    read_earlier = get_module("payments")
    add({"amount": 2})

    current_figures([read_earlier], current_company())

    assert not StoredFigures.objects.exists()


def test_an_import_leaves_its_figures_ready(
    add, home, django_capture_on_commit_callbacks, django_assert_num_queries
):
    home()
    with django_capture_on_commit_callbacks(execute=True):
        add(*[{"amount": 1, "date": in_days(1)}] * MANY_RECORDS)

    with django_assert_num_queries(QUERIES):
        assert f"€{MANY_RECORDS}.00" in home().text


def test_the_page_opens_when_the_database_cannot_be_written(add, cards):
    def full_disk(execute, sql, *arguments):
        if sql.startswith("INSERT"):
            raise OperationalError("database or disk is full")
        return execute(sql, *arguments)

    add({"amount": 1})
    with connection.execute_wrapper(full_disk):
        assert cards()["payments"].headline == "€1.00"
    assert not StoredFigures.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_the_page_does_not_wait_for_a_long_write(add, cards):
    started, page_is_shown = threading.Event(), threading.Event()

    def long_import():
        with writing():
            started.set()
            page_is_shown.wait(15)
        connection.close()

    add({"amount": 1})
    writer = threading.Thread(target=long_import)
    writer.start()
    started.wait()
    try:
        assert cards()["payments"].headline == "€1.00"
        assert writer.is_alive()
    finally:
        page_is_shown.set()
        writer.join()
