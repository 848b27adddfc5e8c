"""A text that is rewritten in passes, and remembers where each of its characters came from."""

from bisect import bisect_right
from collections.abc import Iterable
from operator import itemgetter

Span = tuple[int, int]
# The start and end of a passage, and what takes its place.
Edit = tuple[int, int, str]


class Rewriting:
    def __init__(self, original: str) -> None:
        self.text = original
        # For each pass and each of its edits: the start and end after it, then before it.
        self._passes: list[list[tuple[int, int, int, int]]] = []

    def apply(self, edits: Iterable[Edit]) -> None:
        """`edits` are in order, and don't overlap."""
        pieces, moves, position, length = [], [], 0, 0
        for start, end, new in edits:
            pieces += [self.text[position:start], new]
            length += start - position + len(new)
            moves.append((length - len(new), length, start, end))
            position = end
        if moves:
            self.text = "".join(pieces) + self.text[position:]
            self._passes.append(moves)

    def origin(self, start: int, end: int) -> Span:
        """Return the passage of the original that became `text[start:end]`."""
        for moves in reversed(self._passes):
            start, end = _origin_of_character(moves, start)[0], _origin_of_character(moves, end - 1)[1]
        return start, end


def _origin_of_character(moves: list[tuple[int, int, int, int]], position: int) -> Span:
    if index := bisect_right(moves, position, key=itemgetter(0)):
        _, end, old_start, old_end = moves[index - 1]
        if position < end:
            return old_start, old_end
        position += old_end - end
    return position, position + 1
