import pytest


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
