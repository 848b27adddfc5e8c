"""Excel workbooks (XLSX). openpyxl is imported on use: the server rarely needs it."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, time, timedelta
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from django.utils.translation import gettext as _

from office.refusals import Refusal
from office.tables.cells import Amount, Cell, Row, Verbatim, tidy
from office.tables.layout import filled_rows
from office.tables.limits import MIB, TOP_ROWS, check_grid, check_row_count, check_unpacked_size
from office.tables.numbers import CURRENCY

_MAX_CELL_LENGTH = 32_767
_END_OF_FILLED_ROW = re.compile(rb"</(?:v|is)></c>(?:<c [^<>]*/>)*</row>")
# XML cannot hold control characters, so workbooks spell them _x000D_.
_TO_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_ESCAPED = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_", re.IGNORECASE)
# Text that Excel or our reader might take for something else.
_AMBIGUOUS_TEXT = re.compile(
    r"[=+\-@\s\d(.$€£]|.*[\s\d]$|(?:true|false|vrai|faux|yes|no|oui|non)$", re.I | re.S
)


def read_workbook(data: bytes) -> tuple[list[Row], list[str]]:
    """The filled rows of the first sheet that holds a table, and a notice for each other filled sheet."""
    from openpyxl import load_workbook

    try:
        _check_archive(data)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            workbook = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
            return _read_first_table([sheet for sheet in workbook if sheet.sheet_state == "visible"])
    except Refusal:
        raise
    except Exception as error:  # openpyxl lets out whatever its ZIP and XML parsers raise
        message = _("This file is damaged, or is not an Excel workbook. Save it again as XLSX or CSV.")
        raise Refusal("invalid_data", message) from error


def _check_archive(data: bytes) -> None:
    """Refuse what is too large before the slow work of parsing it."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_unpacked_size(sum(member.file_size for member in archive.infolist()))
        for name in archive.namelist():
            if name.startswith("xl/worksheets/"):
                with archive.open(name) as sheet:
                    rows = 0
                    while chunk := sheet.read(4 * MIB):
                        rows += len(_END_OF_FILLED_ROW.findall(chunk))
                        check_row_count(rows - TOP_ROWS)


def _read_first_table(sheets: list[Any]) -> tuple[list[Row], list[str]]:
    tops = {sheet: list(islice(filled_rows(_rows(sheet)), TOP_ROWS)) for sheet in sheets}
    filled = [sheet for sheet in sheets if tops[sheet]]
    if not filled:
        return [], []
    # A cover sheet has a few lines of text and no columns.
    tables = [s for s in filled if sum(len(row.cells) - row.cells.count("") > 1 for row in tops[s]) > 1]
    chosen = tables[0] if tables else max(filled, key=lambda sheet: len(tops[sheet]))
    notice = _("Only the sheet “%(read)s” was read. To import “%(other)s”, save it as a file of its own.")
    notices = [
        notice % {"read": chosen.title, "other": other.title} for other in filled if other is not chosen
    ]
    return list(filled_rows(_rows(chosen))), notices


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs declare a wrong size, which would cut the table short
    for line, cells in enumerate(sheet.iter_rows(), start=1):
        check_grid(lines=line)
        yield Row(line, ["" if cell.value is None else _cell(cell) for cell in cells])


def _cell(cell: Any) -> Cell:
    value: Cell | timedelta = cell.value
    match value:
        case str():
            text = _ESCAPED.sub(lambda code: chr(int(code[1], 16)), value) if "_x" in value else value
            return Verbatim(text) if cell.has_style and cell.style_array.quotePrefix else tidy(text)
        case bool():
            return value
        case int() | float():
            return _number(value, cell.number_format)
        case datetime() if value.time() == time.min:
            return value.date()
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}".removesuffix(":00")
    return value


def _number(number: int | float, number_format: str) -> Cell:
    digits, sign = _read_format(number_format)
    if isinstance(number, float):
        number = float(f"{number:.15g}")  # what Excel shows: the last digits of a sum are noise
    if digits and number >= 0 and number == int(number):
        return Verbatim(f"{int(number):0{digits}}")
    return Amount(number, sign) if sign else number


@lru_cache(maxsize=256)
def _read_format(number_format: str) -> tuple[int, str]:
    """The digits that a code is padded to (postcodes and phones), and the currency shown."""
    shown = re.sub(r'\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|["\\]', r"\1", number_format.split(";")[0])
    if re.fullmatch(r"0[0#][0# -]{2,}|0[0#](?:\.[0#]{2}){3,}", shown):
        return shown.count("0") + shown.count("#"), ""
    currency = re.search(CURRENCY, shown)
    return 0, currency[0] if currency else ""


def write_workbook(headers: Sequence[str], rows: Iterable[Sequence[str | int | float | None]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("Classeur")
    sheet.freeze_panes = "A2"

    def text_cell(text: str) -> Any:
        escaped = _TO_ESCAPE.sub(lambda character: f"_x{ord(character[0]):04X}_", text)
        if len(escaped) > _MAX_CELL_LENGTH:  # openpyxl would cut it short without a word
            raise Refusal(
                "too_large", _("A text is too long for Excel. Export as CSV."), limit=_MAX_CELL_LENGTH
            )
        cell = WriteOnlyCell(sheet, escaped)
        cell.data_type = "s"  # not a formula, nor an error such as #N/A
        if _AMBIGUOUS_TEXT.match(text):
            cell.quotePrefix = True  # Excel's unseen apostrophe: still text after someone edits the cell
        return cell

    for number, header in enumerate(headers, start=1):
        sheet.column_dimensions[get_column_letter(number)].width = min(max(len(header) + 2, 20), 50)
    output = io.BytesIO()
    try:
        for row in chain([headers], rows):
            sheet.append(
                [(text_cell(value) if value else None) if isinstance(value, str) else value for value in row]
            )
    finally:
        workbook.save(output)  # also removes openpyxl's temporary file
    return output.getvalue()
