"""The fixture is a real backup of the demo company. Never make it again: it stands for users' old backups."""

from pathlib import Path

import pytest
from django.apps import apps

from classeur.backups.members import count_and_digest
from classeur.backups.restoring import restore_backup
from classeur.backups.rows import lines_of
from dossier.search.entries import entry_for
from office.commands import needs_migrating
from tests.classeur.backups.support import manifest_of

FIXTURE = Path(__file__).parents[2] / "fixtures" / "backup-format-1.zip"
# Django adds rows to these for each model that a later release brings.
GROWING = {"auth.permission", "contenttypes.contenttype"}
# Made afresh from the files.
INDEX = "dossier.searchentry"


@pytest.mark.django_db(transaction=True)
def test_a_backup_of_format_1_is_restored_whole():
    restore_backup(FIXTURE)

    assert not needs_migrating()
    models = {model._meta.label_lower: model for model in apps.get_models(include_auto_created=True)}
    tables = manifest_of(FIXTURE)["tables"]
    for label in tables.keys() - GROWING - {INDEX}:
        found = count_and_digest(lines_of(models[label], tables[label]["columns"]), format=1)
        assert found == (tables[label]["rows"], tables[label]["digest"]), label
    assert tables["dossier.historicalfile"]["rows"] > 0
    entries = models[INDEX].objects.select_related("file")
    assert len(entries) == tables[INDEX]["rows"]
    for entry in entries:
        assert vars(entry_for(entry.file.path, entry.file.body)).items() <= vars(entry).items()
