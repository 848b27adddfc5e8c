from datetime import timedelta

import pytest
from django.db import OperationalError
from django.urls import reverse

from dossier.models import File
from dossier.transfer import importing
from office import transactions
from office.jobs.models import Job
from office.jobs.running import drop_old_jobs, run_jobs, stop_jobs_that_hold
from office.models import Event
from tests.dossier.transfer.test_zip_in_the_admin import confirm, upload


@pytest.fixture
def job(dossier, owner_client, make_zip, monkeypatch, jobs_wait):
    monkeypatch.setattr(importing, "MOST_WRITES_AT_ONCE", 3)
    monkeypatch.setattr(importing, "_CHARACTERS_A_PART", 10)
    monkeypatch.setattr(transactions, "SECONDS_A_TURN", 0)
    monkeypatch.setattr(transactions, "SECONDS_BETWEEN_TURNS", 0)
    notes = {f"n/é {n}.md": f"Note {n}" for n in range(5)}
    page = confirm(owner_client, upload(owner_client, make_zip(notes)))
    assert "Done: 0 of 5" in page.text
    assert page["Refresh"]
    return page.context["job"]


def imported():
    return list(File.objects.filter(key__startswith="n/").values_list("version", flat=True))


def fail_at_third_file(monkeypatch, error):
    store = importing._store

    def store_then_fail(actor, step):
        store(actor, step)
        if step.path == "n/e-2.md":
            raise error

    monkeypatch.setattr(importing, "_store", store_then_fail)


def test_a_long_import_runs_outside_the_request_and_ends_on_its_report(job, dossier, owner_client):
    assert imported() == []
    assert job.get_absolute_url() in owner_client.get(reverse("admin:dossier_import")).text
    dossier.write("n/e-0.md", "Written meanwhile")
    run_jobs()
    report = owner_client.get(job.get_absolute_url(), follow=True).context["report"]
    assert (len(report.renamed), [entry.place for entry in report.refused]) == (4, ["n/e-0.md"])
    assert dossier.text("n/e-0.md") == "Written meanwhile"


def test_it_goes_on_where_it_was_cut_off(job, dossier, owner_client, monkeypatch):
    with monkeypatch.context() as outage:
        fail_at_third_file(outage, OperationalError())
        with pytest.raises(OperationalError):
            run_jobs()
    assert "Done: 2 of 5" in owner_client.get(job.get_absolute_url()).text
    run_jobs()
    assert imported() == [1] * 5
    assert [dossier.text(f"n/e-{n}.md").split()[-1] for n in range(5)] == list("01234")
    assert Event.objects.filter(group=job.id).count() == 5


def test_a_fault_stops_it_and_is_told(job, owner_client, monkeypatch):
    fail_at_third_file(monkeypatch, KeyError())
    run_jobs()
    page = owner_client.get(job.get_absolute_url())
    assert "stopped before its end" in page.text
    assert "Refresh" not in page


def test_it_never_writes_back_a_text_that_was_destroyed(job):
    stop_jobs_that_hold(lambda arguments: "Note" in str(arguments))
    run_jobs()
    assert (imported(), job.arguments_file.exists()) == ([], False)


def test_it_is_forgotten_only_once_it_has_ended(job):
    Job.objects.update(started_at=job.started_at - timedelta(days=2))
    drop_old_jobs()
    run_jobs()
    drop_old_jobs()
    assert (len(imported()), Job.objects.exists(), job.arguments_file.exists()) == (5, False, False)
