"""A flagged value in its sentence, for the one who must decide about it."""

import re
from typing import NamedTuple

_CONTEXT = 70  # characters on each side
_LONGEST_VALUE = 60
_SENTENCE_BREAK = re.compile(r"\n|\\n|(?<=[^\W\d_]{4}[.!?])\s|</?(?:p|li|div|br|h[1-6])\b[^<>]*>")
_TAG = re.compile(r"</?[a-z]\w*(?:\s[^<>]*)?>")


class Excerpt(NamedTuple):
    before: str
    value: str  # as it was typed
    after: str

    def __str__(self) -> str:
        return "".join(self)


def excerpt_of(text: str, start: int, end: int) -> Excerpt:
    lead, rest = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
    if start > _CONTEXT:
        lead = "…" + lead.split(" ", 1)[-1]
    if end + _CONTEXT < len(text):
        rest = rest.rsplit(" ", 1)[0] + "…"
    *earlier, before = _SENTENCE_BREAK.split(lead)
    after, *_ = re.split(r"(?<=^[.!?])\s", _SENTENCE_BREAK.split(rest)[0])
    if not re.search(r"\w", before + after):
        # A value that stands alone is explained by the line above it.
        before = next((f"{line} {before}" for line in reversed(earlier) if line.strip()), before)
    value = text[start:end] if end - start <= _LONGEST_VALUE else text[start : start + _LONGEST_VALUE] + "…"
    return Excerpt(_tidy(before).lstrip(), " ".join(value.split()), _tidy(after).rstrip())


def _tidy(context: str) -> str:
    return re.sub(r"[ \t\r]+", " ", _TAG.sub(" ", context))
