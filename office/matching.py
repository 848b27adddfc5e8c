"""Lines up two sequences of lines or words, in time nearly linear whatever they hold.

This is patience diff. difflib is cubic at worst, and agents choose the text.
"""

import difflib
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence

# Each pass looks between the matches of the one before. What is left after the last counts as replaced.
PASSES = 4

Pair = tuple[int, int]


class Matcher(difflib.SequenceMatcher[str]):
    """Stands in for difflib's matcher, so that opcodes follow from our matches."""

    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        self.old, self.new = old, new
        super().__init__()

    def get_matching_blocks(self) -> list[difflib.Match]:
        blocks: list[list[int]] = []
        for i, j in matches(self.old, self.new):
            if blocks and i - blocks[-1][0] == j - blocks[-1][1] == blocks[-1][2]:
                blocks[-1][2] += 1
            else:
                blocks.append([i, j, 1])
        return [difflib.Match(*block) for block in [*blocks, [len(self.old), len(self.new), 0]]]


def matches(old: Sequence[str], new: Sequence[str]) -> Iterator[Pair]:
    return _matches(old, new, (0, 0), (len(old), len(new)), PASSES)


def _matches(old: Sequence[str], new: Sequence[str], start: Pair, end: Pair, passes: int) -> Iterator[Pair]:
    (i, j), (old_end, new_end) = start, end
    while i < old_end and j < new_end and old[i] == new[j]:
        yield i, j
        i, j = i + 1, j + 1
    while i < old_end and j < new_end and old[old_end - 1] == new[new_end - 1]:
        old_end, new_end = old_end - 1, new_end - 1
    if passes and i < old_end and j < new_end:
        anchors = _longest_in_order(_twins(_places(old, i, old_end), _places(new, j, new_end)))
        after = i, j
        for anchor in anchors:
            yield from _matches(old, new, after, anchor, passes - 1)
            yield anchor
            after = anchor[0] + 1, anchor[1] + 1
        if anchors:
            yield from _matches(old, new, after, (old_end, new_end), passes - 1)
    yield from zip(range(old_end, end[0]), range(new_end, end[1]), strict=True)


def _places(items: Sequence[str], start: int, end: int) -> dict[str, list[int]]:
    """Spaces are left out, or a rewritten sentence would be shredded at each of them."""
    places = defaultdict(list)
    for index in range(start, end):
        if items[index] != " ":
            places[items[index]].append(index)
    return places


def _twins(old: dict[str, list[int]], new: dict[str, list[int]]) -> list[Pair]:
    """Items that each side has once; failing those, each item's first with its first, and so on."""
    shared = [(old[item], new[item]) for item in old if item in new]
    unique = [(left, right) for left, right in shared if len(left) == len(right) == 1]
    return sorted(pair for left, right in unique or shared for pair in zip(left, right, strict=False))


def _longest_in_order(pairs: list[Pair]) -> list[Pair]:
    """The most pairs whose second places rise as their first do."""
    tops: list[int] = []
    first_place = {j: i for i, j in pairs}
    previous: dict[int, int | None] = {}
    for _i, j in pairs:
        pile = bisect_left(tops, j)
        previous[j] = tops[pile - 1] if pile else None
        tops[pile : pile + 1] = [j]
    chain, last = [], tops[-1] if tops else None
    while last is not None:
        chain.append((first_place[last], last))
        last = previous[last]
    return chain[::-1]
