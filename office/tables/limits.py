"""How large an imported file may be."""

from django.utils.translation import gettext as _

from office.refusals import Refusal

MIB = 1024 * 1024
MAX_BYTES = 50 * MIB
MAX_UNPACKED_BYTES = 200 * MIB
MAX_ROWS = 100_000
# A few bytes can describe a vast, empty grid.
MAX_CELLS = 20_000_000
MAX_LINES = 2_000_000
# calamine holds a sheet's whole rectangle, at 32 bytes a cell, empty or not.
MAX_SHEET_CELLS = 5_000_000
# The header is looked for in this many rows.
TOP_ROWS = 30


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        message = _("This file is larger than %(limit)d MB. Split it into several files.")
        raise Refusal("too_large", message % {"limit": MAX_BYTES // MIB}, limit=MAX_BYTES)


def check_unpacked_size(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        message = _("Once unpacked, this workbook is larger than %(limit)d MB. Split it into several files.")
        raise Refusal("too_large", message % {"limit": MAX_UNPACKED_BYTES // MIB}, limit=MAX_UNPACKED_BYTES)


def check_row_count(count: int) -> None:
    if count > MAX_ROWS:
        message = _("This file has more than %(limit)d rows. Split it into several files.")
        raise Refusal("too_large", message % {"limit": MAX_ROWS}, limit=MAX_ROWS)


def check_rough_row_count(count: int) -> None:
    """For a count that includes the header and whatever is above it."""
    check_row_count(count - TOP_ROWS)


def check_grid(*, cells: int = 0, lines: int = 0, max_cells: int = MAX_CELLS) -> None:
    if cells > max_cells or lines > MAX_LINES:
        message = _("This table is too large. Delete its empty rows and columns, or split it.")
        raise Refusal("too_large", message, limit=max_cells if cells > max_cells else MAX_LINES)
