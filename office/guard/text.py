"""One text, in the forms that the detectors read. A position means the same in all of them."""

import re
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

from office.guard.disguises import SOFT_BREAK, reveal
from office.guard.rewriting import Span

_FOLD = bytes(ord(unicodedata.normalize("NFD", chr(byte).lower())[0]) for byte in range(256))
_DELIMITERS = "|\t;,"
_JSON_KEY = re.compile(r'^[ {]*"\w+": ?"(?=.*[^"]$|"\w)')  # a table may be the text of a JSON field
_CODE_OR_PROSE = re.compile(r"[:={]|(?<![ ])\(|[.,;]$|^\t")
_QUOTED_CELL = re.compile(r'(?:^|(?<=[,;\t]))"[^"]*"(?=[,;\t])')
_LINES_OF_FIGURES = re.compile(r'(?:\n[\d .|+-]*+(?![^\n"<]))++')
_SENTENCE_END = re.compile(r'[.!?](?:\s|$)|\n|",')
_LONGEST_SENTENCE = 80
_LONGEST_HEADING = 60
_LONGEST_ROW = 2000

Columns = dict[int, list[tuple[int, str]]]


class Table(NamedTuple):
    """Consecutive lines of Markdown, CSV or TSV. `start` and `end` enclose the rows under the headings."""

    start: int
    end: int
    delimiter: str
    headings: str


class Text:
    def __init__(self, original: str) -> None:
        self.original = original
        self._revealed = reveal(original)
        self.plain = self._revealed.text.replace(SOFT_BREAK, "\n")
        self.latin = self.plain.encode("latin-1", "replace")
        self.folded = self.latin.translate(_FOLD).decode("latin-1")  # lower case, without accents
        self._columns: dict[int, Columns] = {}

    def line_feeds(self, start: int, end: int) -> int:
        """Count the original's line feeds between two positions."""
        return self._revealed.text.count("\n", start, end)

    def origin(self, start: int, end: int) -> Span:
        """Return where a passage stands in the original."""
        return self._revealed.origin(start, end)

    def before(self, position: int, length: int) -> str:
        """Return the folded text that leads up to `position` on its line."""
        return self.folded[max(0, position - length) : position].rpartition("\n")[2]

    def sentence_before(self, position: int) -> str:
        return _SENTENCE_END.split(self.before(position, _LONGEST_SENTENCE))[-1]

    def sentence_after(self, position: int) -> str:
        return _SENTENCE_END.split(self.folded[position : position + _LONGEST_SENTENCE], maxsplit=1)[0]

    @cached_property
    def tables(self) -> list[Table]:
        return list(_find_tables(self.plain))

    def heading_above(self, position: int) -> str:
        """Return the folded heading of the column that holds `position`, or "" outside a table."""
        index = bisect_right(self.tables, position, key=lambda table: table.start) - 1
        if index < 0 or position >= (table := self.tables[index]).end:
            return ""
        row = _QUOTED_CELL.sub("", self.before(position, _LONGEST_ROW))
        column = row.count(table.delimiter)
        headings = self.folded[table.start - len(table.headings) - 1 : table.start - 1].split(table.delimiter)
        return headings[min(column, len(headings) - 1)]

    def top_of_list(self, position: int) -> str:
        """Return the folded line above a single column of figures, which has no delimiter to be told by."""
        index = bisect_right(self._lists_of_figures, position, key=itemgetter(0)) - 1
        start, end = self._lists_of_figures[index] if index >= 0 else (0, 0)
        return self.before(start, _LONGEST_HEADING) if position < end else ""

    @cached_property
    def _lists_of_figures(self) -> list[Span]:
        return [lines.span() for lines in _LINES_OF_FIGURES.finditer(self.folded)]

    def cells_under(self, position: int) -> Iterator[tuple[int, str]]:
        """Yield the start and text of each cell under `position`, if that is in a table's heading."""
        rest_of_line = self.folded[position : position + _LONGEST_ROW].partition("\n")[0]
        line = self.before(position, _LONGEST_ROW) + rest_of_line
        if not _heading_delimiter(line):
            return  # prose, which is spared the search for tables
        index = bisect_right(self.tables, position, key=lambda table: table.start)
        if index == len(self.tables):
            return
        table = self.tables[index]
        offset = position - (table.start - len(table.headings) - 1)
        if offset < 0:
            return
        if index not in self._columns:
            self._columns[index] = _split_into_columns(self.plain, table)
        yield from self._columns[index][table.headings.count(table.delimiter, 0, offset)]


def _split_into_columns(plain: str, table: Table) -> Columns:
    columns: Columns = defaultdict(list)
    start = table.start
    for row in plain[table.start : table.end].split("\n"):
        for column, cell in enumerate(row.split(table.delimiter)):
            columns[column].append((start + len(cell) - len(cell.lstrip()), cell.strip()))
            start += len(cell) + 1
    return columns


def _find_tables(plain: str) -> Iterator[Table]:
    table: Table | None = None
    end = 0
    for line in plain.split("\n"):
        end += len(line) + 1
        if table and table.delimiter in line:
            continue
        if table:
            yield table._replace(end=end - len(line) - 1)
        delimiter = _heading_delimiter(line)
        table = Table(end, end, delimiter, line) if delimiter else None
    if table:
        yield table._replace(end=end)


def _heading_delimiter(line: str) -> str | None:
    for delimiter in _DELIMITERS:
        if delimiter in line:
            if len(line) > _LONGEST_ROW or max(map(len, line.split(delimiter))) > _LONGEST_HEADING:
                return None
            is_code_or_prose = delimiter != "|" and _CODE_OR_PROSE.search(_JSON_KEY.sub("", line))
            return None if is_code_or_prose else delimiter
    return None
