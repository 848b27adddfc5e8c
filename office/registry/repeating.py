"""Each version of a long text repeats most of the one before, which a search need not read again."""

from collections import deque
from collections.abc import Callable, Iterator

LONG_TEXT = 20_000
_BLOCK = 4000
_MARGIN = 2000
_PROBE = 200
_TEXTS_KEPT = 8


class Rereader:
    """Remembers the last long texts in which nothing was found.

    What is sought may have any number of spaces or signs inside it, so its size is counted in vowels.
    `most_vowels` includes the characters before and after it that the search looks at.
    """

    def __init__(self, finds: Callable[[str], bool], most_vowels: int) -> None:
        self._finds, self._most_vowels = finds, most_vowels
        self._clean: deque[str] = deque(maxlen=_TEXTS_KEPT)

    def may_be_in(self, text: str) -> bool:
        probe = text[len(text) // 2 :][:_PROBE]
        earlier = next((each for each in self._clean if probe in each), "")
        if any(map(self._finds, self._new_parts(text, earlier))):
            return True
        if earlier:
            self._clean.remove(earlier)
        self._clean.appendleft(text)
        return False

    def _new_parts(self, text: str, earlier: str) -> Iterator[str]:
        """With margins, so that a match that is partly new lies whole in one of them."""
        new_from = 0
        for start, end in _shared_stretches(text, earlier):
            margins = text[start : start + _MARGIN], text[end - _MARGIN : end]
            if end - start > 2 * _MARGIN and all(vowels_in(each) > self._most_vowels for each in margins):
                yield text[new_from : start + _MARGIN]
                new_from = end - _MARGIN
        yield text[new_from:]


def _shared_stretches(text: str, earlier: str) -> Iterator[tuple[int, int]]:
    start = 0
    while start < len(text):
        end, there = start, earlier.find(text[start : start + _PROBE])
        while there >= 0 and end < len(text) and earlier.startswith(text[end : end + _BLOCK], there):
            end, there = min(len(text), end + _BLOCK), there + _BLOCK
        if end > start:
            yield start, end
        start = end if end > start else start + _BLOCK


def vowels_in(text: str) -> int:
    return sum(map(text.count, "aeiou"))
