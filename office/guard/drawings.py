"""The coordinates of vector drawings, among which any kind of number turns up by chance."""

import re
from collections.abc import Iterator

from office.guard.findings import Hit
from office.guard.text import Text

_DRAWING = re.compile(
    r"""(?:
        # The value of an attribute or a function that holds geometry, unless it starts as a phone number does
        (?: \b(?:d|points|coords|viewbox|values|keysplines|dasharray|path)["']?[ ]?[=:(][ {]{0,2}["'`]
          | \b(?:matrix|polygon)(?:3d)?\( )
        (?![\sm]{0,9}0\d)
      | [ ]points=["']
        # Path data under any name, as in a script's list of icons
      | ["'`](?=m[ ]?(?!0\d)[\d.-][\d\s.,-]{0,200}+[achlqstv][ ]?[\d.-])
    ) [\d\s.,;acehlmqstvz-]++ (?=["'`)]|\Z)""",
    re.VERBOSE,
)


def outside_drawings(text: Text, hits: list[Hit]) -> Iterator[Hit]:
    """`hits` are in order. A text with none is not searched at all."""
    drawings = (drawing.span() for drawing in _DRAWING.finditer(text.folded))
    start = end = 0
    for hit in hits:
        while end <= hit.start:
            start, end = next(drawings, (len(text.folded), len(text.folded) + 1))
        if hit.start < start or hit.kind not in ("phone", "card_number"):
            yield hit
