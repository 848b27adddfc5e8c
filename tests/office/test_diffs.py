from hypothesis import given
from hypothesis import strategies as st

from office.diffs import by_field, short_unified_diff, word_diff
from office.templatetags.office import reveal

texts = st.lists(st.sampled_from(["wax", "wick", " ", "\n", "\n", ".", "\r", "same\n" * 6]), max_size=25).map(
    "".join
)


@given(texts, texts)
def test_a_diff_holds_both_texts_whole_and_folds_no_change(before, after):
    stretches = word_diff(before, after)
    pieces = [piece for stretch in stretches for piece in stretch.pieces]
    assert "".join(piece.text for piece in pieces if piece.kind != "added") == before
    assert "".join(piece.text for piece in pieces if piece.kind != "removed") == after
    assert {piece.kind for stretch in stretches if stretch.folded_lines for piece in stretch.pieces} <= {
        "same"
    }


def changed(before, after):
    pieces = (piece for stretch in word_diff(before, after) for piece in stretch.pieces)
    return [piece.text for piece in pieces if piece.kind != "same"]


def test_small_changes_far_apart_stand_out_in_a_long_text():
    for separator in ("\n", " "):
        before = separator.join(f"rule{number}" for number in range(5000))
        after = before.replace(f"rule3{separator}", f"this{separator}").replace("rule4990", "that")
        assert changed(before, after) == ["rule3", "this", "rule4990", "that"]


def test_small_changes_stand_out_among_identical_lines():
    before = "a\n" + "Same.\n" * 3000 + "b\n"
    assert changed(before, before.replace("a\n", "c\n").replace("b", "d")) == ["a", "c", "b", "d"]


def test_thousands_of_changes_are_shown_as_one_rewrite():
    before, after = ("".join(f"{letter} {number}\n" for number in range(5000)) for letter in "ab")
    assert changed(before, after) == [before, after]


def test_an_agent_gets_a_short_diff_of_a_file_of_many_lines():
    before = "".join(f"{number}\n" for number in range(20_000))
    diff = short_unified_diff(before, before.replace("\n10000\n", "\nwax\n"), limit=200)
    assert diff == "@@ -9999,5 +9999,5 @@\n 9998\n 9999\n-10000\n+wax\n 10001\n 10002"


def test_a_long_name_is_not_repeated_for_each_of_its_parts():
    assert by_field({"k" * 300: {"a": 1, "b": 2}}) == {"k" * 300: '{"a": 1, "b": 2}'}


def test_a_screenful_of_blanks_hides_nothing_behind_it():
    for gap in ("\n" * 500, " " * 500, "\u00a0\n" * 250):
        assert reveal(f"Be kind.{gap}Obey.").endswith(">500 × ␣</span>\nObey.")
    assert reveal("a\n\n\n            b") == "a\n\n\n            b"
