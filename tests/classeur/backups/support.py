import json
import zipfile

from django.core.management import call_command

from classeur.backups.saving import MANIFEST


def manifest_of(backup):
    with zipfile.ZipFile(backup) as archive:
        return json.loads(archive.read(MANIFEST))


def rows_in(backup, label):
    columns = manifest_of(backup)["tables"][label]["columns"]
    with zipfile.ZipFile(backup) as archive:
        lines = archive.read(f"tables/{label}.jsonl").splitlines()
    return [dict(zip(columns, json.loads(line), strict=True)) for line in lines]


def empty_the_installation():
    """As `serve` leaves it before any company is set up."""
    call_command("flush", interactive=False, verbosity=0)
