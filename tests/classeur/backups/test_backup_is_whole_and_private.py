import io
import itertools

import pytest
from django.core.management import CommandError, call_command

from classeur.backups.saving import write_backup
from dossier.services import write_file
from tests.classeur.backups.support import manifest_of, rows_in
from tests.support import at_once


def test_only_its_user_can_read_it_and_it_holds_no_session(backup):
    assert backup.stat().st_mode & 0o777 == 0o600
    assert "sessions.session" not in manifest_of(backup)["tables"]


def test_it_never_replaces_a_file(backup):
    backup.write_text("mine")
    with pytest.raises(CommandError, match="already exists"):
        call_command("backup", backup)
    assert backup.read_text() == "mine"


@pytest.mark.django_db(transaction=True)
def test_writers_go_on_during_a_backup_and_it_shows_one_instant(owner):
    numbers = itertools.count()

    def write():
        write_file(actor=owner, path=f"notes/{next(numbers)}.md", body="Text", base_version=0, note="Test")

    class BusyDisk(io.BytesIO):
        """Another connection commits a write as each table starts."""

        def write(self, data):
            if data.startswith(b"PK\3\4"):
                assert at_once([write]) == [None]
            return super().write(data)

    write_backup(backup := BusyDisk())
    assert next(numbers) > 10
    events = [event for event in rows_in(backup, "office.event") if event["kind"] == "file"]
    assert len(rows_in(backup, "dossier.file")) == len(events)
    assert len(rows_in(backup, "dossier.historicalfile")) == len(events)
