from datetime import date

import pytest

from desk.privacy.erasure import erase_person
from people.models import Person
from records.archives import archive_records
from records.models import Record
from records.services import delete_record

ROWS = [
    "15/01/2026;Éloïse Kervadec;eloise@example.com;40,00",
    "20/02/2026;Yann Morvan;yann@example.com;25,00",
    "21/03/2026;Ana Roux;ana@example.com;60,00",
]


def running(count, *, keyed):
    lines = ["Date;Client;E-mail;Montant", *ROWS[:count]]
    return "\n".join(f"{n or 'id'};{line}" if keyed else line for n, line in enumerate(lines))


def counts(report):
    return report.added, report.changed, report.unchanged, len(report.refused)


def notices(report):
    return " ".join(entry.reason for entry in report.skipped)


def erase(owner, api, name="Éloïse Kervadec"):
    person = api.ok("save_person", name=name, emails=["eloise@example.com"])
    erase_person(actor=owner, id=person["id"], base_version=1)


def archive(owner, before=date(2026, 2, 1)):
    archive_records(actor=owner, module="payments", before=before, field="date")


def everything():
    return repr(list(Record.history.values_list("key", "data")))


each_way = pytest.mark.parametrize(("keyed", "overwrite"), [(False, False), (True, False), (True, True)])


@each_way
@pytest.mark.parametrize("before", [date(2026, 2, 1), date(2027, 1, 1)])
def test_archived_rows_are_not_added_again(load, owner, keyed, overwrite, before):
    load(running(2, keyed=keyed))
    archive(owner, before)
    report = load(running(3, keyed=keyed), overwrite=overwrite)
    assert counts(report) == (1, 0, 2, 0)
    assert "already in the archives" in notices(report)


def test_an_export_never_doubles_or_changes_an_archived_record(load, export, owner):
    load(running(2, keyed=False))
    file = export("csv")
    archive(owner)
    assert counts(load(file, overwrite=True)) == (0, 0, 2, 0)
    assert "in an archive" in load(file.replace(b";40\r", b";41\r"), overwrite=True).refused[0].reason
    assert Record.objects.count() == 2


@each_way
@pytest.mark.parametrize("since", ["", "archived", "deleted"])
def test_an_erased_person_does_not_come_back(load, owner, api, keyed, overwrite, since):
    load(running(2, keyed=keyed))
    erase(owner, api)
    if since == "archived":
        archive(owner)
    elif since == "deleted":
        first = Record.objects.earliest("serial")
        delete_record(actor=owner, id=first.id, base_version=first.version)
    report = load(running(3, keyed=keyed), overwrite=overwrite, link_by=["client", "e_mail"], add_people=True)
    assert (report.added, report.refused) == (1, [])
    assert "erased person is not imported (line 2)" in notices(report)
    assert "Kervadec" not in everything()
    assert sorted(Person.objects.values_list("name", flat=True)) == ["Ana Roux", "Yann Morvan"]


def test_an_export_from_before_an_erasure_brings_nothing_back(load, export, owner, api):
    load(running(2, keyed=False))
    file = export("csv")
    erase(owner, api)
    assert counts(load(file, overwrite=True)) == (0, 0, 2, 0)
    assert counts(load(file.replace(b";40\r", b";41\r"), overwrite=True)) == (0, 0, 1, 1)
    assert "Kervadec" not in everything()


@pytest.mark.parametrize("header", ["Nom;Cotisation", "key;Cotisation"])
def test_a_newcomer_is_not_taken_for_the_erased_member_who_paid_the_same(load, stored, owner, api, header):
    load(f"{header}\nYann Morvan;30\nÉloïse Kervadec;30\n")
    erase(owner, api)
    assert counts(load(f"{header}\nAna Roux;30\nYann Morvan;30\nÉloïse Kervadec;30\nPaul Sy;30\n")) == (
        2,
        0,
        2,
        0,
    )
    assert "Kervadec" not in everything()
    assert load(f"{header}\nZoé Blanc;30\n").added == 1


JANUARY = "id;date;client;amount;currency\n1;15/01/2026;Roussel;40;EUR\n2;20/01/2026;Marchal;25;EUR\n"
FEBRUARY = "id;date;client;amount;currency\n1;15/02/2026;Verdier;10;EUR\n2;20/02/2026;Marchal;30;EUR\n"


