import http.client
import sqlite3
import subprocess
import sys
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from tests.faults.audit import check_nothing_is_half_there
from tests.faults.support import Owner, send, wait_until
from tests.support.server import MANAGE

KILLS = 3
MOST_STEPS = 2000
PAGES = [f"page-{number}.html" for number in range(12)]


def is_being_written(company):
    with company.connect() as connection:
        if company.postgresql:
            return connection.execute(
                "SELECT count(*) > 0 FROM pg_locks JOIN pg_database d ON d.oid = database"
                " WHERE locktype = 'advisory' AND datname = current_database()"
            ).fetchone()[0]
        try:
            connection.executescript("PRAGMA busy_timeout = 0; BEGIN IMMEDIATE; ROLLBACK")
        except sqlite3.OperationalError:
            return True
        return False


class Work:
    """Numbered steps. `stored` says how many the server holds, and checks that each is whole."""

    def __init__(self, api, owner):
        self.api, self.owner = api, owner
        self.acknowledged = 0

    def go_on(self):
        with suppress(ConnectionError, http.client.HTTPException):
            for number in range(self.acknowledged + 1, MOST_STEPS):
                self.step(number)
                self.acknowledged = number


class Writes(Work):
    def step(self, number):
        body = f"heron{number}x " * 2000
        self.api.ok("write", path="notes/log.md", body=body, base_version=number - 1, note="Step")

    def stored(self):
        file = self.api.ok("read", path="notes/log.md")
        assert set(file["body"].split()[:-1]) == {f"heron{file['version']}x"}
        for number in (file["version"] - 1, file["version"], file["version"] + 1):
            found = self.api.ok("read", search=f"heron{number}x")["results"]
            assert len(found) == (number == file["version"])
        return file["version"]


class Records(Work):
    def step(self, number):
        self.api.ok("create_record", module="steps", department="sales", data={"step": number})

    def stored(self):
        (group,) = self.api.ok("summarize_records", module="steps", sum="step")["groups"]
        assert int(group["sum"]) == sum(range(group["count"] + 1))
        return group["count"]


class Approvals(Work):
    def step(self, number):
        change = {"path": "rules/steps.md", "body": f"Step {number}", "base_version": number - 1}
        proposal = self.api.ok("propose", kind="file_change", note="Step", **change)
        assert self.owner.decide(proposal).status == 302

    def stored(self):
        file = self.api.ok("read", path="rules/steps.md")
        approved = self.api.ok("list_proposals", status="approved")["proposals"]
        assert max(proposal["applied_version"] for proposal in approved) == file["version"]
        assert not any(proposal["stale"] for proposal in self.api.ok("list_proposals")["proposals"])
        assert file["body"] == f"Step {file['version']}"
        return file["version"]


class Deploys(Work):
    def step(self, number):
        files = dict.fromkeys(PAGES, f"<p>Step {number}</p>")
        self.api.ok("deploy_site", site="main", files=files, base_version=number - 1, note="Step")

    def stored(self):
        (site,) = self.api.ok("briefing")["sites"]
        shown = {send(self.owner.server, "GET", f"/sites/main/{page}").text for page in PAGES}
        read = {self.api.ok("read", path=f"sites/main/{page}")["body"] for page in PAGES}
        assert shown == read == {f"<p>Step {site['version']}</p>"}
        return site["version"]


def kill_at_work(company, server, works):
    goals = [work.acknowledged + 3 for work in works]
    with ThreadPoolExecutor(len(works)) as pool:
        running = [pool.submit(work.go_on) for work in works]
        try:
            wait_until(
                lambda: (
                    any(run.done() for run in running)
                    or all(work.acknowledged >= goal for work, goal in zip(works, goals, strict=True))
                )
            )
            wait_until(lambda: is_being_written(company))
        finally:
            server.kill()
    for run in running:
        run.result()
    wait_until(lambda: not server.holds_its_port())


def test_a_killed_server_keeps_all_that_it_acknowledged_and_nothing_by_half(company, tokens):
    server = company.serve()
    api, owner = server.api(tokens[0]), Owner(server).sign_in()
    works = [kind(api, owner) for kind in (Writes, Records, Approvals, Deploys)]
    for _ in range(KILLS):
        kill_at_work(company, server, works)
        server = company.serve(port=server.port)
        for work in works:
            stored = work.stored()
            # The step under way may have been stored, with no time left to say so.
            assert stored - work.acknowledged in (0, 1), work
            work.acknowledged = stored
        check_nothing_is_half_there(company)
    server.kill()


def kill_command(company, arguments, when):
    command = [sys.executable, MANAGE, *map(str, arguments)]
    with subprocess.Popen(command, env=company.environment, stderr=subprocess.DEVNULL) as process:
        try:
            wait_until(lambda: process.poll() is not None or when())
        finally:
            process.kill()


def write_files(folder, count):
    (folder / "imported").mkdir()
    for number in range(count):
        (folder / "imported" / f"note-{number}.md").write_text(f"Note {number} about herons.\n" * 50)
    return ["import_dossier", folder]


def write_people(folder, count):
    rows = [f"Client {number},client{number}@example.org" for number in range(count)]
    (folder / "people.csv").write_text("\n".join(["name,email", *rows]))
    return ["import_people", folder / "people.csv"]


@pytest.mark.parametrize(
    ("prepare", "count", "rows"),
    [
        (write_files, 200, "dossier_file WHERE key LIKE 'imported/%'"),
        (write_people, 1500, "people_person"),
    ],
)
def test_a_killed_import_leaves_whole_rows_and_can_be_run_again(company, tmp_path, prepare, count, rows):
    def imported():
        return company.column(f"SELECT count(*) FROM {rows}")[0]

    arguments = prepare(tmp_path, count)
    kill_command(company, arguments, when=lambda: imported() and is_being_written(company))
    assert imported() > 0
    check_nothing_is_half_there(company)
    company.run(*arguments)
    assert imported() == count
    check_nothing_is_half_there(company)


def test_a_killed_import_of_records_leaves_all_or_none(company, tmp_path):
    count = 3000
    (tmp_path / "sales.csv").write_text("\n".join(["item,amount", *(f"Vase {n},{n}" for n in range(count))]))
    arguments = ["import_records", "sales", tmp_path / "sales.csv", "--department", "sales"]
    stored = "SELECT count FROM records_module WHERE name = 'sales'"
    looks = deque([False], maxlen=10)

    def is_deep_in_its_transaction():
        looks.append(is_being_written(company))
        return all(looks)

    kill_command(company, arguments, when=is_deep_in_its_transaction)
    wait_until(lambda: not is_being_written(company))
    assert company.column(stored) in ([], [count])
    check_nothing_is_half_there(company)
    company.run(*arguments)
    assert company.column(stored) == [count]
