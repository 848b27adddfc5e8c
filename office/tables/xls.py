"""Old Excel files (.xls), read with xlrd, which unlike calamine tells errors and formats."""

import io
from datetime import timedelta
from typing import Any

from office.tables.cells import Cell
from office.tables.limits import check_unpacked_size
from office.tables.sheets import Markup, SheetValues, Style, check_rectangle


class XlsBook:
    def __init__(self, data: bytes) -> None:
        import xlrd

        # One sheet at a time, and each row only as far as its last cell. The format stops at 256 columns.
        self.book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, on_demand=True, ragged_rows=True, logfile=io.StringIO()
        )
        self.styles = [
            Style.of(self.book.format_map[each.format_key].format_str) for each in self.book.xf_list
        ]

    def titles(self) -> list[str]:
        titles = []
        for title in self.book.sheet_names():
            sheet = self.book.sheet_by_name(title)
            if not sheet.visibility and any(_length(sheet, line) for line in range(sheet.nrows)):
                titles.append(title)
            self.book.unload_sheet(title)
        return titles

    def markup(self, title: str) -> Markup:
        sheet = self.book.sheet_by_name(title)
        lengths = [_length(sheet, line) for line in range(sheet.nrows)]
        check_rectangle(sum(map(bool, lengths)), max(lengths))
        rows = map(sheet.row_values, range(sheet.nrows))
        check_unpacked_size(sum(len(value) for row in rows for value in row if isinstance(value, str)))
        merged = {(top + 1, left + 1): end for top, end, left, _right in sheet.merged_cells if end > top + 1}
        return Markup(merged_down=merged, filled_lines=sum(map(bool, lengths)))

    def values(self, title: str) -> SheetValues:
        sheet = self.book.sheet_by_name(title)
        lines = (sheet.row_slice(line, 0, _length(sheet, line)) for line in range(sheet.nrows))
        values = [[self._value(cell) for cell in cells] for cells in lines]
        self.book.unload_sheet(title)
        return values

    def _value(self, cell: Any) -> Cell | timedelta:
        from xlrd import biffh, xldate

        match cell.ctype:
            case biffh.XL_CELL_NUMBER:
                return self.styles[int(cell.xf_index)].show(cell.value)
            case biffh.XL_CELL_DATE if 0 <= cell.value < 1 or self.styles[cell.xf_index].is_duration:
                return timedelta(days=cell.value)
            case biffh.XL_CELL_DATE:
                moment: Cell = xldate.xldate_as_datetime(cell.value, self.book.datemode)
                return moment
            case biffh.XL_CELL_BOOLEAN:
                return bool(cell.value)
            case biffh.XL_CELL_ERROR:
                return str(biffh.error_text_from_code[cell.value])
        return str(cell.value)


def _length(sheet: Any, line: int) -> int:
    """Without the cells at its end that have only a format."""
    values = sheet.row_values(line)
    return next((end for end in range(len(values), 0, -1) if values[end - 1] != ""), 0)
