import csv
import io
import zipfile
from datetime import date, datetime, time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from office.refusals import Refusal
from office.tables import MAX_BYTES, MAX_ROWS, read_table, type_column

CLEAN = [["Nom", "Ville", "Prix"], ["Hélène", "Besançon; Doubs", "12,50 €"], ["Zoé, fille", "Sète", "8,00 €"]]


def as_csv(rows, delimiter=","):
    output = io.StringIO()
    csv.writer(output, delimiter=delimiter).writerows(rows)
    return output.getvalue()


def as_xlsx(*sheets, formats=None):
    workbook = Workbook()
    workbook.remove(workbook.active)
    for rows in sheets:
        sheet = workbook.create_sheet()
        for row in rows:
            sheet.append(row)
    for coordinate, number_format in (formats or {}).items():
        sheet[coordinate].number_format = number_format
    output = io.BytesIO()
    workbook.save(output)
    return output.getvalue()


def grid(data):
    table = read_table(data.encode() if isinstance(data, str) else data)
    return [table.headers, *(row.cells for row in table.rows)]


def refusal(data):
    with pytest.raises(Refusal) as raised:
        read_table(data)
    return raised.value


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("declared", [False, True])
def test_every_delimiter_and_encoding_gives_the_same_rows(delimiter, encoding, declared):
    text = f"sep={delimiter}\r\n" * declared + as_csv(CLEAN, delimiter)
    assert grid(text.encode(encoding)) == CLEAN


@pytest.mark.parametrize("save", [as_csv, lambda rows: as_csv(rows, ";"), as_xlsx])
@pytest.mark.parametrize(
    "title",
    [[], [["Clients"]], [["Clients, 2027"], []], [["Clients", "", ""], ["Exporté le", "31/01/2027"]]],
)
def test_a_title_empty_rows_and_stray_spaces_change_nothing(save, title):
    untidy = [*title, [" Nom ", "Ville\u00a0", "Prix"], [], CLEAN[1], ["", "", ""], CLEAN[2], []]
    assert grid(save(untidy)) == CLEAN


def test_a_title_that_was_left_out_is_reported():
    assert "Line 1" in read_table(as_csv([["Clients"], *CLEAN]).encode()).notices[0]


def test_rows_keep_the_line_on_which_they_start():
    table = read_table(b'sep=;\nTitle\n\na;b\n1;"two\nlines"\n\n3;4\n')
    assert [row.line for row in table.rows] == [5, 8]


@pytest.mark.parametrize("values", [["12,50", "8,00"], ["Dupont, Marie", "Durand, Paul"]])
def test_commas_in_a_single_column_do_not_split_it(values):
    assert grid("\n".join(["Seule", *values])) == [["Seule"], *([value] for value in values)]


def test_duplicate_and_empty_headers_get_names_and_empty_columns_go():
    assert grid("a,,a,\n1,2,3,\n") == [["a", "Column 2", "a (2)"], ["1", "2", "3"]]


def test_a_short_row_is_padded_and_a_long_one_is_reported():
    short, long, trailing = read_table(b"a,b\n1\n1,2,3\n1,2,,\n").rows
    assert (short.cells, short.problem, trailing.problem) == (["1", ""], "", "")
    assert "more cells than the header" in long.problem


@pytest.mark.parametrize("last", ["3,c", '3,"c"'])
def test_an_unclosed_quote_spoils_only_its_row(last):
    rows = read_table(f'n,text\n1,"a\n2,b\n{last}\n'.encode()).rows
    assert "never closed" in rows[0].problem
    assert [(row.line, row.cells) for row in rows[1:]] == [(3, ["2", "b"]), (4, ["3", "c"])]


def test_a_list_with_no_header_loses_no_row():
    table = read_table(b"ann@example.com\nbob@example.com\n")
    assert (table.has_header, len(table.rows)) == (False, 2)


def test_a_workbook_is_read_past_its_cover_sheet_and_other_sheets_are_named():
    data = as_xlsx([["Read me"]], CLEAN)
    assert grid(data) == CLEAN
    assert "“Sheet”" in read_table(data).notices[0]


def test_a_workbooks_own_types_and_formats_are_kept():
    row = [1234.5, date(2027, 1, 31), datetime.fromisoformat("2027-01-31T09:30"), time(9, 30), True, 1400]
    table = read_table(as_xlsx([list("abcdef"), row], formats={"A2": "#,##0.00 [$€-40C]", "F2": "00000"}))
    columns = [type_column(table, index, region="US") for index in range(6)]
    expected = [1234.5, "2027-01-31", "2027-01-31T09:30:00", "09:30", True, "01400"]
    assert [column.values[0] for column in columns] == expected
    assert columns[0].currencies == ["EUR"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b" \n,,\n", "empty"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", ".xls"),
        (b"\x89PNG\r\n\x1a\n\x00\x00", "not a text file"),
        (b"<html><table>", "not a table"),
        (b"PK\x03\x04cut short", "damaged"),
        (b'a,"b\n1,2\n', "Line 1"),
    ],
)
def test_a_file_that_is_no_table_is_refused_with_its_cause(data, cause):
    assert refusal(data).code == "invalid_data"
    assert cause in refusal(data).message


