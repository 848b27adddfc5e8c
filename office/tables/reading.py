"""The one reader behind every import of a table."""

import re
from collections.abc import Callable

from django.utils.translation import gettext as _

from office.encodings import decode
from office.refusals import Refusal, invalid_argument
from office.tables.cells import Row, Table
from office.tables.delimited import count_rows, read_delimited
from office.tables.layout import filled_rows, lay_out
from office.tables.limits import check_rough_row_count, check_size
from office.tables.workbooks import is_workbook, read_workbook

_CODE_FENCE = re.compile(r"(\s*+)```\w*+(.*)```\s*", re.DOTALL)
_OTHER_TEXT_FORMATS = ("<!doctype", "<html", "<?xml", "<table", "{\\rtf", '{"', "[{", "begin:vcard", "%pdf-")


def read_table(
    data: bytes,
    *,
    encoding: str = "",
    sheet: str = "",
    is_header: Callable[[str], bool] | None = None,
    check_rows: Callable[[int], None] = check_rough_row_count,
) -> Table:
    """Read a CSV, TSV, XLSX, XLS or ODS file as people really save it, or raise a Refusal.

    `is_header` says whether a text names a known column. It helps to skip the title of a one-column list.
    `check_rows` is told roughly how many rows there are, before they take any memory.
    """
    check_size(len(data))
    if is_workbook(data):
        rows, notices = read_workbook(data, sheet, check_rows)
    elif sheet:
        raise invalid_argument("sheet", _("Only a workbook has sheets."))
    else:
        check_rows(count_rows(data))
        rows, notices = _read_text(data, encoding)
    if not rows:
        raise Refusal("invalid_data", _("This file is empty."))
    if rows[0].problem:
        message = _("Line %(line)d cannot be read. %(problem)s")
        raise Refusal("invalid_data", message % {"line": rows[0].line, "problem": rows[0].problem})
    table = lay_out(rows, delimited=not is_workbook(data), is_header=is_header)
    table.notices += notices
    return table


def without_fence(text: str) -> str:
    """What was pasted from a chat with an AI. Its lines keep their numbers."""
    return fenced[1] + fenced[2] if (fenced := _CODE_FENCE.fullmatch(text)) else text


def _read_text(data: bytes, encoding: str) -> tuple[list[Row], list[str]]:
    decoded = decode(data, encoding)
    return list(filled_rows(read_delimited(_table_text(decoded.text)))), decoded.notices


def _table_text(text: str) -> str:
    if "".join(text[:100].split()).lower().startswith(_OTHER_TEXT_FORMATS):
        raise Refusal(
            "invalid_data", _("This file is not a table, or it is damaged. Save it as XLSX or CSV.")
        )
    return without_fence(text).rstrip("\x1a")  # the end-of-file mark of old Windows programs
