import hashlib
import json
import shutil
import tracemalloc
import zipfile
from pathlib import Path

import pytest
import zstandard
from django.core.management import CommandError, call_command

from classeur.backups.members import FORMAT
from classeur.backups.restoring import restore_backup
from classeur.backups.saving import MANIFEST
from dossier.reading import get_file
from office.commands import needs_migrating
from office.models import Actor
from office.refusals import Refusal
from tests.classeur.backups.support import empty_the_installation, manifest_of, rows_in

USERS = "tables/office.user.jsonl"
FORMAT_1 = Path(__file__).parents[2] / "fixtures" / "backup-format-1.zip"


def altered(backup, name, change, method=zipfile.ZIP_STORED):
    copy = backup.with_name(f"altered-{backup.name}")
    with zipfile.ZipFile(backup) as source, zipfile.ZipFile(copy, "w", method) as target:
        for member in source.namelist():
            target.writestr(member, (change if member == name else bytes)(source.read(member)))
    return copy


def test_an_installation_with_a_company_is_left_alone(backup, api):
    api.ok("write", path="notes/a.md", body="Newer", base_version=2, note="Test")
    with pytest.raises(CommandError, match="already a company"):
        call_command("restore", backup)
    assert get_file("notes/a.md").body == "Newer"


def check_nothing_is_restored(damaged):
    empty_the_installation()
    with pytest.raises(Refusal, match="damaged"):
        restore_backup(damaged)
    assert not Actor.objects.exists()
    assert not needs_migrating()


def renamed(packed):
    lines = zstandard.ZstdDecompressor().stream_reader(packed).read()
    return zstandard.compress(lines.replace(b"maelle", b"noelle"))


@pytest.mark.parametrize(
    "change",
    [renamed, lambda data: data[:-40], lambda data: data[:30] + bytes(8) + data[38:], lambda _data: b""],
    ids=["changed", "cut short", "garbled", "emptied"],
)
def test_a_damaged_table_is_refused(backup, change):
    check_nothing_is_restored(altered(backup, f"{USERS}.zst", change))


@pytest.mark.django_db(transaction=True)
def test_a_changed_table_of_format_1_is_refused(tmp_path):
    backup = Path(shutil.copy(FORMAT_1, tmp_path))
    check_nothing_is_restored(altered(backup, USERS, lambda data: data.replace(b"@", b"s@")))


@pytest.mark.parametrize("change", [{"actor_id": 9999}, {"last_login": "one day"}, {"email": None}])
def test_a_row_that_does_not_fit_undoes_the_whole_restore(backup, change):
    [user], manifest = rows_in(backup, "office.user"), manifest_of(backup)
    line = json.dumps(list((user | change).values())).encode() + b"\n"
    manifest["tables"]["office.user"]["digest"] = hashlib.sha256(line).hexdigest()
    edited = altered(backup, f"{USERS}.zst", lambda _data: zstandard.compress(line))
    check_nothing_is_restored(altered(edited, MANIFEST, lambda _data: json.dumps(manifest)))


def test_what_is_no_whole_backup_is_refused(backup):
    manifest = manifest_of(backup)
    del manifest["tables"]["office.event"]
    for text in ["", "[]", "{}", json.dumps(manifest)]:
        with pytest.raises(Refusal, match="damaged"):
            restore_backup(altered(backup, MANIFEST, lambda _data, text=text: text))
    whole = backup.read_bytes()
    for data in [b"", whole[:-30], whole[len(whole) // 2 :]]:
        backup.write_bytes(data)
        empty_the_installation()
        with pytest.raises(Refusal, match="damaged"):
            restore_backup(backup)


@pytest.mark.parametrize("filler", [b"\n", b"x"], ids=["rows", "one row"])
def test_a_table_that_unpacks_to_a_terabyte_is_refused_at_its_start(backup, filler, monkeypatch):
    monkeypatch.setattr("classeur.backups.members.LONGEST_LINE", 2**20)
    packed = zstandard.compress(filler * 2**24) * 2**16
    check_nothing_is_restored(altered(backup, "tables/office.event.jsonl.zst", lambda _data: packed))


def test_a_huge_manifest_is_refused_in_little_memory(backup):
    huge = altered(backup, MANIFEST, lambda _data: b"[" + b"[]," * 2_000_000 + b"[]]")
    tracemalloc.start()
    try:
        with pytest.raises(Refusal, match="damaged"):
            restore_backup(huge)
        assert tracemalloc.get_traced_memory()[1] < 50_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_zip_that_would_unpack_with_no_bound_is_refused(backup, method):
    check_nothing_is_restored(altered(backup, MANIFEST, bytes, method))


def test_a_backup_from_a_newer_release_is_refused(backup):
    manifest = manifest_of(backup)
    for change in [
        {"format": FORMAT + 1},
        {"migrations": [*manifest["migrations"], ["dossier", "9999_later"]]},
    ]:
        text = json.dumps(manifest | change)
        with pytest.raises(Refusal, match="newer release"):
            restore_backup(altered(backup, MANIFEST, lambda _data, text=text: text))
