"""XLSX files: calamine gives the values, and our own pass what it does not tell.

It gives an error, or a formula that was never calculated, as an empty cell. It knows nothing of currencies or
leading zeros. And it takes its memory before it says how large a sheet is.
"""

import io
import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from typing import cast
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from python_calamine import CalamineWorkbook

from office.tables.limits import MIB, TOP_ROWS, check_grid, check_row_count, check_unpacked_size
from office.tables.sheets import Markup, SheetValues, Style, check_rectangle

_END_OF_FILLED_ROW = re.compile(rb"</(?:v|is)></c>(?:<c [^<>]*/>)*</row>")


class XlsxBook:
    def __init__(self, data: bytes, archive: ZipFile) -> None:
        _check_row_counts(archive)
        self.data, self.archive = data, archive
        self.names = {name.lower(): name for name in archive.namelist()}
        targets = {
            link.get("Id"): posixpath.join("/xl", link.attrib["Target"])[1:]
            for link in self._elements("xl/_rels/workbook.xml.rels", "Relationship")
        }
        self.paths = {
            sheet.attrib["name"]: targets.get(link, "")
            for sheet in fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
            for attribute, link in sheet.items()
            if attribute.endswith("}id") and sheet.get("state", "visible") == "visible"
        }
        self.styles = _styles(archive.read("xl/styles.xml")) if "xl/styles.xml" in self.names else {}

    @cached_property
    def text_lengths(self) -> list[int]:
        return [sum(map(len, text.itertext())) for text in self._elements("xl/sharedStrings.xml", "si")]

    def titles(self) -> list[str]:
        return [title for title in self.paths if any(self._cells(title))]

    def values(self, title: str) -> SheetValues:
        sheet = CalamineWorkbook.from_filelike(io.BytesIO(self.data)).get_sheet_by_name(title)
        return cast(SheetValues, sheet.to_python(skip_empty_area=False))

    def markup(self, title: str) -> Markup:
        markup, plain = Markup(), Style()
        height = width = shared_text = 0
        for line, column, cell in self._cells(title, markup):
            markup.filled_lines += line > height
            height, width = max(height, line), max(width, column)
            check_rectangle(height, width)
            kind, style = cell.get("t", "n"), self.styles.get(cell.get("s", "0"), plain)
            namespace = cell.tag.removesuffix("c")
            value = cell.findtext(f"{namespace}v")
            if style.is_text:
                markup.marked_as_text.add((line, column))
            if not value:
                if kind != "str" and cell.find(f"{namespace}f") is not None:
                    markup.uncalculated.add(line)
            elif kind == "s":  # calamine copies a shared text into each cell that uses it
                shared_text += self.text_lengths[int(value)]
                check_unpacked_size(shared_text)
            elif kind == "e":
                markup.shown[line, column] = value
            elif kind == "n" and (style.currency or style.padded_digits):
                markup.shown[line, column] = style.show(float(value))
        return markup

    def _cells(self, title: str, markup: Markup | None = None) -> Iterator[tuple[int, int, Element]]:
        """The line, column and element of each cell that holds something. Merged cells go to `markup`."""
        from openpyxl.utils import column_index_from_string, range_boundaries

        line = 0
        for count, row in enumerate(self._elements(self.paths[title], "row", "mergeCell")):
            check_grid(lines=count)
            if markup and (merged := row.get("ref")):
                left, top, _right, bottom = range_boundaries(merged)
                if left and top and bottom and bottom > top:
                    markup.merged_down[top, left] = bottom
                continue
            line, column = int(row.get("r") or line + 1), 0
            for cell in row:
                letters = (address := cell.get("r", "")).rstrip("0123456789")
                column = column_index_from_string(letters) if letters else column + 1
                if len(cell):
                    yield int(address.removeprefix(letters) or line), column, cell

    def _elements(self, path: str, *tags: str) -> Iterator[Element]:
        if name := self.names.get(path.lower()):
            ending = tuple(f"}}{tag}" for tag in tags)  # Strict XLSX has a namespace of its own
            with self.archive.open(name) as file:
                for _event, element in iterparse(file):
                    if element.tag.endswith(ending):
                        yield element
                        element.clear()


def _check_row_counts(archive: ZipFile) -> None:
    """Refuse what is too long before the slow work of parsing it."""
    for name in archive.namelist():
        if name.startswith("xl/worksheets/"):
            with archive.open(name) as sheet:
                rows = 0
                while chunk := sheet.read(4 * MIB):
                    rows += len(_END_OF_FILLED_ROW.findall(chunk))
                    check_row_count(rows - TOP_ROWS)


def _styles(xml: bytes) -> dict[str, Style]:
    root = fromstring(xml)
    formats = {
        each.get("numFmtId"): each.attrib["formatCode"] for each in root.iterfind("{*}numFmts/{*}numFmt")
    }
    return {
        str(index): Style.of(
            formats.get(style.get("numFmtId"), ""), is_text=style.get("quotePrefix") in {"1", "true"}
        )
        for index, style in enumerate(root.iterfind("{*}cellXfs/{*}xf"))
    }
