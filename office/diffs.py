"""Differences between two texts: word by word for people, unified for agents."""

import json
import re
from dataclasses import dataclass
from typing import Any, Literal

from office.matching import Matcher

CONTEXT_LINES = 2
# With more pieces than this, nobody reads a diff: it is a rewrite, and is shown as one.
MOST_PIECES = 6000
# Past this many characters in both texts, a page that lists many changes links to the diff.
LONG_DIFF = 40_000
# Each of a field's parts repeats its name, so below a longer name they stay together.
LONGEST_NAME_SPLIT = 200
# A number is one word with its sign and separators: -5, 18,50, 1 200, 9:30, 2026-01-31.
_WORD = re.compile(r"(?:[-+\u2212](?=\d))?\w+(?:(?<=\d)[-.,:/'’ \u00a0\u202f]\d\w*)*|.", re.DOTALL)
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


@dataclass(frozen=True)
class Piece:
    kind: Literal["same", "removed", "added"]
    text: str


@dataclass(frozen=True)
class Stretch:
    pieces: list[Piece]
    folded_lines: int = 0


def lines_of(text: str) -> list[str]:
    """Unlike `splitlines`, breaks at line feeds alone, as the guard's line numbers do."""
    return _LINE.findall(text)


def words_of(text: str) -> list[str]:
    """With each space and mark between them."""
    return _WORD.findall(text)


def word_diff(before: str, after: str) -> list[Stretch]:
    """Changed stretches word by word, with long unchanged ones folded."""
    stretches: list[Stretch] = []
    runs = _runs(lines_of(before), lines_of(after))
    pieces = len(runs)
    for index, (old, new) in enumerate(runs):
        if old != new:
            stretches.append(Stretch(_changed_words("".join(old), "".join(new))))
            pieces += len(stretches[-1].pieces)
            if pieces > MOST_PIECES:
                return [Stretch([Piece("removed", before), Piece("added", after)])]
            continue
        start = CONTEXT_LINES if index else 0
        end = len(old) - (CONTEXT_LINES if index < len(runs) - 1 else 0)
        parts = (
            [(old[:start], 0), (old[start:end], end - start), (old[end:], 0)]
            if end - start > 2
            else [(old, 0)]
        )
        stretches += [Stretch([Piece("same", "".join(lines))], folded) for lines, folded in parts if lines]
    return stretches


def is_long(before: str, after: str) -> bool:
    return len(before) + len(after) > LONG_DIFF


def short_unified_diff(before: str, after: str, *, limit: int) -> str | None:
    if abs(len(before) - len(after)) > limit:
        return None
    old, new = before.split("\n"), after.split("\n")
    lines = []
    for hunk in Matcher(old, new).get_grouped_opcodes(CONTEXT_LINES):
        (_, a, _, c, _), (_, _, b, _, d) = hunk[0], hunk[-1]
        lines.append(f"@@ -{a + 1},{b - a} +{c + 1},{d - c} @@")
        for tag, a, b, c, d in hunk:
            lines += [(" " if tag == "equal" else "-") + line for line in old[a:b]]
            lines += [f"+{line}" for line in new[c:d] if tag != "equal"]
    diff = "\n".join(lines)
    return diff if 0 < len(diff) <= limit else None


def by_field(value: Any, name: str = "") -> dict[str, str]:
    """A JSON value as text under dotted names, for showing and comparing field by field."""
    if isinstance(value, dict) and value and len(name) <= LONGEST_NAME_SPLIT:
        return {
            field: text
            for key, child in value.items()
            for field, text in by_field(child, f"{name}.{key}" if name else key).items()
        }
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return {name: "\n".join(value)}
    return {name: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}


def _changed_words(before: str, after: str) -> list[Piece]:
    pieces = []
    for old, new in _runs(words_of(before), words_of(after)):
        if old == new:
            pieces.append(Piece("same", "".join(old)))
        else:
            pieces += [Piece("removed", "".join(old)), Piece("added", "".join(new))]
    return [piece for piece in pieces if piece.text]


def _runs(old: list[str], new: list[str]) -> list[tuple[list[str], list[str]]]:
    """Both sequences cut into matching runs, which are equal or wholly different."""
    return [(old[a:b], new[c:d]) for _tag, a, b, c, d in Matcher(old, new).get_opcodes()]
