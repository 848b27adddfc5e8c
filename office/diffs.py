"""Differences between two texts: word by word for people, unified for agents."""

import difflib
import json
import re
from dataclasses import dataclass
from typing import Any, Literal

CONTEXT_LINES = 2
# difflib is quadratic at worst; past this many pairs a stretch is shown as replaced whole.
MOST_PAIRS = 1_000_000
_TOKEN = re.compile(r"\w+|\s|.", re.DOTALL)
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


def word_diff(before: str, after: str) -> list[Stretch]:
    """Changed stretches word by word, with long unchanged ones folded."""
    stretches = []
    runs = _runs(lines_of(before), lines_of(after))
    for index, (old, new) in enumerate(runs):
        if old != new:
            stretches.append(Stretch(_changed_words("".join(old), "".join(new))))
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


def short_unified_diff(before: str, after: str, *, limit: int) -> str | None:
    old, new = before.split("\n"), after.split("\n")
    if abs(len(before) - len(after)) > limit or len(old) * len(new) > 25 * MOST_PAIRS:
        return None
    diff = "\n".join(list(difflib.unified_diff(old, new, lineterm="", n=CONTEXT_LINES))[2:])
    return diff if 0 < len(diff) <= limit else None


def by_field(value: Any, name: str = "") -> dict[str, str]:
    """A JSON value as text under dotted names, for showing and comparing field by field."""
    if isinstance(value, dict) and value:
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
    for old, new in _runs(_TOKEN.findall(before), _TOKEN.findall(after)):
        if old == new:
            pieces.append(Piece("same", "".join(old)))
        else:
            pieces += [Piece("removed", "".join(old)), Piece("added", "".join(new))]
    return [piece for piece in pieces if piece.text]


def _runs(old: list[str], new: list[str]) -> list[tuple[list[str], list[str]]]:
    """Both sequences cut into matching runs, which are equal or wholly different."""
    shortest = min(len(old), len(new))
    head = next((i for i in range(shortest) if old[i] != new[i]), shortest)
    tail = next((i for i in range(shortest - head) if old[-1 - i] != new[-1 - i]), shortest - head)
    left, right = old[head : len(old) - tail], new[head : len(new) - tail]
    middle = [(left, right)]
    if len(left) * len(right) <= MOST_PAIRS:
        # Blanks never anchor a match, or a rewritten sentence would be shredded at every space.
        matcher = difflib.SequenceMatcher(str.isspace, left, right)
        middle = [(left[a:b], right[c:d]) for _tag, a, b, c, d in matcher.get_opcodes()]
    ending = old[len(old) - tail :]
    return [run for run in [(old[:head], old[:head]), *middle, (ending, ending)] if any(run)]
