"""The fixture is a real backup of the demo company. Never make it again: it stands for users' old backups."""

import hashlib
import json
import random
import zipfile
from pathlib import Path

import pytest
import zstandard

from classeur.backups.restoring import restore_backup
from classeur.backups.saving import save_backup
from dossier.models import SearchEntry
from dossier.search.entries import entry_for
from office.commands import needs_migrating
from tests.classeur.backups.support import manifest_of, rows_in

FIXTURE = Path(__file__).parents[2] / "fixtures" / "backup-format-2.zip"

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_backup_of_format_2_is_restored_whole(tmp_path):
    restore_backup(FIXTURE)

    assert not needs_migrating()
    save_backup(after := tmp_path / "after.zip")
    tables = manifest_of(FIXTURE)["tables"]
    for label, table in tables.items():
        before, kept = (
            {
                json.dumps([row[name] for name in table["columns"]], sort_keys=True)
                for row in rows_in(each, label)
            }
            for each in (FIXTURE, after)
        )
        assert len(before) == table["rows"], label
        assert before <= kept, label
    assert all(tables[label]["rows"] for label in ("dossier.searchentry", "records.record", "people.person"))
    for entry in SearchEntry.objects.select_related("file"):
        assert vars(entry_for(entry.file.path, entry.file.body)).items() <= vars(entry).items()


def test_it_opens_as_the_docs_say_with_no_code_of_ours(backup):
    with zipfile.ZipFile(backup) as archive:
        table = json.loads(archive.read("manifest.json"))["tables"]["dossier.file"]
        text = zstandard.open(archive.open("tables/dossier.file.jsonl.zst")).read()
    assert hashlib.sha256(text).hexdigest() == table["digest"]
    assert "Les réservations de sa sœur" in text.decode()


def test_versions_of_a_long_file_take_little_more_room_than_one(backup, api, tmp_path):
    words = random.Random(0).choices(
        ["four", "grès", "émail", "tour", "bol", "vase", "terre", "feu"], k=20_000
    )

    def size_with(versions):
        for version in versions:
            body = " ".join([*words[:version], "cuisson", *words[version:]])
            api.ok("write", path="long.md", body=body, base_version=version, note="Test")
        save_backup(file := tmp_path / f"{versions.stop}.zip")
        return file.stat().st_size

    without, with_one, with_ten = backup.stat().st_size, size_with(range(1)), size_with(range(1, 10))
    assert with_ten - with_one < (with_one - without) / 4
