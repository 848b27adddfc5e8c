import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from records import fields
from records.fields import refresh_fields
from records.models import StoredFields


@pytest.fixture
def record(api):
    return api.ok("create_record", module="orders", department="sales", data={"size": 5, "day": "2027-01-02"})


def briefed(api):
    return list(api.ok("briefing")["modules"][0]["fields"].items())


def test_the_first_briefing_after_a_start_reads_no_record(api, record):
    refresh_fields()
    fields._fields.cache_clear()
    with CaptureQueriesContext(connection) as queries:
        assert briefed(api) == [("size", "number"), ("day", "date")]
    assert not [query for query in queries if "records_record" in query["sql"]]


def test_a_change_shows_at_once_and_is_stored_by_the_next_round(api, record, django_assert_num_queries):
    refresh_fields()
    api.ok("update_record", id=record["id"], base_version=1, data={"colour": "red"}, replace=True)
    assert briefed(api) == [("colour", "text")]
    refresh_fields()
    assert StoredFields.objects.get().types == {"colour": "text"}
    with django_assert_num_queries(1):
        refresh_fields()


def test_fields_of_records_that_changed_meanwhile_are_not_stored(api, record, monkeypatch):
    def overtaken(*state):
        api.ok("update_record", id=record["id"], base_version=1, data={"size": 6})
        return {"erased": "text"}

    monkeypatch.setattr(fields, "_fields", overtaken)
    refresh_fields()
    assert not StoredFields.objects.exists()