@pytest.mark.parametrize("overwrite", [False, True])
@pytest.mark.parametrize(
    "files",
    [
        (JANUARY, FEBRUARY),
        ('{"id": 1, "client": "Roussel", "amount": 40}\n{"id": 2, "client": "Marchal", "amount": 25}',
         '{"id": 1, "client": "Verdier", "amount": 10}\n{"id": 2, "client": "Sy", "amount": 30}'),
    ],
)  # fmt: skip
def test_ids_that_start_again_replace_nothing(load, stored, files, overwrite):
    load(files[0])
    report = load(files[1], overwrite=overwrite)
    assert counts(report) == (2, 0, 0, 0)
    assert "start again" in notices(report)
    assert [counts(load(file)) for file in files] == [(0, 0, 2, 0)] * 2
    assert [data["amount"] for data in stored()] == [40, 25, 10, 30]


def test_a_key_that_names_something_else_gets_no_advice_to_overwrite(load):
    load(JANUARY.replace("id;", "key;"))
    reasons = [entry.reason for entry in load(FEBRUARY.replace("id;", "key;")).refused]
    assert len(reasons) == 2
    assert all("quite different" in reason and "verwrite" not in reason for reason in reasons)


def test_a_corrected_row_keeps_its_id(load):
    load(JANUARY)
    assert counts(load(JANUARY.replace(";40;", ";45;"), overwrite=True)) == (0, 1, 1, 0)


@pytest.mark.parametrize(
    ("value", "exported", "saved"),
    [
        ("01400", "01400", "1400"),
        ("3-4", "3-4", "03-avr"),
        ("3-4", "3-4", "4-Mar"),
        ("1/2", "1/2", "01/02/2026"),
        ("2026-03", "2026-03", "mars-26"),
        ("12E3", "12E3", "1,20E+04"),
        ("2026.10", "2026.10", "2026.1"),
        ("50%", "50%", "50,00%"),
        ("9:30", "9:30", "09:30:00"),
        ("true", "true", "VRAI"),
        ("2026-03-14T10:02:11", "2026-03-14T10:02:11", "14/03/2026 10:02"),
        ("1234567890123", "1234567890123", "1,23457E+12"),
        (0.123456789012, "0,123456789012", "0,123456789"),
    ],
)
def test_what_a_spreadsheet_respells_is_kept_and_named(add, export, load, stored, value, exported, saved):
    add({"label": "a", "value": value})
    add({"label": "old", "value": value})
    file = export("csv").decode()
    assert f";{exported}" in file
    report = load(file.replace(f";a;{exported}", f";a;{saved}").replace(f";old;{exported}", f";new;{saved}"))
    assert stored() == [{"label": "a", "value": value}, {"label": "new", "value": value}]
    assert "respelled some values (lines 2, 3)" in notices(report)


@pytest.mark.parametrize(
    ("before", "after"), [("01400", "1500"), ("3-4", "3-5"), ("01400", "'1400"), ("2026.1", "2026.10")]
)
def test_a_real_edit_is_not_taken_for_a_respelling(add, export, load, stored, before, after):
    add({"label": "a", "value": before})
    load(export("csv").decode().replace(f";a;{before}", f";a;{after}"))
    assert stored()[0]["value"] == after.lstrip("'")


@pytest.mark.parametrize("ids", [("", "", ""), ("id;", "0041;", "0042;")])
def test_a_running_file_that_a_spreadsheet_saved_again_doubles_nothing(load, ids):
    file = "{}client;cp;ages\n{}Ana;01400;3-4\n{}Yann;75001;5-6\n".format(*ids)
    load(file)
    resaved = (
        file.replace("004", "4").replace("01400", "1400").replace("3-4", "03-avr").replace("5-6", "05-juin")
    )
    assert counts(load(resaved)) == (0, 0, 2, 0)


def test_a_file_that_was_once_read_with_other_types_doubles_nothing(load, fill):
    fill([{"date": "13/03/2026", "n_facture": 2026.1, "created_utc": "2026-03-13T10:00:00", "montant": -10}])
    file = "Date;N° facture;Created (UTC);Montant\n13/03/2026;2026.10;2026-03-13 10:00:00;-10,00\n"
    assert counts(load(file)) == (0, 0, 1, 0)


