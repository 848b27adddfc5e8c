"""Files that LibreOffice 7.4 saved, from Excel workbooks and from Classeur's own exports."""

from pathlib import Path

import pytest

from office.tables import read_table

FILES = Path(__file__).parents[2] / "fixtures" / "libreoffice"
EXPORTED = """\
id;version;key;person;zip;phone;note;big;code;pct;sp;e;ok;_types
36fa74e7-ba47-4cc6-8df1-c294f2cb2636;1;;;01400;'+33639981234;'=1+1;12345678901234567;1234567890123456789;\
10%;' x ;1e5;true;"{""big"":""number""}"
"""


@pytest.mark.parametrize("name", ["ventes.xlsx", "ventes.xls", "ventes.ods"])
def test_a_sheet_gives_the_same_records_in_every_format(load, stored, name):
    load((FILES / name).read_bytes())

    first, second, *_others = stored()
    assert first == {
        "date": "2026-11-30",
        "heure": "09:30",
        "client": "Atelier Brume",
        "code_postal": "01400",
        "ref": "007",
        "remise": 0.055,
        "montant_ht": 100,
        "tva": 20,
        "montant_ttc": 120,
        "paye": True,
        "duree": "26:30",
        "currency": "EUR",
    }
    assert (second["date"], second["heure"], second["paye"] is False) == ("2026-11-30", "00:00", True)
    assert [data["montant_ttc"] for data in stored()] == [120, 1481.4, -48, 39.996]


@pytest.mark.parametrize("name", ["devises.xlsx", "devises.ods"])
def test_a_currency_that_only_a_format_shows_is_kept(load, stored, name):
    load((FILES / name).read_bytes())

    assert [data.get("currency") for data in stored()] == ["EUR", "USD", "CHF", "EUR", "EUR", None, "USD"]


@pytest.mark.parametrize("name", ["csv-export.csv", "csv-export.xlsx"])
def test_an_export_that_was_saved_again_keeps_its_values(load, stored, name):
    load(EXPORTED)
    [before] = stored()

    report = load((FILES / name).read_bytes())

    assert report.refused == []
    assert {field: stored()[0][field] for field in before} == before


def test_an_exported_boolean_stays_one():
    table = read_table((FILES / "xlsx-export.ods").read_bytes())

    assert [repr(row.cells[table.headers.index("ok")]) for row in table.rows] == ["True", "False"]
