import pytest
from django.db import DataError, connection
from django.db.models import IntegerField
from django.db.models.functions import Cast

from classeur.postgresql import base
from office.models import Actor

pytestmark = [
    pytest.mark.skipif(connection.vendor != "postgresql", reason="Needs DATABASE_URL"),
    pytest.mark.django_db(transaction=True),
]


def named(count):
    actors = Actor.objects.bulk_create(Actor(kind="staff", name=f"Noé {number}") for number in range(count))
    return Actor.objects.filter(name__startswith="Noé").order_by("pk"), actors


@pytest.mark.parametrize("count", [0, 3, 4, 9])
def test_rows_come_whole_and_in_order_from_a_file(count, monkeypatch):
    monkeypatch.setattr(base, "BYTES_IN_MEMORY", 1)
    rows, actors = named(count)
    assert list(rows.iterator(4)) == actors


def test_a_half_read_iterator_holds_nothing_on_the_server_and_keeps_its_rows():
    rows, actors = named(9)
    iterator = rows.iterator(2)
    first = next(iterator)
    assert connection.get_autocommit()
    with connection.cursor() as cursor:
        assert cursor.execute("SELECT name FROM pg_cursors").fetchall() == []
    rows.update(name="Renamed")
    assert [actor.name for actor in (first, *iterator)] == [actor.name for actor in actors]


def test_a_failing_query_raises_and_leaves_the_connection_usable():
    rows, _actors = named(1)
    with pytest.raises(DataError):
        list(rows.values_list(Cast("name", IntegerField())).iterator())
    assert rows.count() == 1


def test_a_search_leaves_no_setting_behind(api):
    assert api.ok("read", search="sales")["results"]
    with connection.cursor() as cursor:
        assert cursor.execute("SHOW enable_seqscan").fetchone() == ("on",)
