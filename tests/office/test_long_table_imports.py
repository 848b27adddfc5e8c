"""Imports of people and of records that run as jobs, and previews that do."""

from datetime import date, datetime, time
from unittest.mock import DEFAULT, Mock, patch
from uuid import uuid4

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError
from django.urls import reverse

from office.admin import import_preview, slow_pages
from office.admin.uploads import drop_all_uploads
from office.jobs.models import Job
from office.jobs.running import jobs_to_see, run_jobs, stop_jobs_that_hold
from office.refusals import Refusal
from office.tables.cells import Amount, Text, Verbatim
from people import import_job as people_job
from people.formats import read_people
from people.importing import import_people
from people.models import Person
from people.services import create_person
from records.models import Record
from records.transfer import import_job as records_job
from records.transfer import importing
from records.transfer.files import RecordsFile, read_records
from records.transfer.rows import RecordRow
from tests.faults.support import form_of

PEOPLE = b"name,email,phone\nLea Roux,lea@example.com,12\nSlip,nobody@,\nNoe Castan,noe@example.com,\n"
SALES = b"item,amount\nVase,12\nBowl,8\n"


@pytest.fixture(autouse=True)
def all_is_long(monkeypatch):
    monkeypatch.setattr(import_preview, "MOST_ROWS_AT_ONCE", 0)
    monkeypatch.setattr(slow_pages, "MOST_BYTES_AT_ONCE", 0)
    monkeypatch.setattr(people_job, "ROWS_A_TRANSACTION", 1)
    monkeypatch.setattr(people_job, "_ROWS_A_PART", 2)


def upload(client, route, content, **fields):
    return client.post(reverse(route), {"file": SimpleUploadedFile("a.csv", content), **fields}).url


def confirm(client, url):
    return client.post(url, {**form_of(client.get(url)), "confirm": ""}, follow=True)


def start_people(owner, content, **options):
    file = read_people(content, region="FR")
    return people_job.start_people_import(actor=owner, file=file, **{"overwrite": False} | options)


def start_records(owner, file):
    options = {"module": "sales", "department": "sales", "shape": {"amount": "amount"}, "forget": []}
    return records_job.start_records_import(actor=owner, file=file, **options)


def cut_off(module, name, *outcomes):
    failing = Mock(wraps=getattr(module, name), side_effect=[*outcomes, OperationalError])
    with patch.object(module, name, failing), pytest.raises(OperationalError):
        run_jobs()


def test_staff_end_on_the_report_of_their_people(staff_client):
    page = confirm(staff_client, upload(staff_client, "admin:import_people", PEOPLE))
    report = page.context["report"]
    assert (report.added, [entry.place for entry in report.refused]) == (2, ["Line 3"])
    assert [remark.name for remark in report.remarks] == ["Lea Roux"]
    assert Job.objects.get(kind="people_import").done == 3


def test_staff_end_on_the_report_of_their_records(staff_client):
    url = upload(staff_client, "admin:records_import", SALES, name="Sales", department="sales")
    page = confirm(staff_client, url)
    assert page.context["report"].added == Record.objects.count() == 2
    assert page.context["crumbs"][-1][1] == reverse("admin:module", args=["sales"])


def test_a_restart_remembers_whom_earlier_rows_were_about(owner, jobs_wait):
    create_person(actor=owner, name="Lea Roux", emails=["lea@example.com"])
    rows = (
        b"name,email,company\nLea Roux,lea@example.com,First\nSlip,nobody@,\nLea Roux,lea@example.com,Second"
    )
    job = start_people(owner, rows, overwrite=True)
    cut_off(people_job, "store_notes", DEFAULT, DEFAULT)
    run_jobs()
    assert (Person.objects.get().organisation, Person.objects.get().version) == ("First", 3)
    assert (job.read_result()["changed"], len(job.read_result()["refused"])) == (2, 1)


def test_a_preview_meets_the_people_of_its_earlier_batches_as_the_import_does(owner, monkeypatch):
    monkeypatch.setattr("people.importing.ROWS_A_TRANSACTION", 1)
    create_person(actor=owner, name="Ana Roux", emails=["ana@example.com"])
    id = uuid4()
    rows = f"""id,name,email,phone
,Ana Roux,ana@example.com,0639980001
,Ana Roux,,0639980001
{id},Noe Castan,noe@example.com,
{id},Noe Castan,noe@example.com,
,Lea Castan,noe@example.com,
,Lea Castan,noe@example.com,
,Yann Morvan,,
,Yann Morvan,,"""
    file = read_people(rows.encode(), region="FR")
    dry, real = (import_people(actor=owner, file=file, dry_run=dry_run) for dry_run in (True, False))
    assert dry.summary == real.summary == "3 added, 1 changed, 4 unchanged, 0 refused"
    assert [change.name for change in dry.changes.values()] == ["Ana Roux"]


def test_erasing_someone_whom_only_its_notes_name_ends_the_job(owner, jobs_wait):
    create_person(actor=owner, name="Jeanne Varenne", emails=["lea@example.com"])
    job = start_people(owner, PEOPLE)
    cut_off(people_job, "store_notes", DEFAULT)
    stop_jobs_that_hold(lambda held: "Varenne" in str(held))
    run_jobs()
    assert (Job.objects.get().status, list(job.folder.glob("*.json"))) == ("stopped", [])


def test_erasing_someone_in_the_last_part_of_a_file_ends_its_job(owner, jobs_wait):
    job = start_people(owner, PEOPLE)
    stop_jobs_that_hold(lambda held: "Castan" in str(held))
    run_jobs()
    assert (Person.objects.exists(), list(job.folder.glob("*.json"))) == (False, [])


