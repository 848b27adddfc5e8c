"""Excel workbooks (XLSX). calamine reads them; openpyxl, which is slow to import, writes them."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, time, timedelta
from itertools import chain
from typing import Any

from django.utils.translation import gettext as _
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from office.refusals import Refusal
from office.tables.cells import Cell, Row, Verbatim, tidy
from office.tables.layout import filled_rows
from office.tables.limits import MIB, TOP_ROWS, check_row_count, check_unpacked_size
from office.tables.xlsx import Markup, XlsxParts, shown_number

_MAX_CELL_LENGTH = 32_767
_END_OF_FILLED_ROW = re.compile(rb"</(?:v|is)></c>(?:<c [^<>]*/>)*</row>")
# XML cannot hold control characters, so workbooks spell them _x000D_. Nor does it keep a blank text.
_TO_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)|\A\s(?=\s*\Z)")
# Text that Excel or our reader might take for something else.
_AMBIGUOUS_TEXT = re.compile(
    r"[=+\-@#\s\d(.$€£]|.*[\s\d]$|(?:true|false|vrai|faux|yes|no|oui|non)$", re.I | re.S
)


def read_workbook(data: bytes) -> tuple[list[Row], list[str]]:
    """The filled rows of the first sheet that holds a table, and a notice for each other filled sheet."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check_archive(archive)
            parts = XlsxParts(archive)
            return _read_first_table(CalamineWorkbook.from_filelike(io.BytesIO(data)), parts)
    except Refusal:
        raise
    except Exception as error:  # the ZIP and XML parsers raise errors of many kinds
        message = _("This file is damaged, or is not an Excel workbook. Save it again as XLSX or CSV.")
        raise Refusal("invalid_data", message) from error


def _check_archive(archive: zipfile.ZipFile) -> None:
    """Refuse what is too large before the slow work of parsing it."""
    check_unpacked_size(sum(member.file_size for member in archive.infolist()))
    for name in archive.namelist():
        if name.startswith("xl/worksheets/"):
            with archive.open(name) as sheet:
                rows = 0
                while chunk := sheet.read(4 * MIB):
                    rows += len(_END_OF_FILLED_ROW.findall(chunk))
                    check_row_count(rows - TOP_ROWS)


def _read_first_table(workbook: CalamineWorkbook, parts: XlsxParts) -> tuple[list[Row], list[str]]:
    filled = [
        sheet.name
        for sheet in workbook.sheets_metadata
        if (sheet.typ, sheet.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
        and parts.is_filled(sheet.name)
    ]
    chosen, rows = "", list[Row]()
    for title in filled:
        markup = parts.markup(title)  # first, since it refuses what calamine could not hold
        found = list(filled_rows(_rows(workbook.get_sheet_by_name(title), markup)))
        # A cover sheet has a few lines of text and no columns.
        is_table = sum(row.filled > 1 for row in found[:TOP_ROWS]) > 1
        if is_table or len(found[:TOP_ROWS]) > len(rows):
            chosen, rows = title, found
        if is_table:
            break
    notice = _("Only the sheet “%(read)s” was read. To import “%(other)s”, save it as a file of its own.")
    return rows, [notice % {"read": chosen, "other": other} for other in filled if other != chosen]


def _rows(sheet: CalamineSheet, markup: Markup) -> Iterator[Row]:
    problem = _("A formula has no result yet. Open the file in Excel and save it again.")
    lines = sheet.to_python(skip_empty_area=False)
    lines += [[]] * (max(markup.uncalculated, default=0) - len(lines))
    for line, values in enumerate(lines, start=1):
        cells = [_cell(value, (line, column), markup) for column, value in enumerate(values, start=1)]
        yield Row(line, cells, problem if line in markup.uncalculated else "")


def _cell(value: Cell | timedelta, place: tuple[int, int], markup: Markup) -> Cell:
    if place in markup.shown:
        return markup.shown[place]
    match value:
        case str():
            return Verbatim(value) if value and place in markup.marked_as_text else tidy(value)
        case float():
            return shown_number(value)
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60:02}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")
        case datetime():
            moment = (value + timedelta(seconds=0.5)).replace(microsecond=0)
            return moment.date() if moment.time() == time.min else moment
    return value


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
        if not _AMBIGUOUS_TEXT.match(text):
            return escaped
        cell = WriteOnlyCell(sheet, escaped)
        cell.data_type = "s"  # not a formula, nor an error such as #N/A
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
