from datetime import date

import pytest

from records.archives import archive_records


@pytest.fixture
def warnings(api, fill):
    fill(
        [{"rare": None, "card": {"brand": "Visa"}}, *({"status": s, "n": 1} for s in ("Payé", "paye", "dû"))]
    )
    return lambda operation, **arguments: {
        warning["code"]: warning["message"]
        for warning in api.ok(operation, module="payments", **arguments)["warnings"]
    }


@pytest.mark.parametrize(
    ("operation", "arguments"),
    [
        ("summarize_records", {"sum": "amount"}),
        ("summarize_records", {"group_by": "Status"}),
        ("summarize_records", {"where": {"card.brnd": "Visa"}}),
        ("find_records", {"where": {"state": {"ne": "dû"}}}),
        ("find_records", {"order": "-date"}),
    ],
)
def test_a_field_that_no_record_has_is_pointed_out_with_those_that_exist(warnings, operation, arguments):
    assert "rare, card, status, n" in warnings(operation, **arguments)["unknown_field"]


@pytest.mark.parametrize("operation", ["find_records", "summarize_records"])
@pytest.mark.parametrize("test", ["paye", {"ne": "PAYE"}, {"in": ["paye", 3]}])
def test_other_spellings_of_a_value_are_pointed_out_even_beside_a_match(warnings, operation, test):
    assert '"Payé"' in warnings(operation, where={"status": test})["near_match"]


def test_a_sound_question_gets_no_warning(warnings):
    where = {"status": {"in": ["Payé", "paye"]}, "rare": None, "card.brand": {"contains": "visa"}}
    assert warnings("find_records", where=where, order="-created_at") == {}
    assert warnings("summarize_records", where={"status": "none"}, sum="n", group_by="status") == {}


def test_a_field_is_known_even_if_the_records_that_were_read_lack_it(warnings, add):
    add({"n": 2}, key="F-1")
    assert warnings("find_records", key="F-1", where={"status": "dû"}) == {}
    assert list(warnings("find_records", key="F-1", where={"state": "dû"})) == ["unknown_field"]


@pytest.mark.parametrize("operation", ["find_records", "summarize_records"])
def test_an_answer_that_leaves_archived_records_out_says_so(warnings, owner, fill, operation):
    fill([{"date": "2020-01-01"}, {"date": "2020-06-01"}])
    archive_records(actor=owner, module="payments", before=date(2021, 1, 1), field="date")
    assert "(2)" in warnings(operation)["archives_left_out"]
