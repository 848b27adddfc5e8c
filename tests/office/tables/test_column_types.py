import pytest

from office.tables import read_table, type_column


def typed(*cells, region="FR", header="valeur"):
    lines = [f"n;{header}", *(f"{number};{cell}" for number, cell in enumerate(cells))]
    return type_column(read_table("\n".join(lines).encode()), 1, region=region)


@pytest.mark.parametrize(
    ("text", "value", "currency"),
    [
        ("1 234,50 €", 1234.5, "EUR"),
        ("1\u202f234,50\u00a0€", 1234.5, "EUR"),
        ("1.234,50 EUR", 1234.5, "EUR"),
        ("$1,234.50", 1234.5, "USD"),
        ("£1,234", 1234, "GBP"),
        ("CHF 1’234.50", 1234.5, "CHF"),
        ("Fr. 12.–", 12, "CHF"),
        ("-12,5", -12.5, None),
        ("(12.50)", -12.5, None),
        ("-$3", -3, "USD"),
        ("0,125", 0.125, None),
        ("0", 0, None),
    ],
)
def test_amounts_are_read_in_french_english_and_swiss_spelling(text, value, currency):
    column = typed(text, "")
    assert (column.kind, column.values, column.currencies) == ("number", [value, None], [currency, None])


def test_a_dollar_is_the_regions_own():
    assert typed("12 $", region="CA").currencies == ["CAD"]


def test_the_rest_of_the_column_settles_a_decimal_mark_before_the_region_does():
    assert typed("1,234", "12.5").values == [1234, 12.5]
    assert typed("1,234", "12,5", region="US").values == [1.234, 12.5]
    assert typed("1,234", region="US").values == [1234]
    assert typed("1,234").values == [1.234]
    assert "1,234 was read as 1.234" in typed("1,234").notice


@pytest.mark.parametrize(
    "cells",
    [
        ["01400", "75001"],
        ["12345678901234"],
        ["+33639980001"],
        ["06 39 98 00 01"],
        ["12E3"],
        ["1.2.10"],
        ["12", "sur devis"],
        ["31/01/2027", "01/31/2027"],
        ["30/02/2027"],
        ["oui", "peut-être"],
        ["NaN", "inf"],
        ["1e+999"],
    ],
)
def test_codes_and_mixed_columns_stay_text(cells):
    column = typed(*cells)
    assert (column.kind, column.values) == ("text", cells)


def test_the_odd_cell_that_stays_text_is_named():
    assert "line 4" in typed("1", "2", "sur devis", "4").notice


def test_postcodes_stay_text_even_with_no_leading_zero():
    assert typed("75001", header="Code postal").values == ["75001"]


def test_excels_ways_of_marking_text_are_understood():
    assert typed('="01400"', "'75001").values == ["01400", "75001"]


def test_a_phone_column_gets_its_zero_back_and_reports_shortened_numbers():
    column = typed("639980001", "6,4E+08", header="Téléphone")
    assert column.values[0] == "0639980001"
    assert list(column.problems) == [3]


@pytest.mark.parametrize(
    "text",
    [
        "31/01/2027",
        "31.1.2027",
        "31-01-27",
        "2027-01-31",
        "1/31/2027",
        "dimanche 31 janvier 2027",
        "Jan 31st, 2027",
    ],
)
def test_dates_become_iso(text):
    assert typed(text).values == ["2027-01-31"]


def test_the_region_settles_day_and_month_only_where_the_column_does_not():
    assert typed("01/02/2027").values == ["2027-02-01"]
    assert typed("01/02/2027", region="US").values == ["2027-01-02"]
    assert typed("01/02/2027").notice
    settled = typed("01/02/2027", "31/01/2027", region="US")
    assert (settled.values, settled.notice) == (["2027-02-01", "2027-01-31"], "")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("31/01/2027 à 14h30", "2027-01-31T14:30:00"),
        ("1/31/2027 12:05 AM", "2027-01-31T00:05:00"),
        ("2027-01-31 14:30:00 +0100", "2027-01-31T14:30:00+01:00"),
        ("2027-01-31T14:30:00Z", "2027-01-31T14:30:00Z"),
        ("2:30 pm", "14:30"),
    ],
)
def test_times_become_iso(text, value):
    assert typed(text).values == [value]


def test_yes_and_no_become_booleans():
    assert typed("Oui", "non", "VRAI", "false").values == [True, False, True, False]


def test_a_round_thousand_beside_whole_numbers_is_a_thousand():
    assert typed("3", "1,200").values == typed("3", "1.200").values == [3, 1200]


def test_dates_that_lost_their_format_are_dates_again():
    assert typed("46418", "", header="Date de vente").values == ["2027-01-31", None]
    assert typed("46418").values == [46418]


@pytest.mark.parametrize(
    ("text", "value"),
    [("€(12.50)", -12.5), ("(12,50) €", -12.5), ("12.50 DR", -12.5), ("12.50CR", 12.5), ("12€50", 12.5)],
)
def test_other_ways_to_write_a_sign_or_the_cents(text, value):
    assert typed(text).values == [value]


@pytest.mark.parametrize(
    ("header", "cells", "values"),
    [
        ("valeur", ["1,5", "offert", "4"], [1.5, "offert", 4]),
        ("Montant", ["12", "sur devis"], [12, "sur devis"]),
        ("Date", ["31/01/2027", "31/02/2027"], ["2027-01-31", "31/02/2027"]),
        ("valeur", ["12", "14", "12 bis"], ["12", "14", "12 bis"]),
        ("valeur", ["75001", "69001", "01400"], ["75001", "69001", "01400"]),
        ("Facture", ["2026.9", "2026.10"], ["2026.9", "2026.10"]),
        ("Ref", ["1.10", "1.20"], ["1.10", "1.20"]),
        ("Facture", ["2026.50", "1999.00"], [2026.5, 1999]),
        ("PieceDate", ["20270131", "En attente"], ["2027-01-31", "En attente"]),
        ("Buchungsdatum", ["31012027", "1022027"], ["2027-01-31", "2027-02-01"]),
        ("Date", ["20270131143000", "46418,5"], ["2027-01-31T14:30:00", "2027-01-31T12:00:00"]),
        ("Commande", ["20270131"], [20270131]),
        ("Fecha", ["31 de enero de 2027", "3. März 2027"], ["2027-01-31", "2027-03-03"]),
        ("Time GMT+2", ["31/01/2027 23:10", "31/01/2027"], ["2027-01-31T23:10:00+02:00", "2027-01-31"]),
    ],
)
def test_a_column_is_typed_by_most_of_its_cells_and_by_its_name(header, cells, values):
    assert typed(*cells, header=header).values == values


def test_dates_in_both_orders_are_not_guessed():
    assert "some dates start with the day" in typed("31/01/2027", "01/31/2027", "01/02/2027").notice
