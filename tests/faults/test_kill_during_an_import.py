import io
import re
import threading
import zipfile
from contextlib import suppress
from http.client import HTTPException
from uuid import UUID

from tests.faults.audit import check_nothing_is_half_there
from tests.faults.support import Owner, form_of, wait_until

FILES = 300
PEOPLE = 2000
RECORDS = 2000


def test_an_import_from_the_admin_ends_after_the_server_was_killed(company):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for number in range(FILES):
            archive.writestr(f"imported/Note {number}.md", f"Note {number} about herons.\n" * 20)
    server = company.serve()
    owner = Owner(server).sign_in()
    preview = owner.upload("/admin/dossier/import/", "notes.zip", data.getvalue()).headers["Location"]
    fingerprint = re.search(r'name="fingerprint" value="(\w+)"', owner.follow(owner.get(preview)).text)[1]
    in_the_background(owner, preview, fingerprint=fingerprint)

    def versions():
        return company.column("SELECT version FROM dossier_file WHERE key LIKE 'imported/%'")

    wait_until(versions)
    kill(server)
    assert len(versions()) < FILES
    assert f"<strong>{FILES}</strong> added" in report_after_a_restart(company, owner, "dossier_import")
    assert versions() == [1] * FILES
    check_nothing_is_half_there(company)


def test_an_import_of_people_goes_on_from_where_it_was_killed(company):
    rows = ["Slip,nobody@", *(f"Client {number},client{number}@example.org" for number in range(PEOPLE))]
    server = company.serve()
    owner = Owner(server).sign_in()
    confirm(owner, owner.upload("/admin/people/import/", "a.csv", "\n".join(["name,email", *rows]).encode()))

    def versions():
        return company.column("SELECT version FROM people_person")

    wait_until(versions)
    kill(server)
    assert len(versions()) < PEOPLE
    report = report_after_a_restart(company, owner, "people_import")
    assert f"<strong>{PEOPLE}</strong> added" in report
    assert "<dt>Line 2</dt>" in report
    assert versions() == [1] * PEOPLE
    check_nothing_is_half_there(company)


def test_an_import_of_records_is_done_once_after_a_kill(company):
    rows = "\n".join(["item,amount", *(f"Vase {number},{number}" for number in range(RECORDS))]).encode()
    server = company.serve()
    owner = Owner(server).sign_in()
    confirm(owner, owner.upload("/admin/records/import/", "a.csv", rows, name="Sales", department="sales"))
    wait_until(lambda: company.column("SELECT id FROM jobs_job WHERE kind = 'records_import'"))
    kill(server)
    assert company.column("SELECT count(*) FROM records_record") == [0]
    assert f"<strong>{RECORDS}</strong> added" in report_after_a_restart(company, owner, "records_import")
    assert company.column("SELECT version FROM records_record") == [1] * RECORDS
    check_nothing_is_half_there(company)


def confirm(owner, uploaded):
    preview = owner.follow(uploaded)
    in_the_background(owner, preview.url, **form_of(preview), confirm="")


def in_the_background(owner, url, **fields):
    """The answer waits a moment for the job, which a quick machine would finish meanwhile."""

    def post():
        with suppress(OSError, HTTPException):
            owner.post(url, **fields)

    threading.Thread(target=post).start()


def kill(server):
    server.kill()
    wait_until(lambda: not server.holds_its_port())


def report_after_a_restart(company, owner, kind):
    [id] = company.column(f"SELECT id FROM jobs_job WHERE kind = '{kind}'")
    owner = owner.at(company.serve())
    return owner.follow(owner.get(f"/admin/jobs/{UUID(str(id))}/")).text
