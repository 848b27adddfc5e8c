import json
import zipfile

from django.core.management import call_command

from classeur.backups.members import read_member
from classeur.backups.saving import MANIFEST


def manifest_of(backup):
    with zipfile.ZipFile(backup) as archive:
        return json.loads(archive.read(MANIFEST))


def rows_in(backup, label):
    manifest = manifest_of(backup)
    with zipfile.ZipFile(backup) as archive:
        lines = list(read_member(archive, label, manifest["format"]))
    return [dict(zip(manifest["tables"][label]["columns"], json.loads(line), strict=True)) for line in lines]


def tables_in(backup):
    """Whatever order a database gave the rows or their JSON keys."""
    return {
        label: sorted(json.dumps(row, sort_keys=True) for row in rows_in(backup, label))
        for label in manifest_of(backup)["tables"]
    }


def empty_the_installation():
    """As `serve` leaves it before any company is set up."""
    call_command("flush", interactive=False, verbosity=0)
