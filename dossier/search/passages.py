"""A file in pieces short enough for a model to give each one meaning."""

import re
from dataclasses import dataclass

LENGTH = 900
# From the best place to cut to the worst.
_BREAKS = ("\n#", "\n\n", "\n", ". ", "。", " ")
# Addresses and tags say nothing to a model, and crowd out what does.
_NOISE = re.compile(r"(?<=\])\([^()\s]*\)|https?://\S+|</?[a-z][^<>]*>")


@dataclass(frozen=True)
class Passage:
    start: int
    text: str


def passages_of(title: str, body: str) -> list[Passage]:
    """At least one. Each begins with the title, since the middle of a file seldom says what it is about."""
    passages, start = [], 0
    while start < len(body):
        end = _end_of_passage(body, start)
        if text := " ".join(_NOISE.sub(" ", body[start:end]).split()):
            passages.append(Passage(start, f"{title}\n{text}"))
        start = end
    return passages or [Passage(0, title)]


def _end_of_passage(body: str, start: int) -> int:
    """Cutting at headings also keeps an edit from moving the cuts, and so the vectors, of what follows."""
    if len(body) - start <= LENGTH:
        return len(body)
    for mark in _BREAKS:
        if (place := body.rfind(mark, start + LENGTH // 2, start + LENGTH)) >= 0:
            return place + len(mark.rstrip("#"))
    return start + LENGTH
