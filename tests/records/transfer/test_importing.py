import io
import json
import uuid

import pytest
from django.core.management import CommandError, call_command

from office.models import BlockedWrite, Event
from office.refusals import Refusal
from records.models import MODULE_CAPACITY, Module, Record
from records.services import delete_record
from tests.support import KEY

SALES = "Client;Montant;Date;Code postal\nÉloïse;1 234,50 €;31/01/2027;01400\nYann;12 €;01/02/2027;75001\n"
ELOISE = {
    "client": "Éloïse",
    "montant": 1234.5,
    "date": "2027-01-31",
    "code_postal": "01400",
    "currency": "EUR",
}


def counts(report):
    return report.added, report.changed, report.unchanged, len(report.refused)


def test_amounts_dates_and_postcodes_are_read_as_people_write_them(load, stored):
    assert counts(load(SALES.encode("cp1252"))) == (2, 0, 0, 0)
    assert stored()[0] == ELOISE
    assert stored()[1]["date"] == "2027-02-01"


def test_headers_in_any_case_give_the_same_fields(load, stored):
    load(SALES.replace("Client;Montant;Date;Code postal", " CLIENT ;montant;DATE; Code  POSTAL"))
    assert stored()[0] == ELOISE


def test_the_fields_of_the_module_are_reused(load, add, stored):
    add({"clientName": "Ana", "Échéance": "2027-01-01"})
    load("Client name;ECHEANCE\nYann;31/01/2027\n")
    assert stored()[1] == {"clientName": "Yann", "Échéance": "2027-01-31"}


def test_two_currencies_in_a_row_are_both_kept(load, stored):
    load("price;fee\n10 €;£2\n")
    assert stored() == [{"price": 10, "fee": 2, "currency": "EUR", "fee_currency": "GBP"}]


def test_bad_rows_are_named_without_their_value_and_the_others_go_in(load, stored):
    report = load(f"name;amount;phone\nAna;{KEY};\nYann;2;6,4E+08\nZoé;3;\n{'x' * 20_001};4;\n")
    assert [entry.place for entry in report.refused] == ["Line 2", "Line 3", "Line 5"]
    assert "secret" in report.refused[0].reason
    assert KEY not in repr(report)
    assert stored() == [{"name": "Zoé", "amount": 3}]


def test_a_formula_error_refuses_its_row_and_leaves_the_column_typed(load, stored):
    assert "formula" in load("name;amount\nAna;#DIV/0!\nYann;2,5\n").refused[0].reason
    assert stored() == [{"name": "Yann", "amount": 2.5}]


def test_a_secret_among_the_headers_refuses_the_file(load):
    with pytest.raises(Refusal, match="column names"):
        load(f"name;{KEY}\nAna;1\n")


def test_identical_rows_stay_two_records_however_often_they_are_imported(load):
    twice = "label;amount\nCoffee;2,50\nCoffee;2,50\n"
    assert counts(load(twice)) == (2, 0, 0, 0)
    assert counts(load(twice)) == (0, 0, 2, 0)
    assert counts(load(twice + "Coffee;2,50\n")) == (1, 0, 2, 0)


@pytest.mark.parametrize("files", [("", "Tea;soon\n"), ("Tea;soon\n", "")])
def test_a_column_that_changes_type_between_imports_doubles_nothing(load, files):
    first, second = ("label;amount\nCoffee;2,50 €\nCake;4,10 €\n" + extra for extra in files)
    load(first)
    assert load(second).unchanged == 2


def test_a_record_edited_since_its_import_is_not_added_again(load, api, stored):
    load(SALES)
    api.ok("update_record", id=str(stored(attribute="id")[0]), base_version=1, data={"client": "Élo"})
    assert counts(load(SALES)) == (0, 0, 1, 1)
    assert stored()[0]["client"] == "Élo"


@pytest.mark.parametrize("identifier", ["0042", str(uuid.UUID(int=7))])
def test_an_outside_id_becomes_the_key_and_changes_need_overwrite(load, stored, identifier):
    load(f"ID;amount\n{identifier};1\n")
    assert stored(attribute="key") == [identifier]
    assert counts(load(f"ID;amount\n{identifier};2\n")) == (0, 0, 0, 1)
    assert counts(load(f"ID;amount\n{identifier};2\n", overwrite=True)) == (0, 1, 0, 0)
    assert stored() == [{"amount": 2}]


def test_columns_that_only_look_like_ours_stay_fields(load, stored):
    file = "id;version;person\n7;2;Ana\n7;3;Yann\n"
    load(file)
    assert stored() == [{"id": 7, "version": 2, "person": "Ana"}, {"id": 7, "version": 3, "person": "Yann"}]
    assert counts(load(file)) == (0, 0, 2, 0)


