import pytest

from tests.office.guard.corpus import load_cases, verdict

CASES = load_cases()


@pytest.mark.parametrize(("expect", "kind"), sorted({(case["expect"], case["kind"]) for case in CASES}))
def test_each_text_gets_the_verdict_of_its_label(expect, kind):
    cases = [case for case in CASES if (case["expect"], case["kind"]) == (expect, kind)]

    assert [case["text"] for case in cases if verdict(case) != expect] == []
