import base64
import json

import pytest

from dossier.transfer.manifest import MANIFEST


@pytest.fixture
def copy(dossier):
    dossier.write("notes/a.md", "first\n")
    dossier.export()
    return dossier.folder / "notes/a.md"


def test_an_edit_of_the_current_version_is_taken(dossier, copy):
    copy.write_text("mine\n")
    assert dossier.take().changed == 1
    assert dossier.text("notes/a.md") == "mine\n"


def test_each_further_edit_of_the_same_download_is_taken(dossier, copy):
    for text in ("mine\n", "another\n", "a third\n"):
        copy.write_text(text)
        (dossier.folder / "added.md").write_text(text)
        assert dossier.take().refused == []
        assert dossier.text("notes/a.md") == dossier.text("added.md") == text


def test_a_further_edit_does_not_replace_what_was_written_since_the_first(dossier, copy):
    copy.write_text("mine\n")
    dossier.take()
    dossier.write("notes/a.md", "newer\n")
    assert dossier.take(overwrite=True).accepted == []
    copy.write_text("again\n")
    assert (dossier.take().stale, dossier.text("notes/a.md")) == (1, "newer\n")


def test_an_earlier_edit_does_not_pass_for_the_next(dossier, copy):
    for text in ("mine\n", "again\n", "mine\n"):
        copy.write_text(text)
        report = dossier.take()
    assert (report.stale, dossier.text("notes/a.md")) == (1, "again\n")


def test_overwriting_never_reverts_a_file_that_was_not_edited(dossier, copy):
    copy.write_text("first\r\n")
    dossier.write("notes/a.md", "newer\n")
    assert "you did not edit" in dossier.take().refused[0].reason
    report = dossier.take(overwrite=True)
    assert (report.accepted, report.refused, dossier.text("notes/a.md")) == ([], [], "newer\n")
    dossier.delete("notes/a.md")
    assert dossier.take(overwrite=True).accepted == []


def test_other_notes_with_the_same_name_do_not_pass_for_an_edit(dossier, make_zip):
    dossier.take(make_zip({"README.md": "How we fire the kiln"}))
    assert dossier.take(make_zip({"README.md": "Our prices for spring"})).stale == 1


def test_an_old_export_replaces_newer_work_only_when_told_to(dossier, copy):
    copy.write_text("mine\n")
    dossier.write("notes/a.md", "newer\n")
    (entry,) = dossier.take().refused
    assert "you edited" in entry.reason
    assert dossier.text("notes/a.md") == "newer\n"
    assert dossier.take(overwrite=True).changed == 1


@pytest.mark.parametrize("has_manifest", [True, False])
def test_an_old_export_brings_back_a_deleted_file_only_when_told_to(dossier, copy, has_manifest):
    if has_manifest:
        copy.write_text("mine\n")
    else:
        (dossier.folder / MANIFEST).unlink()
    dossier.delete("notes/a.md")
    assert (dossier.take().stale, dossier.text("notes/a.md")) == (1, None)
    assert dossier.take(overwrite=True).added == 1


def test_a_new_file_may_take_the_name_of_a_deleted_one(dossier, copy, make_zip):
    dossier.delete("notes/a.md")
    assert dossier.take(make_zip({"notes/a.md": "unrelated\n"})).added == 1


def test_without_a_version_only_an_untouched_starter_file_changes(dossier, copy, make_zip):
    report = dossier.take(make_zip({"notes/a.md": "mine\n", "departments/sales/page.md": "# Ventes\n"}))
    assert (report.changed, report.stale, dossier.text("notes/a.md")) == (1, 1, "first\n")


@pytest.mark.parametrize("forge", ["origin", "hash", "shape"])
def test_a_manifest_that_is_not_of_this_very_text_cannot_pass_for_current(dossier, copy, forge):
    manifest = json.loads((dossier.folder / MANIFEST).read_text())
    if forge == "hash":
        manifest["files"]["notes/a.md"]["sha256"] = "0" * 64
    else:
        manifest["origin" if forge == "origin" else "files"] = "other"
    (dossier.folder / MANIFEST).write_text(json.dumps(manifest))
    copy.write_text("mine\n")
    assert (dossier.take().stale, dossier.text("notes/a.md")) == (1, "first\n")


@pytest.mark.parametrize("name", ["export", "export.zip"])
def test_a_full_export_imports_back_unchanged(dossier, tmp_path, name):
    for number, body in enumerate(
        ["%PDF- is how a PDF starts", "\1\2\3\4", "a\r\r\nb", "\ufeff\ufeffx", " "]
    ):
        dossier.write(f"odd/{number}.md", body)
    exported = dossier.export(tmp_path / name).exported
    report = dossier.take(tmp_path / name)
    assert (report.unchanged, report.accepted, report.refused, report.skipped) == (exported, [], [], [])


def test_a_site_is_exported_with_its_images_and_skipped_on_import(dossier, api):
    image = b"\x89PNG\r\n\x1a\n" + bytes(range(256))
    files = {"index.html": "<h1>Hello</h1>", "img/logo.png": {"base64": base64.b64encode(image).decode()}}
    api.ok("deploy_site", site="www", files=files, base_version=0, note="Test")
    dossier.export()
    assert (dossier.folder / "sites/www/img/logo.png").read_bytes() == image
    (dossier.folder / "sites/www/index.html").write_text("edited")
    report = dossier.take(overwrite=True)
    assert (report.refused, [entry.place for entry in report.skipped]) == ([], ["sites/www"])
    assert dossier.text("sites/www/index.html") == "<h1>Hello</h1>"
