"""LibreOffice files (.ods): calamine gives the values, and our own pass what it does not tell.

calamine loads every sheet as it opens the file, and one attribute can repeat a cell a million times.
"""

import io
import re
from collections.abc import Iterator
from datetime import timedelta
from itertools import product
from typing import cast
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from django.utils.dateparse import parse_duration
from python_calamine import CalamineWorkbook

from office.tables.cells import Amount, Cell, Verbatim
from office.tables.columns import read_boolean
from office.tables.limits import MAX_SHEET_CELLS, check_grid, check_rough_row_count, check_unpacked_size
from office.tables.numbers import CURRENCY
from office.tables.sheets import Markup, SheetValues, shown_number

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "table", "text")
)
_CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"
_PADDED = re.compile(r"0\d{2,}|0\d(?:[ .]\d\d){3,}")


class OdsBook:
    def __init__(self, data: bytes, archive: ZipFile) -> None:
        self.data = data
        self.markups: dict[str, Markup] = {}
        self.cells = self.characters = 0
        hidden_styles, markup, line, height, width = set(), Markup(), 0, 0, 0
        with archive.open("content.xml") as content:
            for _event, element in iterparse(content):
                if element.tag == f"{_TABLE}table-row":
                    lines = range(line + 1, line + 1 + _count(element, f"{_TABLE}number-rows-repeated"))
                    line = lines[-1]
                    for columns, cell in _filled_cells(element):
                        markup.filled_lines += len(lines) * (line > height)
                        height, width = line, max(width, columns[-1])
                        check_rough_row_count(markup.filled_lines)
                        check_grid(cells=self.cells + height * width, max_cells=MAX_SHEET_CELLS)
                        self._note(cell, lines, columns, markup)
                    element.clear()
                elif element.tag == f"{_TABLE}table":
                    if height and element.get(f"{_TABLE}style-name") not in hidden_styles:
                        self.markups[element.attrib[f"{_TABLE}name"]] = markup
                    self.cells += height * width
                    markup, line, height, width = Markup(), 0, 0, 0
                    element.clear()
                elif element.find(f"{_STYLE}table-properties[@{_TABLE}display='false']") is not None:
                    hidden_styles.add(element.get(f"{_STYLE}name", ""))

    def titles(self) -> list[str]:
        return list(self.markups)

    def markup(self, title: str) -> Markup:
        return self.markups[title]

    def values(self, title: str) -> SheetValues:
        sheet = CalamineWorkbook.from_filelike(io.BytesIO(self.data)).get_sheet_by_name(title)
        return cast(SheetValues, sheet.to_python(skip_empty_area=False))

    def _note(self, cell: Element, lines: range, columns: range, markup: Markup) -> None:
        text = "".join(part for paragraph in cell.iterfind(f"{_TEXT}p") for part in paragraph.itertext())
        spaces = sum(_count(run, f"{_TEXT}c") for run in cell.iter(f"{_TEXT}s"))
        length = len(text) + spaces + len(cell.get(f"{_OFFICE}string-value", ""))
        self.characters += length * len(lines) * len(columns)
        check_unpacked_size(self.characters)
        if (spanned := _count(cell, f"{_TABLE}number-rows-spanned")) > 1:
            markup.merged_down[lines[0], columns[0]] = lines[0] + spanned - 1
        if not (text or cell.get(f"{_OFFICE}value-type") or len(cell)):
            markup.uncalculated.update(lines)
        elif (shown := _shown(cell, text)) is not None:
            markup.shown |= dict.fromkeys(product(lines, columns), shown)


def _filled_cells(row: Element) -> Iterator[tuple[range, Element]]:
    column = 0
    for cell in row:
        columns = range(column + 1, column + 1 + _count(cell, f"{_TABLE}number-columns-repeated"))
        column = columns[-1]
        if cell.get(f"{_OFFICE}value-type") or cell.get(f"{_TABLE}formula") or len(cell):
            yield columns, cell


def _shown(cell: Element, text: str) -> Cell | timedelta | None:
    if cell.get(f"{_CALC}value-type") == "error":
        return "#VALUE!"  # LibreOffice has spellings of its own, such as Err:502
    kind = cell.get(f"{_OFFICE}value-type")
    if kind == "time":
        return parse_duration(cell.get(f"{_OFFICE}time-value", ""))
    if kind not in ("float", "currency"):
        return None
    # What came from Excel is a bare number, and only its text tells a currency or a boolean.
    sign = re.search(CURRENCY, text)
    if currency := cell.get(f"{_OFFICE}currency") or (sign and sign[0]):
        return Amount(shown_number(float(cell.attrib[f"{_OFFICE}value"])), currency)
    return Verbatim(text) if _PADDED.fullmatch(text) else read_boolean(text)


def _count(element: Element, attribute: str) -> int:
    return max(int(element.get(attribute, 1)), 1)
