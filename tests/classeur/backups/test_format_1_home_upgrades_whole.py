"""The fixture is a home that commit bf4cc5e wrote, with every kind of thing in it, and its backup.

Never make it again: it stands for users' installations. PostgreSQL gets it through the backup.
"""

import json
import zipfile
from pathlib import Path

import pytest

from tests.classeur.backups.support import manifest_of, rows_in
from tests.support.server import POSTGRESQL, Installation

FIXTURE = Path(__file__).parents[2] / "fixtures" / "home-format-1.zip"
TOKEN = "clsr_a_token_made_of_plain_words"
UPGRADE = ["shell", "--no-imports", "-c", "from classeur.upgrade import upgrade; upgrade()"]
# By table, the columns that an upgrade is meant to rewrite. Each has a test of its own.
REWRITTEN = {
    "people.person": {"phones"},
    "people.historicalperson": {"phones"},
    "people.handle": {"value"},
    "people.listing": {"words"},
}
# An upgrade gives these help pages a new version, and lists them again.
HELP_PAGES = "skills/get-help/"
DERIVED = {"dossier.searchentry", "dossier.folder"}


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    """The installation, and its backups from before and after the upgrade."""
    folder = tmp_path_factory.mktemp("format-1")
    installation = Installation(folder)
    released = folder / "released" if POSTGRESQL else installation.home
    with zipfile.ZipFile(FIXTURE) as archive:
        archive.extractall(released)
    before = released / "backups" / "whole.zip"
    if POSTGRESQL:
        installation.run("restore", before)
    installation.run(*UPGRADE)
    installation.run("backup", after := folder / "after.zip")
    yield installation, before, after
    installation.close()


def as_text(row, columns):
    """PostgreSQL reorders the keys of JSON, which matters only in a record's data."""
    return repr([json.dumps(row[name], sort_keys=name != "data") for name in columns])


def test_every_row_is_still_there_as_it_was(upgraded):
    _installation, before, after = upgraded
    tables = manifest_of(before)["tables"]
    for label in tables.keys() - DERIVED:
        columns = [name for name in tables[label]["columns"] if name not in REWRITTEN.get(label, ())]
        kept = {as_text(row, columns) for row in rows_in(after, label)}
        for row in rows_in(before, label):
            if not (label == "dossier.file" and row["path"].startswith(HELP_PAGES)):
                assert as_text(row, columns) in kept, (label, row)
    assert all(tables[label]["rows"] for label in ("dossier.asset", "oauth.connection", "people.suggestion"))


@pytest.mark.parametrize("label", ["person", "historicalperson", "handle", "listing"])
def test_an_overseas_number_gets_its_calling_code_and_nothing_else_changes(upgraded, label):
    before, after = (sorted(map(repr, rows_in(backup, f"people.{label}"))) for backup in upgraded[1:])
    assert sum("+33692123456" in row for row in before) == 1
    assert after == sorted(row.replace("+33692123456", "+262692123456") for row in before)


def test_its_agents_go_on_where_they_left_off(upgraded):
    api = upgraded[0].serve().api(TOKEN)
    assert "1 020 degrés" in api.ok("read", path="notes/cuisson.md")["body"]
    assert [found["path"] for found in api.ok("read", search="défourner")["results"]] == ["notes/cuisson.md"]
    assert api.ok("write", path="notes/cuisson.md", body="Neuf", base_version=1, note="Essai")["version"] == 2
    assert {record["key"] for record in api.ok("find_records", module="cautions")["records"]} == {"c1", "c2"}
