import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from people import queries
from people.services import create_person, delete_person


@pytest.fixture(autouse=True)
def listed(owner):
    for name in ("Cléo Roux", "Ana Roux", "Basile Roux", "Dan Petit"):
        create_person(actor=owner, name=name, tags=["Fidèle"] if "Roux" in name else [])
    gone = create_person(actor=owner, name="Eva Roux", tags=["Fidèle"])
    delete_person(actor=owner, id=gone.id, base_version=1)


@pytest.mark.parametrize("many", [2, 3, 4])
def test_few_matches_and_many_are_all_found_in_order(monkeypatch, many):
    monkeypatch.setattr(queries, "MANY_MATCHES", many)
    assert [person.name for person in queries.search_people("roux")] == [
        "Ana Roux",
        "Basile Roux",
        "Cléo Roux",
    ]


def test_few_matches_are_sorted_without_the_others():
    assert "LIKE" not in str(queries.search_people("roux").query)


@pytest.mark.parametrize(("asked", "total"), [({}, 4), ({"tag": "fidele"}, 3)])
def test_a_total_is_counted_in_one_table(api, owner_client, asked, total):
    with CaptureQueriesContext(connection) as made:
        assert api.ok("find_people", limit=1, **asked)["total"] == total
        assert owner_client.get("/admin/people/", asked).context["cl"].result_count == total
    counts = [query["sql"] for query in made if query["sql"].startswith("SELECT COUNT")]
    assert not [sql for sql in counts if "people_listing" in sql and "JOIN" in sql]
