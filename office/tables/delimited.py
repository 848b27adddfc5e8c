"""CSV and its cousins."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import IO

from django.utils.translation import gettext as _

from office.refusals import Refusal
from office.tables.cells import Cell, Row, Verbatim, tidy
from office.tables.dates import is_date
from office.tables.limits import MAX_ROWS, TOP_ROWS, check_grid

_DELIMITERS = "\t;,|"  # on equal evidence, the first
_DECLARED_DELIMITER = re.compile(r'"?sep=([^"\r\n])"?[;,\t ]*[\r\n]*', re.IGNORECASE)
_MAX_BROKEN_ROWS = 100  # each may cost a pass over the rest of the file
# Text that a spreadsheet would run or that reading would trim is written behind an apostrophe. So is text
# that only looks protected, which makes taking the apostrophe off exact.
_NEEDS_APOSTROPHE = re.compile(r"'*+(?:[=+\-@\s].*|.*\s)|'+\d+", re.DOTALL)
_EXCEL_TEXT = re.compile(r'="([^"]*)"')
_FILLED_ROW = re.compile(
    rb'[\s,;|\0]*+(?:"[\s\0]*"[\s,;|\0]*+)*+((?:[^"\\\r\n]++|\\.?|"(?:[^"\\]++|\\.?)*+"?)*+)'
)
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")


def count_rows(data: bytes) -> int:
    """Roughly how many filled rows a text has, up to a few past the limit. Decoding would copy it all."""
    filled = (row for row in _FILLED_ROW.finditer(data) if row.start(1) < row.end(1))
    return sum(1 for _row in islice(filled, MAX_ROWS + 2 * TOP_ROWS))


def read_delimited(text: str) -> Iterator[Row]:
    """Every row of the text, empty ones included."""
    check_grid(lines=max(text.count("\n"), text.count("\r")))
    lines = io.StringIO(text, newline="").readlines()
    if lines and (declared := _DECLARED_DELIMITER.fullmatch(lines[0])):
        return _rows(lines, declared[1], start=1)
    return _rows(lines, _guess_delimiter(lines), start=0)


def write_delimited(rows: Iterable[Sequence[str]], delimiter: str, output: IO[bytes]) -> None:
    # No "sep=" line: it makes Excel ignore the BOM, and with it the accents.
    csv.writer(codecs.getwriter("utf-8-sig")(output), delimiter=delimiter).writerows(rows)


def protect(text: str) -> str:
    return f"'{text}" if _NEEDS_APOSTROPHE.fullmatch(text) else text


def is_protected(text: str) -> bool:
    return text.startswith("'") and bool(text[1:].isdecimal() or _NEEDS_APOSTROPHE.fullmatch(text, 1))


def _cell(text: str) -> Cell:
    if is_protected(text):
        return Verbatim(text[1:].replace("\r\n", "\n"))
    if text[0] == "=" and (quoted := _EXCEL_TEXT.fullmatch(text)):
        return Verbatim(quoted[1])
    return tidy(text)


def _rows(lines: list[str], delimiter: str, start: int) -> Iterator[Row]:
    broken = 0
    while start < len(lines):
        offset = start
        rest = map(lines.__getitem__, range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                yield Row(start + 1, [cell and _cell(cell) for cell in cells])
                start = offset + reader.line_num
        except csv.Error:
            # Start again on the next line, so that one stray quote does not swallow the rows below it.
            row = _lone_row(lines[start], start + 1, delimiter)
            broken += bool(row.problem)
            if broken > _MAX_BROKEN_ROWS:
                message = _("Too many rows cannot be read. Line %(line)d: %(problem)s")
                raise Refusal("invalid_data", message % {"line": row.line, "problem": row.problem}) from None
            yield row
            start += 1


def _lone_row(line: str, number: int, delimiter: str) -> Row:
    try:
        cells = next(csv.reader([line.rstrip("\r\n") + "\n"], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return Row(number, [], _("A cell is too long to be read."))
    if cells[-1].endswith("\n"):
        problem = _('A quotation mark (") is opened and never closed.')
        return Row(number, [tidy(cell.strip('"')) for cell in line.split(delimiter)], problem)
    return Row(number, [cell and _cell(cell) for cell in cells])


def _guess_delimiter(lines: list[str]) -> str:
    sample = [line[:10_000] for line in islice(filter(str.strip, lines), 2 * TOP_ROWS)]
    evidence = {delimiter: _evidence(sample, delimiter) for delimiter in _DELIMITERS}
    return max(evidence, key=evidence.__getitem__)


def _evidence(sample: list[str], delimiter: str) -> tuple[bool, bool, int, int]:
    """Whether it sets dates apart, and splits a header and all below; how many rows it splits, and alike."""
    rows = [row.cells for row in _rows(sample, delimiter, start=0)]
    split = [cells for cells in rows if len(cells) > 1]
    if not split:
        return False, False, 0, 0
    first = rows.index(split[0])
    if (
        delimiter in ",|"
        and first
        and _is_one_column(sample[first], delimiter, len(split) / len(rows[first:]))
    ):
        return False, False, 0, 0
    splits_all = len(split) == len(rows) - first > 1
    has_rival = any(other in _DECIMAL_COMMA.sub("", str(cell)) for cell in split[0] for other in _DELIMITERS)
    has_dates = 2 * sum(any(is_date(str(cell)) for cell in cells[:20]) for cells in split) >= len(rows)
    return has_dates, splits_all and not has_rival, len(split), max(Counter(map(len, split)).values())


def _is_one_column(first_split_line: str, delimiter: str, share_split: float) -> bool:
    """Below a line with no comma, "12,50" and "Dupont, Marie" are values, not a header under a title."""
    is_value = re.search(r"\d,\d|, ", first_split_line) and first_split_line.count(delimiter) == 1
    return share_split <= 0.5 or (bool(is_value) and "mail" not in first_split_line.lower())
