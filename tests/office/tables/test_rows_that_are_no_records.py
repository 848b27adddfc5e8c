"""Each file is one text, with “|” between its lines."""

import pytest

from office.tables import read_table, type_column


def read(lines):
    return read_table(lines.replace("|", "\n").encode())


def kept(lines):
    return [row.line for row in read(lines).rows if not row.problem]


@pytest.mark.parametrize(
    ("lines", "records"),
    [
        # Totals
        ("Date;Qui;Prix|05/01/2026;A;10|;Sous-total;10|03/02/2026;B;7|;Sous-total;7|;TOTAL;17", [2, 4]),
        (
            "Date;Qui;Prix|05/01/2026;A;10|06/01/2026;B;5|31/01/2026;Total janvier;15|03/02/2026;C;7|"
            "28/02/2026;Total février;7",
            [2, 3, 5],
        ),
        ("Date;Qui;Prix|05/01/2026;A;10|06/01/2026;B;5|;Janvier;15|03/02/2026;C;7|;Février;7", [2, 3, 5]),
        ("Date;Qui;Prix|05/01/2026;A;10|06/01/2026;B;5|;;15", [2, 3]),
        ("Date;Qui;Prix|Total;;15|05/01/2026;A;10|06/01/2026;B;5", [3, 4]),
        ("Date;Qui;Prix|05/01/2026;A;10|Total;;10", [2]),
        ("Datum;Text;Betrag|05.01.2026;A;1.000,50|16.01.2026;B;5,00|;Zwischensumme;1.005,50", [2, 3]),
        (
            "Date;Qui;Prix|05/01/2026;A;-10|06/01/2026;B;50|07/01/2026;C;-5|;Total des débits;15|"
            ";Total des crédits;50",
            [2, 3, 4],
        ),
        (
            "Client,Item,Amount|Ann,Bowl,10|Ann,Cup,5|Ann Total,,15|Bob,Vase,7|Bob Total,,7|Grand Total,,22",
            [2, 3, 5],
        ),
        ("Article;Qté;Prix|Bol;1;10|Plat;2;5|;3;15", [2, 3]),
        (
            "Date;Qui;Prix|Janvier;;|05/01/2026;A;10|Février;;|03/02/2026;B;7|Édité le 4 mars par Ann;;",
            [3, 5],
        ),
        # Balances
        (
            "Date,Details,Amount|31/03/2026,Closing balance,130.00|14/03/2026,Sale,50.00|"
            "13/03/2026,Rent,-20.00|01/03/2026,Opening balance,100.00",
            [3, 4],
        ),
        (
            "Date;Libellé;Débit;Crédit|01/03/2026;SOLDE CREDITEUR AU 01/03/2026;;100,00|"
            "13/03/2026;CB;20,00;|14/03/2026;VIR;;50,00",
            [3, 4],
        ),
        (
            "Date;Libellé;Débit;Crédit|01/03/2026;Solde;;100,00|13/03/2026;CB;20,00;|"
            "14/03/2026;VIR;;50,00|;Total;20,00;50,00|31/03/2026;Solde;;130,00",
            [3, 4],
        ),
        (
            "Date,Details,Amount,Balance|01/03/2026,Balance brought forward,,100.00|"
            "13/03/2026,Sale,50.00,150.00|14/03/2026,Sale,20.00,170.00",
            [3, 4],
        ),
        (
            "Datum;Text;Betrag|01.03.2026;Anfangssaldo;100,00|13.03.2026;Miete;-20,00|"
            "31.03.2026;Endsaldo;80,00",
            [3],
        ),
        (
            "Date;Libellé;Montant|13/03/2026;CB;-20,00|14/03/2026;VIR;50,00|Solde au 31/03/2026;;1 130,00",
            [2, 3],
        ),
        ("Date;Libellé;Montant|13/03/2026;CB;-20,00|14/03/2026;VIR;50,00|;Solde;1 130,00", [2, 3]),
        # Above the table
        (
            "Compte;Devise;Solde;Au|FR00;EUR;1804,12;31/03/2026||Date;Libellé;Montant|"
            "13/03/2026;CB;-20,00|14/03/2026;VIR;50,00",
            [5, 6],
        ),
        ("Compte;0042;Solde;1804,12|Date;Libellé;Montant|13/03/2026;CB;-20,00", [3]),
        (
            "Numéro Compte;0000X|Type;CCP|Date;31/03/2026|Solde (EUROS);1804,12||"
            "Date;Libellé;Montant(EUROS)|13/03/2026;CB;-20,00",
            [7],
        ),
        ("Date;Qui;Prix;Poids|jj/mm/aaaa;;€;kg|05/01/2026;A;10;2|06/01/2026;B;5;3", [3, 4]),
        ("Qui;Prix|(nom);(en euros)|A;10|B;5", [3, 4]),
        ("Date;Montant;|;HT;TTC|05/01/2026;10;12|06/01/2026;5;6", [3, 4]),
        # No header
        ('"03/14/2026","-42.90","*","","COFFEE"|"03/15/2026","120.00","*","","DEPOSIT"', [1, 2]),
        ("Ann;12,50|Bob;8,00", [1, 2]),
        ("Ann;12|Bob;8", [1, 2]),
        ("20260314;Bol;12,50|20260315;Plat;8,00", [1, 2]),
        ("14/03/2026;Bol;12,50", [1]),
        (
            "31/03/2026;1804,12;;00000 000000A|13/03/2026;-20,00;Carte;;CB FOURNIL;;0|"
            "14/03/2026;50,00;Virement;;VIR;;0",
            [2, 3],
        ),
        (
            "13/03/2026;-20,00;Carte;;CB FOURNIL;;0|14/03/2026;50,00;Virement;;VIR;;0|"
            "15/03/2026;5,00;Virement;;VIR;;0|31/03/2026;1804,12;;00000 000000A",
            [1, 2, 3],
        ),
    ],
)
def test_they_are_left_out_and_named(lines, records):
    table = read(lines)
    assert kept(lines) == records
    others = sum(map(bool, lines.split("|"))) - len(records) - table.has_header
    assert len(table.notices) + sum(bool(row.problem) for row in table.rows) == others