def test_the_row_limit_is_exact():
    assert len(read_table(b"a,b\n" + b"1,2\n" * MAX_ROWS).rows) == MAX_ROWS
    assert refusal(b"a,b\n" + b"1,2\n" * (MAX_ROWS + 1)).details == {"limit": MAX_ROWS}


def test_a_file_over_the_size_limit_is_refused():
    assert refusal(bytes(MAX_BYTES + 1)).details == {"limit": MAX_BYTES}


@pytest.mark.parametrize(
    ("chunk", "limit"),
    [(bytes(2**20), 200 * 2**20), (b"<row><c><v>1</v></c></row>" * 500, MAX_ROWS)],
    ids=["bytes", "rows"],
)
def test_an_oversized_workbook_is_refused_before_it_is_parsed(chunk, limit):
    output = io.BytesIO()
    with (
        zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/worksheets/sheet1.xml", "w") as sheet,
    ):
        sheet.writelines([chunk] * 201)
    assert refusal(output.getvalue()).details == {"limit": limit}


def test_a_line_of_totals_is_left_out_but_a_supplier_called_total_is_not():
    table = read_table("Qui;Prix\nAnn;1,50 €\nBob;2 €\nTotal;3,50 €".encode())
    assert (len(table.rows), table.notices) == (2, ["Line 4 adds up the others, and was left out."])
    assert len(read_table("Qui;Prix\nAnn;1,50 €\nBob;2 €\nTotal;60 €".encode()).rows) == 3


def test_a_table_pasted_from_a_chat_is_read_without_its_fence():
    assert grid(f"```csv\n{as_csv(CLEAN)}```\n") == CLEAN


def test_a_formula_that_was_never_calculated_is_reported():
    rows = read_table(as_xlsx([["a", "b"], [1, "=A2*2"], [None, 4]])).rows
    assert "formula" in rows[0].problem
    assert (rows[1].cells, rows[1].problem) == (["", 4], "")


def test_text_that_excel_keeps_in_its_table_of_strings_is_read():
    namespace = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    strings = "<si><t>Nom</t></si><si><r><t>Hé</t></r><r><t>lène</t></r></si>"
    rows = '<row><c t="s"><v>0</v></c></row><row r="3"><c r="A3" t="s"><v>1</v></c></row>'
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(as_xlsx([]))) as blank, zipfile.ZipFile(output, "w") as archive:
        parts = {name: blank.read(name) for name in blank.namelist()}
        parts["xl/sharedStrings.xml"] = f"<sst {namespace}>{strings}</sst>"
        parts["xl/worksheets/sheet1.xml"] = (
            f"<worksheet {namespace}><sheetData>{rows}</sheetData></worksheet>"
        )
        for name, content in parts.items():
            archive.writestr(name, content)
    assert grid(output.getvalue()) == [["Nom"], ["Hélène"]]


def test_a_last_row_that_is_only_an_uncalculated_formula_is_reported():
    assert "formula" in read_table(as_xlsx([["a", "b"], [1, 2], ["=A2*2"]])).rows[1].problem


@pytest.mark.parametrize("error", ["#N/A", "#DIV/0!"])
def test_a_formulas_error_is_not_taken_for_an_empty_cell(error):
    table = read_table(as_xlsx([["a", "b"], [1, 2], [3, error]]))
    assert list(type_column(table, 1, region="FR").problems) == [3]


def test_formats_stay_with_their_cells_in_a_table_away_from_the_corner():
    data = as_xlsx([[], [None, "a", "b"], [None, 1400, 7]], formats={"B3": "00000"})
    assert grid(data) == [["a", "b"], ["01400", 7]]


def test_one_far_cell_is_refused_in_the_sheet_that_is_read_and_harmless_in_another():
    far = [*CLEAN, *[[]] * 1000, {"XFD": "stray"}]
    assert refusal(as_xlsx(far)).code == "too_large"
    assert grid(as_xlsx(CLEAN, far)) == CLEAN


CELLS = [
    "",
    "",
    "Date",
    "Montant",
    "Total",
    "Solde",
    "€",
    "31/01/2027",
    "20270131",
    "10",
    "-10",
    "20,00",
    "a@b.fr",
    '"',
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.lists(st.sampled_from(CELLS), max_size=4), min_size=1, max_size=7))
def test_whatever_the_rows_each_cell_has_a_column_and_a_type_or_the_file_is_refused(rows):
    try:
        table = read_table("\n".join(map(";".join, rows)).encode())
    except Refusal:
        return
    for index in range(len(table.headers)):
        assert len(type_column(table, index, region="FR").values) == len(table.rows)
    assert all(len(row.cells) == len(table.headers) for row in table.rows)
