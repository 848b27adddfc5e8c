"""The one reader behind every import of a table."""

import re
from collections.abc import Callable

from django.utils.translation import gettext as _

from office.encodings import decode_text
from office.refusals import Refusal
from office.tables.cells import Table
from office.tables.delimited import read_delimited
from office.tables.layout import filled_rows, lay_out
from office.tables.limits import check_size
from office.tables.workbooks import read_workbook

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # also the wrapping of a workbook with a password
_CODE_FENCE = re.compile(r"```\w*+(.*)```\s*", re.DOTALL)
_OTHER_TEXT_FORMATS = ("<!doctype", "<html", "<?xml", "<table", "{\\rtf", '{"', "[{", "begin:vcard", "%pdf-")


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_OFFICE))


def read_table(data: bytes, *, encoding: str = "", is_header: Callable[[str], bool] | None = None) -> Table:
    """Read a CSV, TSV or XLSX file as people really save it, or raise `invalid_data` or `too_large`.

    `is_header` says whether a text names a known column. It helps to skip the title of a one-column list.
    """
    check_size(len(data))
    if data.startswith(_OLD_OFFICE):
        message = _(
            "This is an old Excel file (.xls), or it has a password. Save it as a plain XLSX or CSV file."
        )
        raise Refusal("invalid_data", message)
    if is_workbook(data):
        rows, notices = read_workbook(data)
    else:
        rows, notices = list(filled_rows(read_delimited(_table_text(decode_text(data, encoding))))), []
    if not rows:
        raise Refusal("invalid_data", _("This file is empty."))
    if rows[0].problem:
        message = _("Line %(line)d cannot be read. %(problem)s")
        raise Refusal("invalid_data", message % {"line": rows[0].line, "problem": rows[0].problem})
    table = lay_out(rows, delimited=not is_workbook(data), is_header=is_header)
    table.notices += notices
    return table


def _table_text(text: str) -> str:
    if "".join(text[:100].split()).lower().startswith(_OTHER_TEXT_FORMATS):
        raise Refusal(
            "invalid_data", _("This file is not a table, or it is damaged. Save it as XLSX or CSV.")
        )
    if fenced := _CODE_FENCE.fullmatch(text):  # pasted from a chat with an AI
        return fenced[1]
    return text.rstrip("\x1a")  # the end-of-file mark of old Windows programs
