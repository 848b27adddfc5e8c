import io

import pytest
from django.urls import reverse

from classeur.backups import saving
from classeur.backups.asked import file_of, start_backup
from office.jobs.models import Job
from office.jobs.running import run_jobs, stop_jobs_that_hold
from tests.classeur.backups.support import manifest_of, rows_in
from tests.support import at_once

pytestmark = pytest.mark.django_db(transaction=True)


def ask(client):
    return client.post(reverse("admin:backup_fresh"), follow=True)


def download(client, job):
    return client.get(reverse("admin:backup_asked", args=[job.id]), follow=True)


def purge():
    stop_jobs_that_hold(lambda _text: False)


def test_the_owner_asks_for_a_backup_and_downloads_it(owner_client, staff_client):
    page = ask(owner_client)
    job = page.context["job"]
    assert reverse("admin:backup_asked", args=[job.id]) in page.text
    backup = io.BytesIO(download(owner_client, job).getvalue())
    assert rows_in(backup, "office.company")[0]["name"] == "Atelier Brumelle"
    assert job.read_progress()[1] == sum(table["rows"] for table in manifest_of(backup)["tables"].values())
    assert download(staff_client, job).status_code == ask(staff_client).status_code == 403


def test_one_cut_short_by_a_restart_is_not_offered_and_is_made_again(owner_client, jobs_wait):
    job = ask(owner_client).context["job"]
    file_of(job).write_bytes(b"PK" * 1_000_000)
    assert download(owner_client, job).status_code == 404
    assert ask(owner_client).context["job"] == job
    run_jobs()
    assert rows_in(io.BytesIO(download(owner_client, job).getvalue()), "office.company")


def test_only_the_last_one_takes_room(owner, owner_client):
    first, second = start_backup(actor=owner), start_backup(actor=owner)
    assert [file_of(first).exists(), file_of(second).exists()] == [False, True]
    assert "no longer kept" in download(owner_client, first).text


def test_a_purge_removes_one_that_waits_to_be_downloaded(owner):
    job = start_backup(actor=owner)
    purge()
    assert not file_of(job).exists()


def test_a_purge_ends_one_that_is_being_made(owner, owner_client, monkeypatch):
    reports = []
    monkeypatch.setattr(saving, "_ROWS_A_REPORT", 1)
    monkeypatch.setattr(Job, "show_progress", lambda *_counts: reports.extend(at_once([purge])))
    job = start_backup(actor=owner)
    assert reports == [None]
    assert not file_of(job).exists()
    assert "purged or erased meanwhile" in owner_client.get(job.get_absolute_url()).text


def test_a_full_disk_is_told_and_gets_its_room_back(owner, owner_client, jobs_wait):
    job = start_backup(actor=owner)
    file_of(job).symlink_to("/dev/full")
    run_jobs()
    assert "too full for a backup" in owner_client.get(job.get_absolute_url()).text
    assert not file_of(job).exists()
