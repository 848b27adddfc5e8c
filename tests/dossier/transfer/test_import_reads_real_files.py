import json
import os
import stat
import zipfile

import pytest
from django.core.management import CommandError, call_command

from office.company import current_company
from office.models import BlockedWrite, Event
from office.refusals import Refusal
from tests.support import KEY

TEXT = "# Été\n\nUn cœur à 5 €.\n"
SUPPLIER = "commandes@papeterie-du-quai.fr"


def places(entries):
    return [entry.place for entry in entries]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_from_windows_arrives_as_it_was_typed(dossier, make_zip, encoding):
    dossier.take(make_zip({"notes/a.md": TEXT.replace("\n", "\r\n").encode(encoding)}))
    assert dossier.text("notes/a.md") == TEXT


@pytest.mark.parametrize(
    ("names", "path"),
    [
        (["Mon classeur/rules/a.md", "__MACOSX/Mon classeur/._a.md", ".DS_Store"], "rules/a.md"),
        (["wrap/direction.md", "wrap/notes/a.md"], "notes/a.md"),
        (["wrap\\rules\\a.md"], "rules/a.md"),
        (["./rules/a.md"], "rules/a.md"),
        (["notes/a.md"], "notes/a.md"),
        (["skills/templates/SKILL.md"], "skills/templates/SKILL.md"),
        (["old/rules/a.md", "b.md"], "old/rules/a.md"),
    ],
)
def test_only_a_folder_round_the_whole_dossier_is_dropped(dossier, make_zip, names, path):
    report = dossier.take(make_zip(dict.fromkeys(names, TEXT)))
    assert (dossier.text(path), report.refused) == (TEXT, [])


def test_clutter_is_named_once_and_is_no_failure(dossier, make_zip):
    names = ["a.md", ".git/HEAD", ".git/x/y.md", "__MACOSX/._a.md", "b/Thumbs.db", "sites/www/index.html"]
    report = dossier.take(make_zip(dict.fromkeys(names, TEXT)))
    assert places(report.skipped) == [".git/", "__MACOSX/", "b/Thumbs.db", "sites/www"]
    assert (report.added, report.refused) == (1, [])


@pytest.mark.parametrize("dry_run", [True, False])
def test_each_invalid_file_is_named_and_the_rest_is_taken(dossier, make_zip, dry_run):
    invalid = {
        "../up.md": TEXT,
        "/root.md": TEXT,
        "photo.png": "x",
        "empty.md": "",
        "binary.md": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\1\2\3\4\5",
        "broken.json": "{",
        "company.json": '{"language": "xx"}',
        "long.md": "x" * 1_000_000,
        "key.md": f"token: {KEY}",
    }
    report = dossier.take(make_zip({**invalid, "good.md": TEXT}), dry_run=dry_run)
    assert sorted(places(report.refused)) == sorted(invalid)
    assert report.added == 1
    assert KEY not in str(report)


@pytest.mark.parametrize("name", [f"{KEY}.md", f"a/{KEY}.txt", f".{KEY}", "a/lea.marchand@orange.fr.md"])
def test_a_name_that_the_guard_objects_to_is_never_repeated(dossier, make_zip, name):
    report = dossier.take(make_zip({name: TEXT, "good.md": TEXT}))
    (entry,) = report.refused + report.skipped
    assert entry.place.endswith("(name withheld)")
    assert KEY not in str(entry)
    assert "marchand" not in str(entry)


def test_of_two_names_that_differ_by_case_the_second_is_numbered(dossier, make_zip):
    report = dossier.take(make_zip({"a.md": "lower", "A.md": "upper"}), overwrite=True)
    assert (dossier.text("a.md"), report.refused) == ("upper", [])
    assert dossier.text("a-2.md").endswith("\nlower")


def test_a_name_in_undeclared_utf8_is_reported_legibly(dossier, make_zip):
    source = make_zip({"cafXX.md": TEXT})
    source.write_bytes(source.read_bytes().replace(b"cafXX", "café".encode()))
    (step,) = dossier.take(source).renamed
    assert (step.renamed_from, step.path) == ("café.md", "cafe.md")


@pytest.mark.parametrize("dry_run", [True, False])
def test_the_imported_company_file_vouches_for_the_other_files(dossier, make_zip, dry_run):
    company = json.dumps({"name": "Brumelle", "public_contacts": [SUPPLIER]})
    report = dossier.take(
        make_zip({"a.md": f"Order from {SUPPLIER}", "company.json": company}), dry_run=dry_run
    )
    assert (report.added, report.changed, report.refused) == (1, 1, [])
    assert current_company().contacts == ([] if dry_run else [SUPPLIER])


def test_a_dry_run_leaves_no_trace(dossier, make_zip):
    events = Event.objects.count()
    report = dossier.take(make_zip({"a.md": TEXT, "key.md": KEY}), dry_run=True)
    assert (report.added, places(report.refused)) == (1, ["key.md"])
    assert (Event.objects.count(), BlockedWrite.objects.count()) == (events, 0)


def test_no_link_or_pipe_in_a_folder_is_followed(dossier, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/private.md").write_text(TEXT)
    dossier.folder.mkdir()
    (dossier.folder / "file.md").symlink_to(tmp_path / "outside/private.md")
    (dossier.folder / "folder").symlink_to(tmp_path / "outside")
    os.mkfifo(dossier.folder / "pipe.md")
    report = dossier.take()
    assert (report.added, places(report.refused)) == (0, ["file.md", "folder", "pipe.md"])


def test_a_link_in_a_zip_is_refused(dossier, make_zip):
    link = zipfile.ZipInfo("link.md")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    assert places(dossier.take(make_zip({link: "elsewhere.md"})).refused) == ["link.md"]


def test_a_zip_that_unpacks_past_the_limit_is_refused_whole(dossier, make_zip):
    with pytest.raises(Refusal, match="200 MB"):
        dossier.take(make_zip({f"{number}.md": bytes(10 * 2**20) for number in range(21)}))


def test_a_locked_zip_is_refused_with_the_reason(dossier, make_zip):
    source = make_zip({"a.md": TEXT})
    data = bytearray(source.read_bytes())
    data[data.index(b"PK\1\2") + 8] |= 1
    source.write_bytes(data)
    with pytest.raises(Refusal, match="password"):
        dossier.take(source)


def test_damage_anywhere_in_a_zip_never_crashes_nor_alters_a_text(dossier, make_zip):
    source = make_zip({"a.md": TEXT})
    whole = source.read_bytes()
    for place in range(len(whole)):
        for damaged in (whole[:place], whole[:place] + bytes([whole[place] ^ 0xFE]) + whole[place + 1 :]):
            source.write_bytes(damaged)
            try:
                report = dossier.take(source, dry_run=True)
            except Refusal:
                continue
            assert all(step.body.endswith(TEXT) for step in report.accepted)


def test_the_command_ends_with_counts_and_fails_if_a_file_was_refused(dossier, make_zip, capsys):
    with pytest.raises(SystemExit, match="1"):
        call_command("import_dossier", make_zip({"a.md": TEXT, "b.png": TEXT}))
    assert capsys.readouterr().out.splitlines()[-1] == "1 added, 0 changed, 0 unchanged, 1 refused"
    with pytest.raises(CommandError, match="No such file"):
        call_command("import_dossier", dossier.folder)


def test_an_agent_cannot_import(dossier, make_zip, agent):
    dossier.owner = agent
    with pytest.raises(Refusal, match="Only the owner"):
        dossier.take(make_zip({"a.md": TEXT}))
