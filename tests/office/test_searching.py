import re
from functools import partial
from unittest.mock import patch

from hypothesis import example, given
from hypothesis import strategies as st

from desk.privacy.traces import Eraser, Hints
from office.registry import repeating, searching
from office.registry.repeating import Rereader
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


EDITS = st.tuples(st.integers(0, 200), st.integers(0, 30), st.text("xy o", max_size=30))


@given(st.lists(st.sampled_from(["oo", "io", "ea", "x", "y", " " * 9]), min_size=40), st.lists(EDITS))
@example(["oo"] * 20 + ["x", " " * 30, "o", "y"] + ["ea"] * 20, [(71, 1, "")])
def test_reading_only_what_is_new_in_a_version_misses_nothing(words, edits):
    text, sought = "".join(words), re.compile("x *y")
    rereader = Rereader(lambda part: bool(sought.search(part)), most_vowels=0)
    with patch.multiple(repeating, _BLOCK=5, _MARGIN=4, _PROBE=3):
        for start, length, new in [(0, 0, ""), *edits]:
            text = text[:start] + new + text[start + length :]
            assert rereader.may_be_in(text) == bool(sought.search(text))


def test_a_version_that_gains_a_line_is_hardly_read_again():
    text, read = "".join(f"A line about order {number}\n" for number in range(8000)), []
    rereader = Rereader(lambda part: bool(read.append(len(part))), most_vowels=100)
    rereader.may_be_in(text)
    read.clear()
    rereader.may_be_in(f"News\n{text}")
    assert sum(read) < len(text) / 10


@given(st.lists(st.sampled_from(["Léa", "ROUX", "\n", " ", "œufs\n" * 6, "e\u0301", "x"])).map("".join))
def test_erasing_only_the_lines_round_a_hint_erases_the_same(text):
    eraser = partial(Eraser, [r"\blea\s{1,2}roux\b"], spared=(), names=(), own=False)
    assert eraser(hints=Hints([re.compile("roux")], 9)).spans(text) == eraser().spans(text)
