import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from office.refusals import Refusal
from office.tables import is_unchanged, read_table, type_column, write_table

FORMULAS = ["=1+1", "+33639980001", "-2+3", "@SUM(A1)", "\t=1"]
each_format = pytest.mark.parametrize("file_format", ["csv", "xlsx"])


def export(values, file_format, region="FR"):
    return write_table(["n", "value"], enumerate(values), file_format=file_format, region=region)


@pytest.mark.parametrize(("region", "text"), [("FR", "0;é\r\n1;-1,5"), ("GB", "0,é\r\n1,-1.5")])
def test_a_csv_file_has_a_bom_and_the_marks_that_the_regions_excel_expects(region, text):
    data = export(["é", -1.5], "csv", region)
    assert data.startswith(b"\xef\xbb\xbfn")
    assert text in data.decode()


def test_no_csv_cell_starts_a_formula():
    assert export(FORMULAS, "csv").decode().splitlines()[1:] == [f"{n};'{t}" for n, t in enumerate(FORMULAS)]


def test_no_workbook_cell_is_a_formula():
    cells = load_workbook(io.BytesIO(export(FORMULAS, "xlsx"))).active["B"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in FORMULAS]


@each_format
@pytest.mark.parametrize("region", ["FR", "US", "DE", "CH"])
@pytest.mark.parametrize(
    "values",
    [[-5, 1.234, None], [1e-7, 1234567.89], [True, False], ["-5", "-6"], ["01400"], ["2027-01-31"], FORMULAS],
)
def test_typed_values_come_back_the_same(file_format, region, values):
    table = read_table(export(values, file_format, region))
    assert type_column(table, 1, region=region).values == values


@each_format
@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.text("ab'\"=+-@ \n\t,;01é\x0b_x", max_size=8), min_size=1, max_size=20))
def test_any_text_comes_back_exactly(file_format, texts):
    assert [row.cells[1] for row in read_table(export(texts, file_format)).rows] == texts


@each_format
def test_an_untouched_cell_is_known_even_in_a_column_of_mixed_types(file_format):
    values = ["12", 12, 1.5, "oui", True, "", None, 10**20, 0.1 + 0.2, "31/01/2027", "a\r\nb"]
    cells = [row.cells[1] for row in read_table(export(values, file_format)).rows]
    assert all(is_unchanged(cell, value, region="FR") for cell, value in zip(cells, values, strict=True))
    assert not any(is_unchanged(cell, 13, region="FR") for cell in cells)


def test_a_text_too_long_for_excel_is_refused_rather_than_cut():
    with pytest.raises(Refusal, match="too long"):
        export(["a" * 40_000], "xlsx")
