"""What calamine does not tell of an XLSX file.

It gives an error, or a formula that was never calculated, as an empty cell. It knows nothing of currencies or
leading zeros. And it takes its memory before it says how large a sheet is.
"""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from office.tables.cells import Amount, Cell, Verbatim
from office.tables.limits import MAX_SHEET_CELLS, check_grid, check_unpacked_size
from office.tables.numbers import CURRENCY


@dataclass
class Markup:
    """Of one sheet. A cell's place is its line and its column, from 1."""

    shown: dict[tuple[int, int], Cell] = field(default_factory=dict)
    marked_as_text: set[tuple[int, int]] = field(default_factory=set)
    uncalculated: set[int] = field(default_factory=set)


@dataclass(frozen=True, slots=True)
class _Style:
    is_text: bool = False
    padded_digits: int = 0  # a postcode or a phone, shown with its leading zeros
    currency: str = ""


class XlsxParts:
    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive
        self.names = {name.lower(): name for name in archive.namelist()}
        targets = {
            link.get("Id"): posixpath.join("/xl", link.attrib["Target"])[1:]
            for link in self._elements("xl/_rels/workbook.xml.rels", "Relationship")
        }
        self.paths = {
            sheet.get("name"): targets.get(link, "")
            for sheet in fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
            for attribute, link in sheet.items()
            if attribute.endswith("}id")
        }
        self.styles = _styles(archive.read("xl/styles.xml")) if "xl/styles.xml" in self.names else {}
        self.text_lengths = [
            sum(map(len, text.itertext())) for text in self._elements("xl/sharedStrings.xml", "si")
        ]

    def is_filled(self, title: str) -> bool:
        return any(self._cells(title))

    def markup(self, title: str) -> Markup:
        markup, plain = Markup(), _Style()
        height = width = shared_text = 0
        for line, column, cell in self._cells(title):
            height, width = max(height, line), max(width, column)
            check_grid(cells=height * width, max_cells=MAX_SHEET_CELLS)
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
            elif kind == "n" and style.currency:
                markup.shown[line, column] = Amount(shown_number(float(value)), style.currency)
            elif (
                kind == "n"
                and style.padded_digits
                and (digits := str(shown_number(float(value)))).isdecimal()
            ):
                markup.shown[line, column] = Verbatim(digits.zfill(style.padded_digits))
        return markup

    def _cells(self, title: str) -> Iterator[tuple[int, int, Element]]:
        """The line, column and element of each cell that holds something."""
        from openpyxl.utils import column_index_from_string

        line = 0
        for count, row in enumerate(self._elements(self.paths[title], "row")):
            check_grid(lines=count)
            line, column = int(row.get("r") or line + 1), 0
            for cell in row:
                letters = (address := cell.get("r", "")).rstrip("0123456789")
                column = column_index_from_string(letters) if letters else column + 1
                if len(cell):
                    yield int(address.removeprefix(letters) or line), column, cell

    def _elements(self, path: str, tag: str) -> Iterator[Element]:
        if name := self.names.get(path.lower()):
            ending = f"}}{tag}"  # Strict XLSX has a namespace of its own
            with self.archive.open(name) as file:
                for _event, element in iterparse(file):
                    if element.tag.endswith(ending):
                        yield element
                        element.clear()


def shown_number(exact: float) -> int | float:
    rounded = float(f"{exact:.15g}")  # as in Excel: the last digits of a sum are noise
    return int(rounded) if rounded.is_integer() and abs(rounded) < 1e15 else rounded


def _styles(xml: bytes) -> dict[str, _Style]:
    root = fromstring(xml)
    formats = {
        custom.get("numFmtId"): custom.attrib["formatCode"][:255]
        for custom in root.iterfind("{*}numFmts/{*}numFmt")
    }
    return {
        str(index): _style(formats.get(style.get("numFmtId"), ""), style.get("quotePrefix"))
        for index, style in enumerate(root.iterfind("{*}cellXfs/{*}xf"))
    }


def _style(number_format: str, quote_prefix: str | None) -> _Style:
    shown = re.sub(r'\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|["\\]', r"\1", number_format.split(";")[0])
    is_code = re.fullmatch(r"0[0#][0# -]{2,}|0[0#](?:\.[0#]{2}){3,}", shown)
    currency = re.search(CURRENCY, shown)
    return _Style(
        is_text=quote_prefix in {"1", "true"},
        padded_digits=shown.count("0") + shown.count("#") if is_code else 0,
        currency=currency[0] if currency else "",
    )
