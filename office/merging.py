"""Three-way merge: two texts that began as the same one."""

from dataclasses import dataclass

from office.diffs import lines_of
from office.matching import matches


@dataclass(frozen=True)
class Conflict:
    current: str
    proposed: str


def merge(base: str, current: str, proposed: str) -> list[str | Conflict]:
    """Between the lines that both sides kept, takes the side that changed."""
    sides = old, left, right = lines_of(base), lines_of(current), lines_of(proposed)
    in_right = dict(matches(old, right))
    kept = [(i, j, in_right[i]) for i, j in matches(old, left) if i in in_right]
    parts: list[str | Conflict] = []
    for start, end in zip([(-1, -1, -1), *kept], [*kept, tuple(map(len, sides))], strict=True):
        was, ours, theirs = ("".join(side[a + 1 : b]) for side, a, b in zip(sides, start, end, strict=True))
        parts.append(theirs if ours in (was, theirs) else ours if theirs == was else Conflict(ours, theirs))
        parts += old[end[0] : end[0] + 1]
    return parts
