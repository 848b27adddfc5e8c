"""Files as banks, shops and spreadsheets write them. All are invented."""

import json
from collections import Counter
from pathlib import Path

import pytest

from office.refusals import Refusal
from records.models import MODULE_CAPACITY
from records.modules import get_module
from records.shapes.queries import reader_for, shape_of

FILES = Path(__file__).parents[2] / "fixtures" / "imports"


@pytest.fixture
def months(stored):
    """What counts, by month, as the module's shape reads it with no set-up."""

    def months():
        sums = Counter()
        for entry in map(reader_for(shape_of(get_module("payments"))).read, stored()):
            if entry.counts and entry.amount:
                sums[entry.day and entry.day.month] += entry.amount
        return {month: float(amount) for month, amount in sums.items()}

    return months


@pytest.mark.parametrize(
    ("name", "records", "by_month"),
    [
        ("balance-rows-2.csv", 3, {4: 520.8}),
        ("balance-rows.csv", 3, {3: 409.5}),
        ("compact-dates.csv", 2, {1: 120, 2: 80}),
        ("debit-credit.csv", 3, {3: 1095}),
        ("direction-column.csv", 3, {3: 560}),
        ("headerless.csv", 4, {3: 1118.6}),
        ("json-array.json", 3, {3: 165.5, 4: 80}),
        ("jsonl-as-csv.jsonl", 3, {3: 165.5, 4: 80}),
        ("jsonl-french-dates.jsonl", 3, {3: 165.5, 4: 80}),
        ("merged-cells.xlsx", 4, {3: 150, 4: 130}),
        ("one-odd-date.csv", 3, {None: -5, 3: -10, 4: -20}),
        ("reference-as-number.csv", 3, {None: 600}),
        ("sign-before-bracket.csv", 3, {3: 357.5}),
        ("strict-xlsx.xlsx", 2, {None: 84}),
        ("subtotals.csv", 4, {1: 250, 2: 450}),
        ("summary-line.csv", 3, {3: 233.1}),
        ("unpaid-counted.csv", 3, {5: 30}),
        ("utc-header.csv", 2, {3: 40, 4: 100}),
        ("wrong-amount-column-2.csv", 3, {3: 94.9}),
        ("wrong-amount-column.csv", 2, {3: 1310}),
        ("wrong-delimiter.csv", 3, {3: 361.1}),
    ],
)
def test_a_file_adds_up_right_with_no_set_up_and_only_once(load, months, name, records, by_month):
    content = (FILES / name).read_bytes()
    assert load(content).summary == f"{records} added, 0 changed, 0 unchanged, 0 refused"
    assert months() == by_month
    assert load(content).summary == f"0 added, 0 changed, {records} unchanged, 0 refused"


@pytest.mark.parametrize(
    ("name", "field", "values"),
    [
        ("compact-dates.csv", "ecrituredate", ["2026-01-05", "2026-02-17"]),
        ("one-odd-date.csv", "date", ["En attente", "2026-03-13", "2026-04-02"]),
        ("reference-as-number.csv", "n_facture", ["2026.1", "2026.10", "2026.100"]),
        ("sign-before-bracket.csv", "amount", [400, -30, -12.5]),
        ("wrong-delimiter.csv", "column_5", [-38.9, 520, -120]),
    ],
)
def test_a_column_is_stored_as_it_was_meant(load, stored, name, field, values):
    load((FILES / name).read_bytes())
    assert [data[field] for data in stored()] == values


SALES = [
    {"date": "14/03/2026", "client": "Roussel {père}", "amount": 120.5, "lines": [{"n": 1}]},
    {"date": "02/04/2026", "client": 'Marchal "fils"', "amount": 45},
]
LINES = [json.dumps(sale) for sale in SALES]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(SALES),
        json.dumps({"object": "list", "data": SALES, "has_more": False}, indent=2),
        json.dumps({"ventes": SALES}),
        "\n".join(json.dumps(sale, indent=2) for sale in SALES),
        f"\n```json\n{json.dumps(SALES, indent=1)}\n```\n",
        "\r".join(LINES),
        ",\n".join(LINES),
        "\n".join(["// exported today", *LINES]),
    ],
)
def test_json_is_read_however_its_objects_are_laid_out(load, stored, text):
    assert not load(text).refused
    assert stored() == [{**SALES[0], "date": "2026-03-14"}, {**SALES[1], "date": "2026-04-02"}]


def test_one_object_with_a_list_of_its_own_is_one_record(load):
    assert load(LINES[0]).added == 1


@pytest.mark.parametrize("text", [json.dumps(SALES)[:-20], json.dumps([*SALES, 3])])
def test_a_json_list_that_is_cut_short_or_mixed_is_refused_whole(load, text):
    with pytest.raises(Refusal, match="cut short"):
        load(text)


@pytest.mark.parametrize("row", [b"a;1\n", b'{"a": 1}\n'])
def test_a_file_that_could_never_fit_is_refused_before_it_is_decoded(load, row):
    with pytest.raises(Refusal) as refused:
        load(row * 3 * MODULE_CAPACITY + b"\0")
    assert refused.value.code == "module_full"


@pytest.mark.parametrize(("header", "row"), [(b"a;b\n", b"%b;1\n"), (b"", b'{"a": "%b"}\n')])
def test_a_large_file_with_one_row_too_many_is_refused_before_it_is_decoded(load, header, row):
    with pytest.raises(Refusal) as refused:
        load(header + row % (b"x" * 2200) * (MODULE_CAPACITY + 1) + b"\0")
    assert refused.value.code == "module_full"


def test_one_currency_typed_in_several_ways_is_one(load, stored):
    load("Montant;Devise\n1;eur\n2;EUR.\n3;ＥＵＲ\n")
    reader = reader_for(shape_of(get_module("payments")))
    assert {reader.read(data).currency for data in stored()} == {"EUR"}
