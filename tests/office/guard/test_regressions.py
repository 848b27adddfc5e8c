"""Regression tests. The guard was tuned on these texts, so they say nothing of its accuracy on others."""

import html
import json
from urllib.parse import quote

import pytest

from tests.office.guard.corpus import fill, load_cases, verdict

CASES = load_cases()


@pytest.mark.parametrize(("expect", "kind"), sorted({(case["expect"], case["kind"]) for case in CASES}))
def test_each_known_text_keeps_its_verdict(expect, kind):
    cases = [case for case in CASES if (case["expect"], case["kind"]) == (expect, kind)]

    assert [case["text"] for case in cases if verdict(case) != expect] == []


@pytest.mark.parametrize(
    "wrap",
    [
        pytest.param(lambda text: json.dumps({"note": text}, indent=2), id="json"),
        pytest.param(lambda text: f"<p>{html.escape(text)}</p>", id="html"),
        pytest.param(quote, id="percent-encoding"),
        pytest.param(lambda text: text.replace(" ", "\u00a0"), id="no-break-spaces"),
        pytest.param(lambda text: "> " + text.replace("\n", "\r\n> "), id="quoted-e-mail"),
    ],
)
def test_the_verdict_is_the_same_in_any_wrapping(wrap):
    wrapped = [{**case, "text": wrap(fill(case["text"]))} for case in CASES]

    assert [case["text"] for case in wrapped if verdict(case) != case["expect"]] == []


@pytest.mark.parametrize(("expect", "floor"), [("secret", 0.95), ("contact", 0.95), ("ok", 0.97)])
def test_with_other_random_values_the_known_texts_do_not_regress(expect, floor):
    cases = [case for case in CASES + load_cases("known_misses") if case["expect"] == expect]

    assert sum(verdict(case, seed=1) == expect for case in cases) >= floor * len(cases)
