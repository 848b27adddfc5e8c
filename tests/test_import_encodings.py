import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse

from dossier.models import File
from people.models import Person
from records.models import Record

DOS = "Nom;Ville\nZoé;Sète\n".encode("cp850")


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
