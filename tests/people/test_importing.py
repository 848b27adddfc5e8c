import pytest
from django.core.management import CommandError, call_command

from office.models import Event
from people import importing
from people.details import Details
from people.models import Person
from people.queries import search_people
from people.services import create_person, delete_person, update_person
from tests.support import KEY

MIXED = f"""Prénom;Nom;E-mail;Téléphone;Ville
Ana;Roux;ana@example.com;639980001;Nantes
Bob;Sans;;;Brest
Cléo;Roux;;0639980001;
Dan;Faux;not-an-address;;
Eva;Cle;eva@example.com;;{KEY}
Fay;Court;;6,4E+08;
Ana;Roux;ANA@example.com;0639980002;Nantes
Gil;Autre;ana@example.com;;
"""


def summary(added=0, changed=0, unchanged=0, refused=0):
    return f"{added} added, {changed} changed, {unchanged} unchanged, {refused} refused"


@pytest.fixture(params=[2, 250], ids=["many batches", "one batch"])
def batches(request, monkeypatch):
    monkeypatch.setattr(importing, "ROWS_A_TRANSACTION", request.param)


@pytest.fixture
def exported(eloise, tmp_path):
    call_command("export_people", tmp_path / "export.csv")
    return (tmp_path / "export.csv").read_text(encoding="utf-8-sig")


def test_bad_rows_are_named_by_line_and_the_others_go_in(run_import, batches):
    code, lines = run_import(MIXED)
    assert (code, lines[-1]) == (1, summary(added=4, changed=1, refused=3))
    assert [line.split(":")[0] for line in lines[:-1]] == ["Gil Autre", "Line 5", "Line 6", "Line 7"]
    assert "secret" in lines[2]
    assert KEY not in "".join(lines)
    ana = search_people("ana@example.com").get()
    assert (ana.name, ana.phones, ana.notes) == (
        "Ana Roux",
        ["+33639980001", "+33639980002"],
        "Ville: Nantes",
    )
    assert Event.objects.filter(kind="person").count() == Person.history.count()


@pytest.mark.parametrize("options", [[], ["--overwrite"]])
def test_importing_twice_adds_nobody(run_import, batches, options):
    run_import(MIXED)
    assert run_import(MIXED, *options)[1][-1] == summary(unchanged=5, refused=3)
    assert Person.objects.count() == 4


def test_a_dry_run_reports_the_same_and_writes_nothing(run_import, batches):
    _code, lines = run_import(MIXED, "--dry-run")
    assert not Person.objects.exists()
    assert [line for line in lines if "Dry run" not in line] == run_import(MIXED)[1]


def test_a_second_address_book_adds_what_the_list_never_knew(run_import, eloise):
    text = "Name,E-mail,Phone,Tags,City\nLE GOFF Eloise,eloise@example.com,0639980005,Pro,Brest\n"
    assert run_import(text) == (0, [summary(changed=1)])
    person = Person.objects.get()
    assert (person.name, len(person.phones), person.tags) == (eloise.name, 2, ["Fidèle", "Pro"])
    assert person.notes == "Prefers mornings\nCity: Brest"
    assert run_import(text) == (0, [summary(unchanged=1)])


def test_an_old_address_book_does_not_bring_back_a_detail_that_was_taken_out(owner, run_import, eloise):
    update_person(actor=owner, id=eloise.id, base_version=1, replace=True, phones=[])
    text = f"E-mail,Phone\n{eloise.emails[0]},{eloise.phones[0]}\n"
    assert run_import(text)[1][-1] == summary(refused=1)
    assert Person.objects.get().phones == []
    assert run_import(text, "--overwrite")[1] == [summary(changed=1)]


@pytest.mark.parametrize("ending", ["csv", "xlsx", "vcf"])
def test_an_export_imports_back_unchanged(owner, run_import, eloise, tmp_path, ending):
    create_person(
        actor=owner, name="=1+1", tags=["a, b", "-c"], notes="@one\n\ntwo; three", organisation="007"
    )
    create_person(actor=owner, emails=["only@example.com"], organisation="Cœur de Lin")
    create_person(actor=owner, phones=["+1 202 555 0143"])
    call_command("export_people", tmp_path / f"export.{ending}")
    assert run_import(tmp_path / f"export.{ending}") == (0, [summary(unchanged=4)])


def test_an_edited_export_changes_people_from_their_current_version_only(owner, run_import, eloise, exported):
    assert run_import(exported.replace("Fidèle", ""))[1] == [summary(changed=1)]
    assert Person.objects.get().tags == []
    edited = exported.replace("mornings", "evenings")
    assert run_import(edited)[1][-1] == summary(refused=1)
    assert run_import(edited, "--overwrite")[1] == [summary(changed=1)]
    assert Person.objects.get().notes == "Prefers evenings"


def test_a_column_taken_out_of_an_export_empties_nothing(run_import, eloise):
    run_import(f"id,version,name\n{eloise.id},1,Lili\n")
    assert Details.of(Person.objects.get()).as_dict() == {**Details.of(eloise).as_dict(), "name": "Lili"}


def test_an_address_can_pass_to_someone_new_in_one_file(run_import, eloise):
    text = f"id,version,name,emails\n{eloise.id},1,Lili,lili@example.com\n,,Ana,eloise@example.com\n"
    assert run_import(text)[1] == [summary(added=1, changed=1)]


def test_a_row_copied_with_its_id_to_type_someone_new_adds_them(run_import, eloise):
    rows = [f"{eloise.id},1,{eloise.name},{eloise.emails[0]}", f"{eloise.id},1,Ana,ana@example.com"]
    assert run_import("\n".join(["id,version,name,emails", *rows]))[1] == [summary(added=1, unchanged=1)]


def test_a_row_cannot_take_the_address_of_another(owner, run_import, eloise):
    ana = create_person(actor=owner, name="Ana")
    update_person(actor=owner, id=ana.id, base_version=1, notes="Hello")
    _code, lines = run_import(f"id,version,emails\n{ana.id},2,eloise@example.com\n", "--overwrite")
    assert "already on the list" in lines[0]


def test_an_old_export_does_not_bring_back_someone_taken_off(owner, run_import, eloise, exported):
    delete_person(actor=owner, id=eloise.id, base_version=1)
    assert run_import(exported)[1][-1] == summary(refused=1)
    assert not search_people()


def test_ids_from_another_installation_are_kept(run_import):
    id = "0190a0a0-0000-7000-8000-0000000000aa"
    for expected in (summary(added=1), summary(unchanged=1)):
        assert run_import(f"id,version,name\n{id},4,Ana\n")[1] == [expected]
    assert str(Person.objects.get().id) == id


def test_a_missing_file_or_an_unknown_ending_is_one_clear_line(owner, tmp_path):
    with pytest.raises(CommandError, match="No such file"):
        call_command("import_people", tmp_path / "none.csv")
    with pytest.raises(CommandError, match="must end in"):
        call_command("export_people", tmp_path / "people.pdf")