def test_a_column_that_holds_the_known_keys_is_the_key(load, add):
    add({"amount": 1}, key="F-001")
    assert counts(load("Invoice;amount\nF-001;1\nF-002;2\n")) == (1, 0, 1, 0)


def test_a_key_given_twice_is_refused_the_second_time(load):
    report = load("key;amount\na;1\na;2\n")
    assert counts(report) == (1, 0, 0, 1)
    assert "Line 2" in report.refused[0].reason


def test_an_edited_export_changes_records_only_from_their_current_version(load, add, export, api, stored):
    add({"label": "old", "code": "12"})
    moved_on = add({"label": "old", "code": "13"})
    edited = export("csv").replace(b"old", b"new")
    api.ok("update_record", id=moved_on["id"], base_version=1, data={"label": "theirs"})
    report = load(edited)
    assert counts(report) == (0, 1, 0, 1)
    assert "Stale" in report.refused[0].reason
    assert stored() == [{"label": "new", "code": "12"}, {"label": "theirs", "code": "13"}]
    assert counts(load(edited, overwrite=True)) == (0, 1, 1, 0)


def test_a_file_from_another_installation_never_undoes_an_edit_made_here(load, api, stored):
    id = str(uuid.UUID(int=9))
    file = f"id;version;key;person;Label\n{id};2;;;theirs\n"
    load(file)
    api.ok("update_record", id=id, base_version=1, data={"Label": "ours"})
    assert counts(load(file)) == (0, 0, 0, 1)
    assert stored() == [{"Label": "ours"}]


def test_a_deleted_record_comes_back_only_with_overwrite(load, add, export, owner):
    record = add()
    file = export("csv")
    delete_record(actor=owner, id=record["id"], base_version=1)
    assert counts(load(file)) == (0, 0, 0, 1)
    assert counts(load(file, overwrite=True)) == (1, 0, 0, 0)
    assert counts(load(file)) == (0, 0, 1, 0)


def test_json_lines_take_records_and_plain_objects_and_name_bad_lines(load, stored):
    known, nobody = str(uuid.UUID(int=1)), str(uuid.UUID(int=2))
    lines = [
        json.dumps({"id": known, "version": 4, "data": {"a": [1]}}),
        json.dumps({"id": 12, "version": "b", "a": None}),
        json.dumps({"person": nobody, "data": {"a": 1}}),
        '{"a": NaN}',
        '{"a": ',
    ]
    report = load("\n".join(lines))
    assert [entry.place for entry in report.refused] == ["Line 3", "Line 4", "Line 5"]
    assert stored() == [{"a": [1]}, {"version": "b", "a": None}]
    assert stored(attribute="key") == ["", "12"]
    assert str(stored(attribute="id")[0]) == known
    assert counts(load("\n".join(lines))) == (0, 0, 2, 3)


def test_an_import_that_would_overfill_the_module_is_refused_whole(load, fill):
    fill(MODULE_CAPACITY - 1)
    with pytest.raises(Refusal) as refused:
        load(SALES)
    assert refused.value.code == "module_full"
    assert Record.objects.count() == MODULE_CAPACITY - 1


def test_a_dry_run_writes_nothing(load):
    events = Event.objects.count()
    assert counts(load(f"{SALES}{KEY};;;\n", dry_run=True)) == (2, 0, 0, 1)
    assert not Module.including_removed.exists()
    assert not BlockedWrite.objects.exists()
    assert Event.objects.count() == events


def test_the_commands_import_export_and_fail_clearly(owner, tmp_path):
    source, copy, out = tmp_path / "in.csv", tmp_path / "out.xlsx", io.StringIO()
    source.write_text(SALES, encoding="utf-8")
    with pytest.raises(CommandError, match="name its department"):
        call_command("import_records", "Ventes", source)
    call_command("import_records", "Ventes", source, "--department", "sales", stdout=out)
    call_command("export_records", "ventes", copy, stdout=out)
    call_command("import_records", "ventes", copy, stdout=out)
    assert out.getvalue().endswith("0 added, 0 changed, 2 unchanged, 0 refused\n")
    with pytest.raises(CommandError, match="must end in"):
        call_command("export_records", "ventes", tmp_path / "out.pdf")


def test_a_first_row_that_looks_like_a_record_is_pointed_out(load):
    notices = [entry.reason for entry in load("31/01/2027;Pneu;12\n15/02/2027;Selle;30\n").skipped]
    assert any("add a header" in notice for notice in notices)
