import re

from hypothesis import example, given
from hypothesis import strategies as st

from desk.privacy.traces import Hints
from office.registry import searching
from office.registry.searching import Sieve, fold_long
from office.text import fold


@given(st.text("aZ éÉàÀùÙëûçßæŒ×þ«»’€½\u00a0\u0301ł中") | st.text())
@example("À l’Ùlm, « ë » × é")
def test_a_long_text_is_folded_as_a_short_one(text):
    assert fold_long(text) == fold(text)


@given(st.lists(st.text("ab -", max_size=6)))
def test_a_sieve_passes_the_texts_that_hold_a_hint_by_themselves(monkeypatch, texts):
    monkeypatch.setattr(searching, "_CHARACTERS_A_RUN", 12)
    hint = re.compile(r"a\W*b")
    expected = {position for position, text in enumerate(texts) if hint.search(text)}
    assert Sieve([hint]).passing(texts, is_json=False) == expected


@given(st.text("ab ", max_size=60))
def test_every_trace_lies_in_a_stretch_round_a_hint(text):
    stretches = list(Hints([re.compile("b")], longest_trace=3).stretches_of(text))
    for trace in re.finditer("(?=b..|.b.|..b)", text):
        assert any(start <= trace.start() and trace.start() + 3 < end for start, end in stretches)