def test_rows_are_linked_by_name_address_or_phone_but_never_to_a_namesake(load, stored, api):
    ana = api.ok("save_person", name="Ana Roux", emails=["ana@example.com"], phones=["06 39 98 00 01"])["id"]
    for address in ("one@example.com", "two@example.com"):
        api.ok("save_person", name="Yann Morvan", emails=[address])
    file = "Montant;Qui\n1;ROUX Ana\n2;Ana@Example.com\n3;+33 6 39 98 00 01\n4;Yann Morvan\n5;Paul Sy\n"
    load(file)
    report = load(file, link_by=["qui"])
    assert counts(report) == (0, 3, 2, 0)
    assert "several people is linked to nobody (line 5)" in notices(report)
    assert [id and str(id) for id in stored(attribute="person_id")] == [ana, ana, ana, None, None]
    assert counts(load(file)) == counts(load(file, link_by=["qui"])) == (0, 0, 5, 0)
    assert counts(load(file, link_by=["qui"], add_people=True)) == (0, 1, 4, 0)
    assert stored(attribute="person")[4].name == "Paul Sy"


INVOICES = "N° facture;Date;Client;Total;Payée;Payée le\n"
UNPAID, PAID = "F-1;15/01/2026;Roux;120;non;\n", "F-1;15/01/2026;Roux;120;oui;20/02/2026\n"
DAYS = ("15/", "20/", "21/")
OTHER = "F-2;16/01/2026;Morvan;60;oui;16/01/2026\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (INVOICES + UNPAID + OTHER, INVOICES + OTHER + PAID),
        (running(3, keyed=False), running(3, keyed=False).replace("40,00", "45,00")),
        (running(3, keyed=False), running(3, keyed=False).replace("Ana Roux", "Anna Roux")),
        *((running(3, keyed=False), running(3, keyed=False).replace(day, "02/")) for day in DAYS),
    ],
)
def test_an_edited_row_of_a_running_file_is_stale_and_never_added_twice(load, stored, before, after):
    count = load(before).added

    assert counts(load(after)) == (0, 0, count - 1, 1)
    assert counts(load(after, overwrite=True)) == (0, 1, count - 1, 0)
    assert counts(load(after)) == (0, 0, count, 0)


@pytest.mark.parametrize(
    "after",
    [
        OTHER + UNPAID.replace("15/01", "15/02"),
        UNPAID.replace("F-1", "F-3") + OTHER,
        UNPAID.replace("120", "-120"),
        UNPAID + UNPAID.replace("120", "-120") + OTHER,
    ],
    ids=["another day", "another reference", "another file", "beside the first"],
)
def test_a_row_that_only_looks_like_a_record_is_added(load, after):
    load(INVOICES + UNPAID + OTHER)

    report = load(INVOICES + after, overwrite=True)

    assert (report.added, report.changed) == (1, 0)


def test_a_row_that_moved_with_its_new_date_is_added_with_a_warning(load):
    load(running(3, keyed=False))
    header, first, *others = running(3, keyed=False).splitlines()

    report = load("\n".join([header, *others, first.replace("15/01", "15/04")]))

    assert counts(report) == (1, 0, 2, 0)
    assert "it will count twice (line 4)" in notices(report)


def test_a_new_month_replaces_no_rent_that_has_left_the_file(load, stored):
    def statement(*months):
        return "Date;Libellé;Montant\n" + "".join(f"15/0{month}/2026;Loyer;-800\n" for month in months)

    for months in [(2, 1), (3, 2, 1), (4, 3, 2)]:
        load(statement(*months), overwrite=True)

    assert len(stored()) == 4


def test_a_new_row_beside_its_look_alike_gets_no_warning(load):
    load(running(2, keyed=False))

    assert notices(load(running(2, keyed=False) + "\n" + ROWS[0].replace("15/01", "15/04"))) == ""


def test_an_edited_row_does_not_bring_an_erased_person_back(load, owner, api):
    unpaid = UNPAID.replace("Roux", "Éloïse Kervadec")
    load(INVOICES + unpaid + OTHER)
    erase(owner, api)

    assert counts(load(INVOICES + unpaid.replace("non", "oui") + OTHER, overwrite=True)) == (0, 0, 1, 1)
    assert "Kervadec" not in everything()
