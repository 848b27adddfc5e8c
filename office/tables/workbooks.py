"""Workbooks: which format a file has, and which of its sheets is read."""

import io
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Protocol

from django.utils.translation import gettext as _

from office.refusals import Refusal, invalid_argument
from office.tables.cells import Row
from office.tables.kinds import has_values
from office.tables.layout import filled_rows
from office.tables.limits import TOP_ROWS, check_unpacked_size
from office.tables.ods import OdsBook
from office.tables.sheets import Markup, SheetValues, rows_of
from office.tables.xls import XlsBook
from office.tables.xlsx import XlsxBook

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # also the wrapping of a workbook with a password


class Book(Protocol):
    def titles(self) -> list[str]:
        """Of the visible sheets that hold something."""

    def markup(self, title: str) -> Markup:
        """To be asked first: it refuses a sheet whose values could not be held."""

    def values(self, title: str) -> SheetValues: ...


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_OFFICE))


def sheet_names(data: bytes) -> list[str]:
    with _opened(data) as book:
        return book.titles()


def read_workbook(data: bytes, sheet: str, check_rows: Callable[[int], None]) -> tuple[list[Row], list[str]]:
    """The filled rows of that sheet, or else of the first with a table, and a notice for each other."""
    with _opened(data) as book:
        titles = book.titles()
        chosen, rows = "", list[Row]()
        for title in [_title_of(sheet, titles)] if sheet else titles:
            markup = book.markup(title)
            check_rows(markup.filled_lines)
            found = list(filled_rows(rows_of(book.values(title), markup)))
            if not rows or _likeness_to_a_table(found) > _likeness_to_a_table(rows):
                chosen, rows = title, found
            if _likeness_to_a_table(found)[0]:
                break
    notice = _("Only the sheet “%(read)s” was read. To import “%(other)s”, choose that sheet.")
    others = [] if sheet else [title for title in titles if title != chosen]
    return rows, [notice % {"read": chosen, "other": other} for other in others]


def _likeness_to_a_table(rows: list[Row]) -> tuple[bool, int]:
    """A cover sheet has a few lines of text and no columns, or only labels with their values."""
    top = rows[:TOP_ROWS]
    is_a_form = all(row.filled <= 2 for row in top) and any(
        str(c).endswith(":") for r in top for c in r.cells
    )
    has_columns = sum(row.filled > 1 for row in top) > 1
    return has_columns and not is_a_form, len(top) + sum(map(has_values, top))


def _title_of(sheet: str, titles: list[str]) -> str:
    for title in sorted(titles, key=lambda title: title != sheet):
        if title.strip().casefold() == sheet.strip().casefold():
            return title
    message = _("This workbook has no such sheet with something in it. Choose one of: %(sheets)s.")
    raise invalid_argument("sheet", message % {"sheets": ", ".join(titles)})


@contextmanager
def _opened(data: bytes) -> Iterator[Book]:
    try:
        if data.startswith(_OLD_OFFICE):
            yield XlsBook(data)
            return
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_unpacked_size(sum(member.file_size for member in archive.infolist()))
            yield OdsBook(data, archive) if "content.xml" in archive.namelist() else XlsxBook(data, archive)
    except Refusal:
        raise
    except Exception as error:  # the parsers raise errors of many kinds
        message = _(
            "This file is damaged, has a password, or is not a workbook (.xlsx, .xls or .ods). "
            "Save it again as XLSX or CSV."
        )
        raise Refusal("invalid_data", message) from error
