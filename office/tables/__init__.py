"""Spreadsheets in and out, for every import and export.

    table = read_table(data)                     # CSV, TSV or a workbook, told apart by content
    column = type_column(table, 2, region="FR")  # JSON values, one for each of table.rows
    data = write_table(headers, rows, file_format="csv", region="FR")

What spoils a whole file raises a Refusal. What spoils one row is that row's `problem`.
"""

from office.tables.cells import Cell, Row, Table, cell_text, tidy
from office.tables.columns import Column, Value, shortened_problem, type_column
from office.tables.limits import MAX_BYTES, MAX_ROWS, check_row_count, check_size
from office.tables.numbers import SHORTENED
from office.tables.reading import read_table
from office.tables.respelling import is_respelled
from office.tables.workbooks import is_workbook, sheet_names
from office.tables.writing import CONTENT_TYPES, is_unchanged, stream_table, write_table

__all__ = [
    "CONTENT_TYPES",
    "MAX_BYTES",
    "MAX_ROWS",
    "SHORTENED",
    "Cell",
    "Column",
    "Row",
    "Table",
    "Value",
    "cell_text",
    "check_row_count",
    "check_size",
    "is_respelled",
    "is_unchanged",
    "is_workbook",
    "read_table",
    "sheet_names",
    "shortened_problem",
    "stream_table",
    "tidy",
    "type_column",
    "write_table",
]
