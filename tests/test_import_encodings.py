import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse

from dossier.models import File
from people.models import Person
from records.models import Record

DOS = "Nom;Ville\nZoé;Sète\n".encode("cp850")
SAID = "was read as Windows (cp1252). If its accents are wrong, choose another encoding"
IMPORTS = [
    (["import_records", "guests", "--department", "sales"], "guests.csv", "Nom;Ville\nZoé;Caen\n"),
    (["import_records", "guests", "--department", "sales"], "guests.jsonl", '{"nom": "Zoé"}'),
    (["import_people"], "people.csv", "Nom;E-mail\nZoé Roux;zoe@example.com\n"),
    (["import_people"], "people.vcf", "BEGIN:VCARD\nVERSION:3.0\nFN:Zoé Roux\nEND:VCARD\n"),
    (["import_dossier"], "notes/zoe.md", "# Zoé"),
]


def test_each_import_command_follows_the_encoding_it_is_given(owner, tmp_path):
    file = tmp_path / "dos" / "a.md"
    file.parent.mkdir()
    file.write_bytes(DOS)
    call_command("import_people", file, "--encoding", "cp850")
    call_command("import_records", "towns", file, "--department", "sales", "--encoding", "cp850")
    call_command("import_dossier", file.parent, "--encoding", "cp850")
    assert Person.objects.get().name == Record.objects.get().data["nom"] == "Zoé"
    assert "Zoé;Sète" in File.objects.get(path="a.md").body
    with pytest.raises(CommandError, match="encoding is unknown"):
        call_command("import_dossier", file.parent, "--encoding", "klingon")


def test_the_preview_of_people_follows_the_chosen_encoding(owner_client):
    url = owner_client.post(reverse("admin:import_people"), {"file": SimpleUploadedFile("a.csv", DOS)}).url
    assert "Zoé" in owner_client.get(url, {"encoding": "cp850"}).text


@pytest.mark.parametrize(("command", "name", "text"), IMPORTS)
def test_each_command_names_an_encoding_that_it_assumed(owner, tmp_path, capsys, command, name, text):
    file = tmp_path / "given" / name
    file.parent.mkdir(parents=True)
    file.write_bytes(text.encode("cp850"))
    source = file.parent if command == ["import_dossier"] else file

    call_command(*command, str(source), "--dry-run")
    assert SAID in "".join(capsys.readouterr())

    call_command(*command, str(source), "--encoding", "cp850")
    assert SAID not in "".join(capsys.readouterr())


def test_a_preview_names_an_encoding_that_it_assumed(owner_client):
    url = owner_client.post(reverse("admin:import_people"), {"file": SimpleUploadedFile("a.csv", DOS)}).url
    assert SAID in owner_client.get(url).text
    assert SAID not in owner_client.get(url, {"encoding": "cp850"}).text
