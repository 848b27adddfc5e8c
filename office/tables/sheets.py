"""The cells of a workbook's sheets.

openpyxl reads the workbook's structure and knows Excel's formats. Cells are taken straight from the XML,
because openpyxl is several times slower at it and gives a formula that was never calculated as empty.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from django.utils.translation import gettext as _
from openpyxl.reader.workbook import WorkbookParser
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format
from openpyxl.utils import column_index_from_string
from openpyxl.utils.datetime import from_excel
from openpyxl.xml.constants import ARC_SHARED_STRINGS, ARC_STYLE, ARC_WORKBOOK, SHEET_MAIN_NS

from office.tables.cells import Amount, Cell, Row, Verbatim, tidy
from office.tables.limits import check_grid
from office.tables.numbers import CURRENCY

_ROW, _VALUE, _FORMULA, _STRING, _INLINE, _TEXT, _RUN = (
    f"{{{SHEET_MAIN_NS}}}{tag}" for tag in ("row", "v", "f", "si", "is", "t", "r")
)
_ESCAPED = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_", re.IGNORECASE)
_LOCAL_CURRENCY_FORMATS = {5, 6, 7, 8, 42, 44}  # openpyxl spells them with $, Excel with the reader's sign


@dataclass(frozen=True, slots=True)
class _Style:
    is_text: bool = False
    is_date: bool = False
    is_duration: bool = False
    padded_digits: int = 0  # a postcode or a phone, shown with its leading zeros
    currency: str = ""


_PLAIN = _Style()


class Sheets:
    """`paths` gives, by title, where each visible sheet is in the archive."""

    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive
        parser = WorkbookParser(archive, ARC_WORKBOOK, keep_links=False)
        parser.parse()
        self.epoch = parser.wb.epoch
        self.paths = {
            sheet.name: link.target for sheet, link in parser.find_sheets() if sheet.state == "visible"
        }
        self.styles = _styles(archive.read(ARC_STYLE)) if ARC_STYLE in archive.namelist() else {}
        self.strings = [
            _text(item)
            for name in archive.namelist()
            if name.lower() == ARC_SHARED_STRINGS.lower()
            for item in self._elements(name, _STRING)
        ]

    def rows(self, title: str) -> Iterator[Row]:
        line = 0
        for count, element in enumerate(self._elements(self.paths[title], _ROW)):
            check_grid(lines=count)
            line = int(element.get("r") or line + 1)
            row, position = Row(line, []), 0
            for cell in element:
                letters = cell.get("r", "").rstrip("0123456789")
                position = column_index_from_string(letters) if letters else position + 1
                if (value := self._cell(cell)) != "":
                    row.cells += [""] * (position - 1 - len(row.cells))
                    row.cells.append(value)
                elif cell.find(_FORMULA) is not None and cell.get("t") != "str":
                    row.problem = _("A formula has no result yet. Open the file in Excel and save it again.")
            yield row

    def _elements(self, path: str, tag: str) -> Iterator[Element]:
        with self.archive.open(path) as file:
            for _event, element in iterparse(file):
                if element.tag == tag:
                    yield element
                    element.clear()

    def _cell(self, cell: Element) -> Cell:
        kind, style = cell.get("t", "n"), self.styles.get(cell.get("s", "0"), _PLAIN)
        inline = cell.find(_INLINE)
        text = cell.findtext(_VALUE) if inline is None else _text(inline)
        if not text:
            return ""
        match kind:
            case "n":
                return self._number(float(text), style)
            case "b":
                return text in {"1", "true"}
            case "s":
                text = self.strings[int(text)]
            case "d":
                text = text.removesuffix("T00:00:00")
        return Verbatim(text) if style.is_text else tidy(text)

    def _number(self, exact: float, style: _Style) -> Cell:
        rounded = float(f"{exact:.15g}")  # what Excel shows: the last digits of a sum are noise
        number = int(rounded) if rounded.is_integer() and abs(rounded) < 1e15 else rounded
        if style.is_date and 0 <= exact < 1_000_000:
            return _moment(from_excel(exact, self.epoch, timedelta=style.is_duration))
        if style.padded_digits and isinstance(number, int) and number >= 0:
            return Verbatim(f"{number:0{style.padded_digits}}")
        return Amount(number, style.currency) if style.currency else number


def _text(string: Element) -> str:
    text = string.findtext(_TEXT) or "".join(run.findtext(_TEXT, "") for run in string.findall(_RUN))
    return _ESCAPED.sub(lambda code: chr(int(code[1], 16)), text) if "_x" in text else text


def _moment(value: datetime | time | timedelta) -> Cell:
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60:02}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")
    if isinstance(value, time):
        return value
    moment = (value + timedelta(seconds=0.5)).replace(microsecond=0)
    return moment.date() if moment.time() == time.min else moment


def _styles(xml: bytes) -> dict[str, _Style]:
    root = fromstring(xml)
    formats = {code: text for code, text in BUILTIN_FORMATS.items() if code not in _LOCAL_CURRENCY_FORMATS}
    for custom in root.iterfind("{*}numFmts/{*}numFmt"):
        formats[int(custom.attrib["numFmtId"])] = custom.attrib["formatCode"][:255]
    return {
        str(index): _style(formats.get(int(style.get("numFmtId", 0)), ""), style.get("quotePrefix"))
        for index, style in enumerate(root.iterfind("{*}cellXfs/{*}xf"))
    }


def _style(number_format: str, quote_prefix: str | None) -> _Style:
    shown = re.sub(r'\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|["\\]', r"\1", number_format.split(";")[0])
    is_code = re.fullmatch(r"0[0#][0# -]{2,}|0[0#](?:\.[0#]{2}){3,}", shown)
    currency = re.search(CURRENCY, shown)
    return _Style(
        is_text=quote_prefix in {"1", "true"},
        is_date=is_date_format(number_format) and not currency,
        is_duration=is_timedelta_format(number_format),
        padded_digits=shown.count("0") + shown.count("#") if is_code else 0,
        currency=currency[0] if currency else "",
    )
