"""Replaces flagged values by a mark, and leaves the rest of the text as it is."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from typing import NamedTuple

from django.utils.translation import gettext as _

from office.guard.findings import Finding
from office.guard.policy import Policy
from office.guard.rewriting import Edit, Rewriting
from office.guard.scanner import occurrences
from office.guard.values import looks_like_password

# A label reaches only so far, so each removal may bring another value within its reach.
_MOST_PASSES = 20
_WORD = re.compile(r"""[^\s"'`<>|()\[\],;:=*\\]+""")
_JSON_SCALAR = re.compile(r'"(?:[^"\\]|\\.)*+"?|(?P<number>-?\d[\d.eE+-]*)')


class Cleaned(NamedTuple):
    text: str
    removed: list[Finding]  # one for each value, where it first stood


def removal_mark(finding: Finding) -> str:
    # Round brackets mean nothing in Markdown, JSON or HTML, and the guard reads them as a blank to fill in.
    return _("(removed)")


def remove_flagged(
    text: str,
    policy: Policy,
    *,
    mark: Callable[[Finding], str | None] = removal_mark,
    is_json: bool = False,
) -> Cleaned:
    """Put `mark(finding)` in the place of each flagged value, or keep the value where that is None."""
    removed: dict[str, Finding] = {}
    rewriting = Rewriting(text)
    for _pass in range(_MOST_PASSES):
        marked = [(found, new) for found in occurrences(rewriting.text, policy) if (new := mark(found))]
        if not marked:
            break
        for found, _new in marked:
            removed.setdefault(found.value, found)
        edits = [(*found.span, new) for found, new in marked] + list(_repeats(rewriting.text, marked))
        if is_json:
            edits = list(_as_json(rewriting.text, edits))
        rewriting.apply(_joined(edits))
    return Cleaned(rewriting.text, list(removed.values()))


def _repeats(text: str, marked: list[tuple[Finding, str]]) -> Iterator[Edit]:
    """A password is no less secret where it is repeated without its label."""
    marks = {
        found.value: new for found, new in marked if found.is_secret and looks_like_password(found.value)
    }
    for word in _WORD.finditer(text) if marks else ():
        for value in (word[0], word[0].rstrip("."), word[0].rstrip(".!?")):
            if value in marks:
                yield word.start(), word.start() + len(value), marks[value]
                break


def _as_json(text: str, edits: list[Edit]) -> Iterator[Edit]:
    """A number gives way to a string, and no mark runs past the end of its own."""
    scalars = list(_JSON_SCALAR.finditer(text))
    for start, end, new in edits:
        index = bisect_right(scalars, start, key=lambda scalar: scalar.end())
        while index < len(scalars) and (scalar := scalars[index]).start() < end:
            if scalar["number"]:
                yield *scalar.span(), f'"{new}"'
            elif (first := max(start, scalar.start() + 1)) < (last := min(end, scalar.end() - 1)):
                yield first, last, new
            index += 1


def _joined(edits: list[Edit]) -> list[Edit]:
    joined: list[Edit] = []
    for start, end, new in sorted(edits):
        if joined and start < joined[-1][1]:
            start, earlier_end, new = joined.pop()
            end = max(end, earlier_end)
        joined.append((start, end, new))
    return joined
