import os
import resource
import time
from datetime import timedelta

import pytest
from django.utils import timezone

from classeur.backups.daily import back_up_if_due
from classeur.backups.kept import backups_folder, kept_backups
from dossier.transfer.drafts import DRAFT_PREFIX
from tests.classeur.backups.support import rows_in
from tests.support import at_once
from tests.support.server import POSTGRESQL

pytestmark = [
    pytest.mark.skipif(bool(POSTGRESQL), reason="SQLite only."),
    pytest.mark.django_db(transaction=True),
]


@pytest.fixture
def last_week(owner):
    days = [timezone.now() - timedelta(days=ago) for ago in range(1, 8)]
    paths = [backups_folder() / f"daily-{day:%Y-%m-%d-%H%M%S}.zip" for day in days]
    for path in paths:
        path.touch()
    return paths


def test_workers_together_take_one_backup_a_day(owner):
    at_once([back_up_if_due] * 4)
    back_up_if_due()
    (backup,) = kept_backups()
    assert rows_in(backup.path, "office.company")[0]["name"] == "Atelier Brumelle"


def test_none_is_taken_before_there_is_a_company():
    back_up_if_due()
    assert kept_backups() == []


def test_the_oldest_makes_room_and_other_files_stay(last_week):
    (backups_folder() / "daily-mine.zip").touch()
    back_up_if_due()
    assert [backup.path for backup in kept_backups()][1:] == last_week[:-1]
    assert (backups_folder() / "daily-mine.zip").exists()


def test_a_full_disk_costs_no_earlier_backup_and_leaves_no_draft(last_week):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            back_up_if_due()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert {*backups_folder().iterdir()} == {*last_week, backups_folder() / ".lock"}
    back_up_if_due()
    assert kept_backups()[0].size > 0


def test_a_killed_backups_draft_goes_though_none_is_due(last_week):
    back_up_if_due()
    (draft := backups_folder() / f"{DRAFT_PREFIX}killed").touch()
    os.utime(draft, (0, 0))
    back_up_if_due()
    assert not draft.exists()


def test_a_server_takes_the_first_backup_by_itself(backup, installation):
    installation.run("restore", backup)
    installation.serve()
    for _ in range(600):
        if taken := list(installation.home.glob("backups/daily-*.zip")):
            break
        time.sleep(0.1)
    assert len(taken) == 1
