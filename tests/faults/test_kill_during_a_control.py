"""kill -9 during an undo, an erasure, a purge and a scan."""

import re
from uuid import UUID

import pytest

from tests.faults.audit import check_nothing_is_half_there
from tests.faults.support import Owner, wait_until
from tests.faults.test_kill_during_an_import import in_the_background, kill
from tests.support import KEY

LONG_AGO = "2020-01-01T00:00"


class Desk:
    """The owner at a server, which is killed and started again."""

    def __init__(self, company):
        self.company, self.server = company, company.serve()
        self.owner = Owner(self.server).sign_in()

    def kill_during(self, kind, url, **fields):
        """Gives the address of the job."""
        in_the_background(self.owner, url, **fields)
        running = f"FROM jobs_job WHERE kind = '{kind}' AND status = 'running'"
        wait_until(lambda: self.company.column(f"SELECT id {running} AND done > 0"))
        kill(self.server)
        [id] = self.company.column(f"SELECT id {running} AND done < total")
        self.restart()
        return f"/admin/jobs/{UUID(str(id))}/"

    def restart(self):
        self.server = self.company.serve()
        self.owner = self.owner.at(self.server)

    def page(self, url):
        return self.owner.follow(self.owner.get(url)).text

    def seen(self, url):
        return re.search(r'name="seen" value="(\w+)"', self.page(url))[1]

    def files_that_hold(self, text):
        files = [file for file in self.company.home.glob("jobs/*/*") if file.is_file()]
        return [file for file in [*files, self.server.log] if text in file.read_text().lower()]


@pytest.fixture(scope="module")
def desk(company):
    return Desk(company)


def save(api, module, rows):
    for start in range(0, len(rows), 500):
        assert (
            api.ok("save_records", module=module, department="sales", rows=rows[start:][:500])["refused"]
            == []
        )


def test_an_undo_goes_on_and_is_taken_back_as_one(desk, company, tokens):
    save(desk.server.api(tokens[1]), "stock", [{"data": {"n": number}} for number in range(3000)])
    [agent] = company.column("SELECT id FROM office_actor WHERE name = 'Agent 1'")
    url = f"/admin/activity/agent/{agent}/undo/?since={LONG_AGO}"

    def versions():
        return company.column("SELECT DISTINCT version FROM records_record")

    done = desk.page(desk.kill_during("undo", url, seen=desk.seen(url)))
    assert ("3001 changes were undone" in done, "Left as it is" in done, versions()) == (True, False, [2])
    [back] = re.findall(r"/admin/activity/group/[\w-]+/undo/", done)
    assert "3001 changes were undone" in desk.page(desk.kill_during("undo", back, seen=desk.seen(back)))
    assert versions() == [3]
    assert desk.server.api(tokens[1]).ok("find_records", module="stock")["total"] == 3000
    check_nothing_is_half_there(company)


def test_an_erasure_goes_on_and_forgets_no_ticked_value(desk, company, tokens):
    api = desk.server.api(tokens[2])
    person = api.ok("save_person", name="Éloïse Kervadec")["id"]
    # Each record quotes another's address, which a restart can't read from a record already erased.
    data = [{"address": f"{n} rue des Ajoncs", "note": f"Or at {199 - n} rue des Ajoncs"} for n in range(200)]
    save(api, "orders", [{"data": each, "person": person} for each in data])
    url = f"/admin/people/{person}/erase/"
    [field] = re.findall(r'name="fields" value="(\d+:address)"', desk.page(url))

    done = desk.page(desk.kill_during("erasure", url, base_version=1, understood="on", fields=field))
    assert "This person is erased" in done
    assert "ajoncs" not in str(company.column("SELECT data FROM records_historicalrecord")).lower()
    orders = "FROM records_record WHERE module_id IN (SELECT id FROM records_module WHERE name = 'orders')"
    assert company.column(f"SELECT DISTINCT version {orders}") == [2]
    assert company.column("SELECT count(*) FROM office_event WHERE action = 'erased'") == [1]
    assert desk.files_that_hold("ajoncs") + desk.files_that_hold("kervadec") == []
    assert company.column("SELECT id FROM people_historicalperson") == []


def test_a_purge_says_that_it_must_be_typed_again(desk, company, tokens):
    save(desk.server.api(tokens[3]), "doors", [{"data": {"say": f"Tilleul-4747 at {n}"}} for n in range(200)])
    form = {"value": "Tilleul-4747", "understood": "on"}

    job = desk.kill_during("purge_value", "/admin/guard/purge/", **form)
    wait_until(lambda: "Stopped before its end: Purge a value" in desk.page("/admin/"))
    assert "type it again" in desk.page(job)
    assert desk.files_that_hold("tilleul") == []
    assert (
        "Places that still hold it: 0."
        in desk.owner.follow(desk.owner.post("/admin/guard/purge/", **form)).text
    )
    assert "tilleul" not in str(company.column("SELECT data FROM records_historicalrecord")).lower()


KILLED_SCAN = f"""
import os
from desk.leaks import rescan
from dossier.models import File
from office.actors import shell_owner
File.history.filter(key="direction.md").update(body={KEY!r})
rescan.findings_in = lambda *_: os.kill(os.getpid(), 9)
rescan.start_scan(actor=shell_owner())
"""


def test_a_scan_is_ended_by_the_server_after_its_process_was_killed(desk, company):
    assert company.run("shell", "-c", KILLED_SCAN, check=False).returncode == -9
    [id] = company.column("SELECT id FROM jobs_job WHERE kind = 'scan'")
    assert "direction.md" in desk.page(f"/admin/jobs/{UUID(str(id))}/")
    assert desk.files_that_hold(KEY.lower()) == []
