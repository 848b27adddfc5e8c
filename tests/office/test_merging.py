import json
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from office.diffs import words_of
from office.merging import merge, merge_json


@pytest.mark.parametrize(
    ("base", "current", "proposed", "merged"),
    [
        ("Cut 18\nDye 40\n", "Cut 19\nDye 40\n", "Cut 18\nDye 45\n", "Cut 19\nDye 45\n"),
        ("A cut is 18 €.", "A trim is 18 €.", "A cut is 20 €.", "A trim is 20 €."),
        ("a\nb c\n", "a\nnew\nb c\n", "a\nz c\n", "a\nnew\nz c\n"),
        ("a\nb\n", "b\n", "a\nz\n", "z\n"),
        ("a\n", "x", "a\nb\n", "x\nb"),
        ("a b", "a c", "a c", "a c"),
        ("| 18 | 30 |", "| 20 | 30 |", "| 18 | 45 |", "| 20 | 45 |"),
        ("Cut 18 €, dye 40 €", "Cut 20 €, dye 40 €", "Cut 18 €, dye 45 €", "Cut 20 €, dye 45 €"),
        ("a 1\nb 2\n", "a 3\nb 2\n", "a 3\nb 4\n", "a 3\nb 4\n"),
    ],
)
def test_changes_to_different_words_are_both_kept(base, current, proposed, merged):
    for sides in ((current, proposed), (proposed, current)):
        result = merge(base, *sides)
        assert (result.text, result.conflicts) == (merged, [])


@pytest.mark.parametrize(
    ("base", "current", "proposed"),
    [
        ("18,50 €", "19,50 €", "18,90 €"),
        ("18.50 €", "19.50 €", "18.90 €"),
        ("1 200 €", "2 200 €", "1 500 €"),
        ("1\u202f200 €", "2\u202f200 €", "1\u202f500 €"),
        ("at 9:30", "at 10:30", "at 9:45"),
        ("2026-01-31", "2026-02-31", "2026-01-28"),
        ("5 %", "-5 %", "7 %"),
        ("about ten", "1 ten", "about 200"),
        ("le 3 mars", "le 5 mars", "le 3 avril"),
        ("on March 3", "on April 3", "on March 5"),
        ("March 3, 2027", "March 5, 2027", "March 3, 2028"),
        ("18 €", "20 €", "18 $"),
        ("18 € HT", "20 € HT", "18 € TTC"),
        ("18 € each", "20 € each", "18 € net each"),
        ("9 h 30", "10 h 30", "9 h 45"),
    ],
)
def test_a_number_is_never_merged_within_itself(base, current, proposed):
    assert len(merge(base, current, proposed).conflicts) == 1
    assert len(merge(base, proposed, current).conflicts) == 1


def test_each_clashing_line_is_settled_on_its_own_and_the_rest_is_merged():
    texts = "Cut 18\nDye 40\nWash 5\n", "Cut 19\nHair dye 40\nWash 6\n", "Cut 20\nDye 45\nWash 7\n"
    assert [(each.current, each.proposed) for each in merge(*texts).conflicts] == [
        ("Cut 19\n", "Cut 20\n"),
        ("Wash 6\n", "Wash 7\n"),
    ]
    assert merge(*texts).text == "Cut 19\nHair dye 45\nWash 6\n"
    assert merge(*texts, {0: "proposed", 1: "both"}).text == "Cut 20\nHair dye 45\nWash 6\nWash 7\n"


def test_a_line_that_one_side_removed_and_the_other_changed_clashes():
    (conflict,) = merge("a\nCut 18\nb\n", "a\nb\n", "a\nCut 20\nb\n").conflicts
    assert (conflict.current, conflict.proposed, conflict.can_keep_both) == ("", "Cut 20\n", False)


def test_a_line_that_both_sides_added_is_not_repeated():
    assert merge("a\nb\n", "a\nnew\nb\n", "x\nnew\nb\n").text.count("new") == 1


def test_json_merges_by_field_whatever_its_layout():
    base = {"tagline": "", "colour": "", "hours": {"open": 9, "close": 18}, "old": 1}
    current = {**base, "tagline": "Made by hand", "hours": {"open": 8, "close": 18}}
    proposed = {"colour": "#123456", "tagline": "", "hours": {"open": 9, "close": 19}, "font": None}
    merged = merge_json(json.dumps(base), json.dumps(current, indent=4), json.dumps(proposed))
    assert merged.conflicts == []
    assert json.loads(merged.text) == {
        "tagline": "Made by hand",
        "colour": "#123456",
        "hours": {"open": 8, "close": 19},
        "font": None,
    }


def test_a_clashing_field_offers_both_only_where_two_values_can_be_joined():
    sides = (
        {"on": 0, "tags": ["a"], "motto": ""},
        {"on": 1, "tags": ["a", "b"], "motto": "By hand."},
        {"on": True, "tags": ["a", "c"], "motto": "With care."},
    )
    merged = merge_json(*map(json.dumps, sides), dict.fromkeys(range(3), "both"))
    assert [(each.field, each.can_keep_both) for each in merged.conflicts] == [
        ("on", False),
        ("tags", True),
        ("motto", True),
    ]
    assert json.loads(merged.text) == {"on": 1, "tags": ["a", "b", "c"], "motto": "By hand. With care."}


@st.composite
def two_edits_of_a_text(draw):
    """The base repeats itself, as prose does. Each word that a side adds is found nowhere else."""
    gaps = st.sampled_from([" ", " ", ", ", "\n", "\n", "\n\n", "\n- "])
    base = draw(
        st.lists(st.tuples(st.sampled_from(["the", "cut", "is", "18", "4,50", "€"]), gaps), max_size=14)
    )
    serial, sides = count(), []
    for name in ("mine", "theirs"):
        words = list(base)
        for _edit in range(draw(st.integers(1, 3))):
            start = draw(st.integers(0, len(words)))
            new = [(f"{name}{next(serial)}", gap) for gap in draw(st.lists(gaps, max_size=2))]
            words[start : start + draw(st.integers(0, 2))] = new
        sides.append(words)
    texts = ["".join(word + gap for word, gap in words) for words in (base, *sides)]
    return [text.rstrip() if draw(st.booleans()) else text for text in texts]


@settings(max_examples=400)
@given(two_edits_of_a_text())
def test_a_clean_merge_loses_no_word_that_either_side_added(texts):
    _base, current, proposed = texts
    merged = merge(*texts)
    if merged.conflicts:
        every = enumerate(merged.conflicts)
        merged = merge(
            *texts,
            {n: "both" if c.can_keep_both else "current" if c.current else "proposed" for n, c in every},
        )
    written = words_of(current) + words_of(proposed)
    added = sorted(word for word in written if word.startswith(("mine", "theirs")))
    assert sorted(word for word in words_of(merged.text) if word.startswith(("mine", "theirs"))) == added
    assert set(words_of(merged.text)) <= {*written, "\n"}
