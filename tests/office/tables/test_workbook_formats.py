import io
import zipfile
from pathlib import Path

import pytest
from openpyxl import load_workbook

from office.refusals import Refusal
from office.tables import read_table, sheet_names, type_column
from tests.office.tables.test_reading import CLEAN, as_xlsx, grid

XLS = (Path(__file__).parents[2] / "fixtures" / "imports" / "sales.xls").read_bytes()
NAMESPACES = " ".join(
    [
        *(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text")),
        'xmlns:calcext="urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0"',
    ]
)


def cell(text, kind="string", more=""):
    return f'<table:table-cell office:value-type="{kind}" {more}><text:p>{text}</text:p></table:table-cell>'


def row(*cells, times=1):
    return f'<table:table-row table:number-rows-repeated="{times}">{"".join(cells)}</table:table-row>'


def as_ods(**sheets):
    tables = "".join(
        f'<table:table table:name="{name}">{rows}</table:table>' for name, rows in sheets.items()
    )
    body = f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml", f"<office:document-content {NAMESPACES}>{body}</office:document-content>"
        )
    return output.getvalue()


def sale(name, amount):
    price = cell(amount, "currency", f'office:currency="EUR" office:value="{amount}"')
    return cell(name) + price + cell("01400", "float", 'office:value="1400"') + cell("12")


BLANKS = '<table:table-cell table:number-columns-repeated="1019"/>'
ODS = as_ods(
    Notice=row(cell("Lisez-moi")),
    Ventes=row(*map(cell, ["Date", "Client", "Montant", "Dossier", "Lot"]), BLANKS)
    + row(
        cell("", "date", 'office:date-value="2026-03-14" table:number-rows-spanned="2"'), sale("Éloïse", 50.5)
    )
    + row("<table:covered-table-cell/>", sale("Yann", 100))
    + row(
        cell("", "date", 'office:date-value="2026-04-02"'),
        cell("Zoé"),
        cell("Err:502", more='office:string-value="" calcext:value-type="error"'),
    )
    + row(BLANKS, times=1_048_000),
)


def columns(table):
    return [type_column(table, index, region="FR") for index in range(len(table.headers))]


@pytest.mark.parametrize("data", [XLS, ODS], ids=["xls", "ods"])
def test_old_excel_and_libreoffice_files_keep_their_types_formats_and_errors(data):
    assert sheet_names(data) == ["Notice", "Ventes"]
    found = columns(read_table(data))
    assert [column.values[1] for column in found] == ["2026-03-14", "Yann", 100, "01400", "12"]
    assert (found[2].currencies[0], list(found[2].problems)) == ("EUR", [4])


@pytest.mark.parametrize(
    "rows",
    [
        row(cell("a", more='table:number-columns-repeated="16000"'), times=1000),
        row(cell('<text:s text:c="999999999"/>')),
        row(BLANKS, times=1_000_000) + row(BLANKS, cell("far")),
    ],
)
def test_a_small_libreoffice_file_that_describes_a_vast_one_is_refused(rows):
    with pytest.raises(Refusal) as refused:
        read_table(as_ods(Sheet=rows))
    assert refused.value.code == "too_large"


def test_a_sheet_can_be_chosen_and_a_wrong_name_lists_the_others():
    data = as_xlsx(CLEAN, [["a", "b"], [1, 2]])
    table = read_table(data, sheet=" sheet1")
    assert (table.headers, table.notices) == (["a", "b"], [])
    with pytest.raises(Refusal, match="Sheet, Sheet1"):
        read_table(data, sheet="Ventes")


def test_text_cells_stay_text_unless_they_are_plainly_dates_or_amounts():
    headers = ["Lot", "Taille", "Réponse", "Montant", "Remise", "Quand"]
    table = read_table(as_xlsx([headers, ["12", "1.10", "oui", "12,50", "3 €", "31/01/2027"]]))
    assert [column.values[0] for column in columns(table)] == ["12", "1.10", "oui", 12.5, 3, "2027-01-31"]


def test_a_merged_amount_counts_once():
    workbook = load_workbook(
        io.BytesIO(as_xlsx([["Qui", "Quoi", "Prix"], ["Ann", "Bol", 30], [None, "Plat"]]))
    )
    for cells in ("A2:A3", "C2:C3"):
        workbook.active.merge_cells(cells)
    workbook.save(output := io.BytesIO())
    assert grid(output.getvalue())[1:] == [["Ann", "Bol", 30], ["Ann", "Plat", ""]]