def test_records_that_are_in_keep_their_report_over_a_restart(owner, jobs_wait):
    job = start_records(owner, read_records(SALES, module="sales"))
    cut_off(records_job, "describe_module")
    run_jobs()
    assert job.read_result()["added"] == Record.objects.count() == 2
    assert Record.objects.first().module.shape == {"amount": "amount"}


def test_every_kind_of_cell_reaches_the_job_as_it_was(owner, monkeypatch):
    cells = ["a", Text("b"), Verbatim("01"), True, 1, 1.5, Amount(2, "€")]
    cells += [date(2027, 1, 31), datetime.fromisoformat("2027-01-31T09:30"), time(9, 30)]
    row = RecordRow(2, data={"amount": 1}, cells={str(place): cell for place, cell in enumerate(cells)})
    monkeypatch.setattr(records_job, "import_records", seen := Mock(wraps=importing.import_records))
    start_records(owner, RecordsFile([row]))
    [arrived] = seen.call_args.kwargs["file"].rows
    assert [(type(cell), cell) for cell in arrived.cells.values()] == [(type(cell), cell) for cell in cells]


@pytest.mark.parametrize(
    ("written", "plans", "added"),
    [({"item": "Cup", "amount": 3}, 1, 2), ({"item": "Vase", "amount": 12}, 2, 1)],
)
def test_only_a_write_that_meets_the_file_has_it_planned_again(
    owner, api, monkeypatch, written, plans, added
):
    made, plan = [], importing.Plan

    def plan_while_an_agent_writes(*arguments, **options):
        made.append(plan(*arguments, **options))
        if len(made) == 1:
            api.ok("create_record", module="sales", department="sales", data=written)
        return made[-1]

    monkeypatch.setattr(importing, "Plan", plan_while_an_agent_writes)
    file = read_records(SALES, module="sales")
    report = importing.import_records(actor=owner, module="sales", department="sales", file=file)
    assert (len(made), report.added, Record.objects.count()) == (plans, added, added + 1)


def test_records_that_keep_changing_are_not_imported(owner, monkeypatch):
    monkeypatch.setattr(importing, "_store", Mock(side_effect=importing._Overtaken))
    file = read_records(SALES, module="sales")
    with pytest.raises(Refusal, match="kept changing"):
        importing.import_records(actor=owner, module="sales", department="sales", file=file)


@pytest.fixture
def late_preview(owner_client, monkeypatch):
    """Its address, and the page of a job that ended after its request did."""
    monkeypatch.setattr(slow_pages.Future, "done", lambda future: False)
    url = upload(owner_client, "admin:import_people", PEOPLE) + "?encoding=cp850"
    return url, owner_client.get(url).url


def test_a_late_preview_is_shown_at_its_own_address_and_can_be_confirmed(owner_client, late_preview):
    url, progress = late_preview
    page = owner_client.get(progress, follow=True)
    address = page.redirect_chain[-1][0]
    assert address.startswith(f"{url}&job=")
    assert "<strong>2</strong> to add" in page.text
    assert "job=" not in page.text
    assert (
        owner_client.post(address, {**form_of(page), "confirm": ""}, follow=True).context["report"].added == 2
    )


def test_once_confirmed_only_the_import_waits_to_be_seen(owner_client, late_preview):
    url, progress = late_preview
    owner_client.post(url, {**form_of(owner_client.get(progress, follow=True)), "confirm": ""})
    assert [job.kind for job in jobs_to_see()] == ["people_import"]


def test_a_late_preview_is_not_shown_again_once_imported(owner_client, late_preview):
    page = owner_client.get(late_preview[1], follow=True)
    owner_client.post(address := page.redirect_chain[-1][0], {**form_of(page), "confirm": ""})
    assert "no longer here" in owner_client.get(address, follow=True).text


def test_staff_find_their_own_work_where_they_land(owner, staff, owner_client, staff_client, jobs_wait):
    staff_client.get(upload(staff_client, "admin:import_people", PEOPLE))
    preview, theirs, owners = Job.objects.get(), start_people(staff, PEOPLE), start_people(owner, PEOPLE)
    for client, listed in ((staff_client, [preview, theirs]), (owner_client, [theirs, owners])):
        home = client.get("/admin/", follow=True).text
        assert [job for job in (preview, theirs, owners) if job.get_absolute_url() in home] == listed


def test_a_purge_while_a_confirmed_file_is_read_imports_nothing(owner_client, monkeypatch):
    url = upload(owner_client, "admin:import_people", PEOPLE)
    form = form_of(owner_client.get(url))
    monkeypatch.setattr(import_preview.ImportPreview, "choose", lambda *_: drop_all_uploads())
    assert "no longer here" in owner_client.post(url, {**form, "confirm": ""}, follow=True).text
    assert not Person.objects.exists()


def test_a_late_preview_is_for_nobody_else(staff_client, late_preview):
    url, _progress = late_preview
    job = Job.objects.get()
    assert staff_client.get(reverse("admin:job_answer", args=[job.id])).status_code == 404
    assert "Lea Roux" not in staff_client.get(f"{url}&job={job.id}", follow=True).text


def test_a_late_refusal_is_told(owner_client, late_preview):
    page = owner_client.get(upload(owner_client, "admin:import_people", b"\0\1\2"), follow=True)
    assert page.redirect_chain[-1][0] == reverse("admin:import_people")
    assert len(page.context["messages"]) == 1


def test_a_restart_leads_back_to_the_preview(owner_client, jobs_wait):
    url = upload(owner_client, "admin:import_people", PEOPLE)
    owner_client.get(url)
    run_jobs()
    assert owner_client.get(reverse("admin:job_answer", args=[Job.objects.get().id])).url == url
    assert "interrupted" in owner_client.get(reverse("admin:people")).text
