import shutil
import threading
from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.urls import reverse

from office.jobs import running
from office.jobs.models import Job
from office.jobs.running import JobKind, drop_old_jobs, run_jobs, start_job, stop_jobs_that_hold
from office.jobs.steps import counted
from office.refusals import Refusal


@pytest.fixture
def start(owner, monkeypatch):
    def start(work, actor=owner, only_reads=False, **given):
        kind = JobKind("count", "Count the chairs", work, "admin:activity_group", only_reads)
        monkeypatch.setitem(running.KINDS, kind.name, kind)
        return start_job(actor=actor, kind=kind, **given)

    return start


def refuse(job):
    raise Refusal("not_found", "There are no chairs.")


def home(client):
    return client.get(reverse("admin:index")).text


def test_a_quick_job_leads_straight_to_its_result(start, owner_client):
    job = start(lambda job: job.read_arguments() + 1, arguments=4)
    assert owner_client.get(job.get_absolute_url()).url == reverse("admin:activity_group", args=[job.id])
    assert job.read_result() == 5
    assert "Count the chairs" not in home(owner_client)


def test_the_home_page_leads_to_a_job_until_its_end_was_seen(start, owner_client, jobs_wait):
    job = start(refuse)
    assert "Under way…" in owner_client.get(job.get_absolute_url()).text
    assert "Under way: Count the chairs" in home(owner_client)
    run_jobs()
    Job.objects.update(started_at=job.started_at - timedelta(days=2))
    drop_old_jobs()
    assert "Stopped before its end: Count the chairs" in home(owner_client)
    assert "There are no chairs." in owner_client.get(job.get_absolute_url()).text
    assert "Count the chairs" not in home(owner_client)
    drop_old_jobs()
    assert not job.folder.exists()


@pytest.mark.django_db(transaction=True)
def test_a_server_runs_a_long_job_aside_and_once(start, owner_client, monkeypatch):
    has_workers, begun, may_end, runs = (threading.Event(), threading.Event(), threading.Event(), [])
    has_workers.set()
    monkeypatch.setattr(running, "has_workers", has_workers)
    monkeypatch.setattr(running, "SECONDS_AWAITED", 0)

    def work(job):
        runs.append((job.secret, connection.in_atomic_block, threading.current_thread()))
        for _chair in counted(job, "abc"):
            begun.set()
            may_end.wait(30)

    job = start(work, secret="tilleul47")
    assert begun.wait(30)
    run_jobs()
    assert "Done: 0 of 3" in owner_client.get(job.get_absolute_url()).text
    assert not any("tilleul47" in file.read_text() for file in job.folder.iterdir())
    may_end.set()
    [(secret, is_in_a_transaction, thread)] = runs
    thread.join()
    assert (secret, is_in_a_transaction, Job.objects.get().status) == ("tilleul47", False, "done")


def test_a_result_goes_with_what_it_quotes_and_a_preview_with_any_purge(start):
    quoting, other = start(lambda job: "tilleul47"), start(lambda job: "chairs")
    stop_jobs_that_hold(lambda kept: kept == "tilleul47")
    assert (quoting.result_file.exists(), other.read_result()) == (False, "chairs")
    preview = start(lambda job: stop_jobs_that_hold(lambda kept: False) or "tilleul47", only_reads=True)
    assert not preview.result_file.exists()


def test_staff_see_only_their_own_jobs(start, staff, staff_client):
    jobs = [start(refuse, actor=staff), start(refuse)]
    assert [staff_client.get(job.get_absolute_url()).status_code for job in jobs] == [200, 404]


def test_with_no_worker_a_job_that_was_cut_short_goes_on_from_its_page(start, owner_client):
    failures = [OperationalError("The database is down.")]

    def work(job):
        if failures:
            raise failures.pop()
        return "chairs"

    with pytest.raises(OperationalError):
        start(work)
    job = Job.objects.get(status="running")
    assert owner_client.get(job.get_absolute_url()).status_code == 302
    assert job.read_result() == "chairs"


def test_with_no_worker_a_new_job_drops_the_old_ones(start):
    old = start(lambda job: "chairs")
    Job.objects.update(started_at=old.started_at - timedelta(days=2))
    new = start(lambda job: "tables")
    assert (list(Job.objects.all()), old.folder.exists()) == ([new], False)


def test_a_job_in_another_servers_home_is_left_to_it_but_not_for_ever(start, owner_client, jobs_wait):
    job = start(lambda job: job.read_arguments())
    shutil.rmtree(job.folder)
    run_jobs()
    assert Job.objects.get().status == "running"
    Job.objects.update(started_at=job.started_at - running.LEFT_TO_ANOTHER_SERVER)
    run_jobs()
    assert "This is no longer kept" in owner_client.get(job.get_absolute_url()).text


def test_a_purge_stops_a_job_that_it_cannot_read(start, owner_client, jobs_wait):
    job = start(refuse)
    shutil.rmtree(job.folder)
    stop_jobs_that_hold(lambda kept: False)
    assert "may have held something" in owner_client.get(job.get_absolute_url()).text
    assert "Count the chairs" not in home(owner_client)


def test_a_purge_reaches_what_a_crash_left(start):
    cut_short, stray = start(lambda job: None), start(lambda job: "été47")
    (cut_short.folder / "draft.json").write_text('["Say \\u00e9t\\u00e947, th\\u00')
    Job.objects.filter(id=stray.id).delete()
    stop_jobs_that_hold(lambda kept: "été47" in str(kept))
    assert (list(cut_short.folder.glob("*.json")), stray.folder.exists()) == ([], False)


def test_the_home_page_does_not_lead_to_a_preview_that_a_purge_dropped(start, owner_client):
    start(lambda job: "chairs", only_reads=True)
    assert "Count the chairs" in home(owner_client)
    stop_jobs_that_hold(lambda kept: False)
    assert "Count the chairs" not in home(owner_client)


def test_work_that_kills_its_process_each_time_is_given_up(start, owner_client, jobs_wait):
    left_by_a_kill = {}
    job = start(lambda job: left_by_a_kill.update({file: file.read_bytes() for file in job.folder.iterdir()}))
    for _try in range(running.MOST_TRIES):
        run_jobs()
        assert Job.objects.get().status == Job.Status.DONE
        Job.objects.update(status=Job.Status.RUNNING)
        for file, content in left_by_a_kill.items():
            file.write_bytes(content)
    run_jobs()
    assert "The server stopped each time" in owner_client.get(job.get_absolute_url()).text