@pytest.mark.parametrize(
    "lines",
    [
        "Date;Qui;Prix|05/01/2026;A;10|06/01/2026;B;20|07/01/2026;C;30|08/01/2026;D;60",
        "Date;Qui;Prix|05/01/2026;Esso;-60|06/01/2026;Total;-60|07/01/2026;CB TOTAL ACCESS;-45",
        "Date;Qui;Prix|05/01/2026;Acompte;100|06/01/2026;Acompte;100|07/01/2026;Solde;200",
        "Date;Qui;Prix|05/01/2026;Solde F1;100|06/01/2026;Bol;50|07/01/2026;Solde F2;150",
        "Date;Qui;Prix|05/01/2026;Solde F1;100|06/01/2026;Bol;20|06/01/2026;Plat;30|07/01/2026;Solde F2;150",
        "Date;Qui;Prix|05/01/2026;A;30|;B;30|;Solde facture 12;45|07/01/2026;C;5",
        "Date;Qui;Prix|05/01/2026;A;30|06/01/2026;B;30|07/01/2026;B;-30|08/01/2026;C;30",
        "Qui;Prix|Ann;sur devis|Bob;12|Zoé;3",
        "Date;Qui;Prix|En attente;Ann;n/a|05/01/2026;A;10|06/01/2026;B;20",
        "Date;Qui;Prix|05/01/2026;A;10|06/01/2026;B;20||En attente;Ann;n/a|07/01/2026;A;15|08/01/2026;A;15",
        "Produit;2025;2026|Bol;12;14|Plat;3;5",
        "Client;01/01/2026;01/02/2026|Ann;12,50;14|Bob;3;5",
        "Nom;Ville;Âge|Ann;Sète;|Bob;Pau;30|Zoé;Gap;40",
    ],
)
def test_records_that_only_look_like_them_stay(lines):
    assert kept(lines) == [number for number, line in enumerate(lines.split("|"), start=1) if line][1:]


@pytest.mark.parametrize(
    ("lines", "doubtful", "cause"),
    [
        ("Date;Qui;Prix|05/01/2026;A;30|06/01/2026;B;30|;Verdier;60", [4], "may be a total"),
        ("Date;Qui;Prix|05/01/2026;A;30|06/01/2026;B;30|;Total TTC;72", [4], "may be a total"),
        (
            "Date;Qui;Prix|01/03/2026;Alkuraha;100,10|13/03/2026;A;-20,00|14/03/2026;B;50,00|"
            "31/03/2026;Loppuraha;130,10",
            [2, 5],
            "may be a balance",
        ),
        ("Date;Qui;Prix|05/01/2026;A;30|06/01/2026;Solde final;45", [3], "may be a balance"),
        (
            "Date;Qui;Prix|05/01/2026;A;30|06/01/2026;B;45||Mois;Ventes;Part|Janvier;2;75",
            [5, 6],
            "Another table",
        ),
        ("05/01/2026,A,30|06/01/2026,B,45,50|07/01/2026,C,12", [2], "more cells"),
    ],
)
def test_a_row_in_doubt_is_refused_with_the_cause(lines, doubtful, cause):
    assert [row.line for row in read(lines).rows if cause in row.problem] == doubtful


def test_a_row_of_units_still_says_what_the_figures_are():
    table = read("Qui;Prix;Frais|;$;centimes|A;10;5|B;5;5")
    assert table.headers == ["Qui", "Prix", "Frais centimes"]
    assert type_column(table, 1, region="FR").currencies == ["USD", "USD"]


def test_a_header_on_two_rows_names_each_column():
    assert read("Date;Montant;|;HT;TTC|05/01/2026;10;12|06/01/2026;5;6").headers == ["Date", "HT", "TTC"]
