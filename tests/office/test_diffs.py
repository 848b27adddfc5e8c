from hypothesis import given
from hypothesis import strategies as st

from office.diffs import word_diff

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
