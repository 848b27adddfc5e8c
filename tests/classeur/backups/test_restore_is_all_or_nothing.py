import json
import zipfile

import pytest
from django.core.management import CommandError, call_command

from classeur.backups.restoring import restore_backup
from classeur.backups.saving import MANIFEST
from dossier.reading import get_file
from office.commands import needs_migrating
from office.models import Actor
from office.refusals import Refusal
from tests.classeur.backups.support import empty_the_installation, manifest_of


def altered(backup, name, change):
    copy = backup.with_name("altered.zip")
    with zipfile.ZipFile(backup) as source, zipfile.ZipFile(copy, "w") as target:
        for member in source.namelist():
            target.writestr(member, (change if member == name else bytes)(source.read(member)))
    return copy


def test_an_installation_with_a_company_is_left_alone(backup, api):
    api.ok("write", path="notes/a.md", body="Newer", base_version=2, note="Test")
    with pytest.raises(CommandError, match="already a company"):
        call_command("restore", backup)
    assert get_file("notes/a.md").body == "Newer"


def test_damage_found_in_a_late_table_undoes_the_whole_restore(backup):
    damaged = altered(backup, "tables/office.user.jsonl", lambda data: data.replace(b"maelle", b"noelle"))
    empty_the_installation()
    with pytest.raises(Refusal, match="damaged"):
        restore_backup(damaged)
    assert not Actor.objects.exists()
    assert not needs_migrating()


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


def test_a_backup_from_a_newer_release_is_refused(backup):
    manifest = manifest_of(backup)
    for change in [{"format": 2}, {"migrations": [*manifest["migrations"], ["dossier", "9999_later"]]}]:
        text = json.dumps(manifest | change)
        with pytest.raises(Refusal, match="newer release"):
            restore_backup(altered(backup, MANIFEST, lambda _data, text=text: text))
