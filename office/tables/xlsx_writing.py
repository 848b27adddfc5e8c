"""Writes XLSX with openpyxl, which is slow to import."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import IO, Any

from django.utils.translation import gettext as _

from office.refusals import Refusal

_MAX_CELL_LENGTH = 32_767
# XML cannot hold control characters, so workbooks spell them _x000D_. Nor does it keep a blank text.
_TO_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)|\A\s(?=\s*\Z)")
# Text that Excel or our reader might take for something else.
_AMBIGUOUS_TEXT = re.compile(
    r"['=+\-@#\s\d(.$€£]|.*[\s\d]$|(?:true|false|vrai|faux|yes|no|oui|non)$", re.I | re.S
)


def write_workbook(
    headers: Sequence[str], rows: Iterable[Sequence[str | int | float | None]], output: IO[bytes]
) -> None:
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
    try:
        for row in chain([headers], rows):
            sheet.append(
                [(text_cell(value) if value else None) if isinstance(value, str) else value for value in row]
            )
    finally:
        workbook.save(output)  # also removes openpyxl's temporary file
