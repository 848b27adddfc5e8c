import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from people.services import delete_person
from records.transfer.exporting import export_records
from records.transfer.files import read_records

AWKWARD = [
    {"id": "A-1", "version": 3, "key": "F#", "Person": "Ana", "_types": "x", "data.id": 1, "": 0, "a@b": 1},
    {"code": "12", "mixed": 12, "none": None, "blank": "", "rate": 1.234, "big": 10**20, "paid": True},
    {"code": "007", "mixed": "12", "items": [{"n": 1}, None], "empty": {}, "price": "12 €", "paid": "oui"},
    {
        "formula": "=1+1",
        "error": "#N/A",
        " spaced ": " a ",
        "lines": "a\r\nb",
        "accent": "e\u0301",
        "day": "31/01/2027",
    },
    {"Name": "Zoé", "name": "zoé", "date": "2027-01-31", "phone": 639981234, "list": "[1]", "minus": -5},
]


def exactly(records):
    return json.dumps(records, sort_keys=True)


@pytest.mark.parametrize("file_format", ["csv", "xlsx", "jsonl"])
def test_an_export_imports_back_unchanged_and_copies_exactly(
    file_format, add, make_person, export, load, stored
):
    add({"amount": 1}, key="=0042", person=str(make_person("Ana Roux").id))
    for data in AWKWARD:
        add(data)
    file = export(file_format)
    assert load(file).summary == "0 added, 0 changed, 6 unchanged, 0 refused"

    assert load(file, "copy").summary == "6 added, 0 changed, 0 unchanged, 0 refused"
    assert exactly(stored("copy")) == exactly(stored())
    for attribute in ("key", "person_id"):
        assert stored("copy", attribute) == stored(attribute=attribute)
    assert load(file, "copy").summary == "0 added, 0 changed, 6 unchanged, 0 refused"


def test_a_plain_export_opens_in_excel_and_has_no_extra_column(add, export):
    record = add({"label": "=Été", "amount": 12.5, "date": "2027-01-31"})
    lines = ["\ufeffid;version;key;person;label;amount;date", f"{record['id']};1;;;'=Été;12,5;2027-01-31"]
    assert export("csv").decode().splitlines() == lines


def test_a_last_record_called_total_is_not_taken_for_a_sum(fill, export, load):
    fill([{"label": "A", "amount": 1}, {"label": "B", "amount": 2}, {"label": "Total", "amount": 3}])
    assert load(export("csv"), "copy").added == 3


def test_a_row_typed_under_an_export_is_added_once(add, export, load, stored):
    add({"amount": 12.5, "date": "2027-01-31"})
    resaved = export("csv").replace(b"2027-01-31", b"31/01/2027") + b";;;;12,5;31/01/2027\r\n"
    assert load(resaved).summary == "1 added, 0 changed, 1 unchanged, 0 refused"
    assert load(resaved).unchanged == 2
    assert stored() == [{"amount": 12.5, "date": "2027-01-31"}] * 2


texts = st.text("aé1 0,.;'\"=-€/\n\r\t[_", max_size=6)
values = st.none() | st.booleans() | st.integers() | st.sampled_from([0.5, 1.234, 1e-7]) | texts
records = st.dictionaries(
    st.sampled_from(["a", "date", "tel"]) | texts, values | st.lists(values), min_size=1
)


def test_any_records_are_read_back_from_a_table(owner, fill):
    names = (f"module-{number}" for number in range(10_000))

    @settings(max_examples=40)
    @given(st.lists(records, min_size=1, max_size=4), st.sampled_from(["csv", "xlsx"]))
    def check(contents, file_format):
        fill(contents, module=(name := next(names)))
        file = read_records(export_records(actor=owner, module=name, file_format=file_format), module="new")
        assert exactly([row.data for row in file.rows]) == exactly(contents)

    check()


def test_a_link_to_someone_taken_off_the_list_imports_back_unchanged(owner, add, make_person, load, export):
    ana = make_person("Ana Roux")
    add(person=str(ana.id))
    delete_person(actor=owner, id=ana.id, base_version=1)
    assert load(export("csv")).unchanged == 1
