"""Cuts a JSON file into its objects, so that a bad one costs only itself.

They come one to a line, several lines each, in an array, or in the list that an API's answer wraps.
"""

import re
from collections.abc import Iterator
from itertools import islice

from django.utils.translation import gettext as _

from office.refusals import Refusal
from office.tables import MAX_ROWS, check_row_count

_STRING = r'"(?:[^"\\\r\n]++|\\.)*+"?'
_TO_THE_NEXT_BRACE = rf'(?:[^"{{}}]++|{_STRING})*+(?:(\{{)|(\}})|\Z)'
_BRACES, _BRACES_IN_BYTES = re.compile(_TO_THE_NEXT_BRACE), re.compile(_TO_THE_NEXT_BRACE.encode())
_START = re.compile(r"\s*+(?:(?://|#).*+\s*+)*+(?:\{|\[\s*+(?:\{|\]\s*\Z))")
_START_IN_BYTES = re.compile(rb"(?:\xef\xbb\xbf)?\s*+(?:```\w*+\s*+)?(?:\{|\[\s*+\{)")
_SCALAR = rf"\s*+{_STRING}\s*+:\s*+(?:{_STRING}|[-+.\w]++)\s*+"
_LIST = r'"(?:data|records|results|rows)"\s*+:\s*+\[(?=\s*+\{)'
_WRAPPER = re.compile(rf"\s*+\{{(?:{_SCALAR},)*+\s*+{_LIST}")
_LONE_LIST = re.compile(rf"\s*+\{{\s*+{_STRING}\s*+:\s*+\[(?=\s*+\{{)")
_END_OF_WRAPPER = re.compile(rf"\s*+\]\s*+(?:,{_SCALAR})*+\}}\s*+")
_END_OF_LONE_LIST = re.compile(r"\s*+\]\s*+\}\s*+")
_END_OF_ARRAY = re.compile(r"[\s,]*+\]\s*+")
_LINE = re.compile(r"([^\r\n]*+)(?:\r\n?|\n|\Z)")
_COMMENT = ("//", "#")


def is_json(text: str) -> bool:
    return bool(_START.match(text))


def count_objects(data: bytes) -> int | None:
    """Up to just past the limit, without decoding the file. None if it does not look like JSON."""
    if not _START_IN_BYTES.match(data):
        return None
    depth = count = 0
    outside = int(bool(_WRAPPER.match(data[:1000].decode("latin-1"))))
    for brace in _BRACES_IN_BYTES.finditer(data):
        depth += bool(brace[1]) - bool(brace[2])
        count += bool(brace[2]) and depth <= outside
        if count > 2 * MAX_ROWS:
            break
    return count


def objects_in(text: str) -> list[tuple[int, str]]:
    """The line and the source of each."""
    for opening, closing in [(_WRAPPER, _END_OF_WRAPPER), (_LONE_LIST, _END_OF_LONE_LIST)]:
        if start := opening.match(text):
            objects, end = _run_of_objects(text, start.end())
            if closing.fullmatch(text, end):
                return objects
    if start := re.match(r"\s*+\[", text):
        objects, end = _run_of_objects(text, start.end())
        if not _END_OF_ARRAY.fullmatch(text, end):
            message = _(
                "This JSON list is cut short after line %(line)d, or holds something other than objects."
            )
            raise Refusal("invalid_data", message % {"line": text.count("\n", 0, end) + 1})
        return objects
    lines = _lines(text)
    if lines and not lines[0][1].endswith("}"):
        objects, end = _run_of_objects(text, 0)
        if not text[end:].strip():
            return objects
    return lines


def _lines(text: str) -> list[tuple[int, str]]:
    # Not splitlines(), which also cuts at characters that JSON allows inside a string.
    stripped = enumerate((line[1].strip() for line in _LINE.finditer(text)), start=1)
    filled = (
        (number, line.removesuffix(","))
        for number, line in stripped
        if line and not line.startswith(_COMMENT)
    )
    lines = list(islice(filled, MAX_ROWS + 1))
    check_row_count(len(lines))
    return lines


def _run_of_objects(text: str, position: int) -> tuple[list[tuple[int, str]], int]:
    """Those that follow one another from there, and where they end. Several on one line count as lines."""
    objects: list[tuple[int, str]] = []
    line, counted = 1, 0
    for start, end in _spans(text, position):
        if text[position:start].strip(" \t\r\n,"):
            break
        line, counted, position = line + text.count("\n", counted, start), start, end
        objects.append((max(line, objects[-1][0] + 1) if objects else line, text[start:end]))
        check_row_count(len(objects))
    return objects, position


def _spans(text: str, position: int) -> Iterator[tuple[int, int]]:
    depth = start = 0
    for brace in _BRACES.finditer(text, position):
        if brace[1] and not depth:
            start = brace.start(1)
        depth += bool(brace[1]) - bool(brace[2])
        if depth < 0:
            return
        if brace[2] and not depth:
            yield start, brace.end()
