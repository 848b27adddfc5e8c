import json
import zipfile

import pytest
from django.core.management import call_command

from dossier.transfer.manifest import MANIFEST
from office.refusals import Refusal


def left_alone(report):
    return [entry.place for entry in report.left_alone]


def test_a_second_export_updates_and_removes_its_own_files(dossier):
    dossier.write("a.md", "first")
    dossier.write("b.md", "first")
    dossier.export()
    dossier.write("a.md", "sécond")
    dossier.delete("b.md")
    report = dossier.export()
    assert (dossier.folder / "a.md").read_bytes() == "sécond".encode()
    assert (report.removed, (dossier.folder / "b.md").exists()) == (1, False)


@pytest.mark.parametrize("text", ["mine", "first"])
def test_a_file_that_was_there_before_is_never_replaced_or_removed(dossier, text):
    dossier.folder.mkdir()
    (dossier.folder / "a.md").write_text(text)
    dossier.write("a.md", "first")
    dossier.export()
    dossier.write("a.md", "second")
    assert left_alone(dossier.export()) == ["a.md"]
    dossier.delete("a.md")
    dossier.export()
    assert (dossier.folder / "a.md").read_text() == text


def test_an_edited_copy_is_kept_and_stays_stale(dossier):
    dossier.write("a.md", "first")
    dossier.export()
    (dossier.folder / "a.md").write_text("mine")
    dossier.write("a.md", "second")
    assert (left_alone(dossier.export()), dossier.take().stale) == (["a.md"], 1)
    dossier.delete("a.md")
    assert (left_alone(dossier.export()), dossier.take().stale) == (["a.md"], 1)
    assert (dossier.folder / "a.md").read_text() == "mine"


def test_no_link_is_followed(dossier, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    dossier.folder.mkdir()
    (dossier.folder / "notes").symlink_to(outside)
    (dossier.folder / "a.md").symlink_to(outside / "a.md")
    dossier.write("a.md", "text")
    dossier.write("notes/b.md", "text")
    assert left_alone(dossier.export()) == ["a.md", "notes/b.md"]
    assert list(outside.iterdir()) == []


@pytest.mark.parametrize(
    "change", [{"origin": "other"}, {"files": {"../x.md": {"version": 1, "sha256": ""}}}]
)
def test_a_folder_with_a_foreign_manifest_is_refused(dossier, change):
    dossier.export()
    manifest = dossier.folder / MANIFEST
    manifest.write_text(json.dumps({**json.loads(manifest.read_text()), **change}))
    with pytest.raises(Refusal, match="another folder"):
        dossier.export()


def test_a_zip_is_replaced_only_while_it_is_an_untouched_export(dossier, tmp_path):
    target = tmp_path / "export.zip"
    dossier.export(target)
    dossier.write("a.md", "text")
    dossier.export(target)
    with zipfile.ZipFile(target, "a") as archive:
        assert archive.read("a.md") == b"text"
        archive.writestr("mine.md", "mine")
    before = target.read_bytes()
    with pytest.raises(Refusal, match="already exists"):
        dossier.export(target)
    assert target.read_bytes() == before


def test_the_command_names_what_it_left_alone_and_fails(dossier, capsys):
    dossier.folder.mkdir()
    (dossier.folder / "company.json").write_text("mine")
    with pytest.raises(SystemExit, match="1"):
        call_command("export_dossier", dossier.folder)
    assert capsys.readouterr().out.startswith("company.json: No export wrote")
