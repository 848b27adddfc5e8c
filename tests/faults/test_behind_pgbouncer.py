"""A real PgBouncer in transaction mode, which resets the session after each transaction.

So whatever relies on a session fails every time here, and not only when the pool is busy.
"""

import os
import shutil
import subprocess
import zipfile
from functools import partial

import pytest
from psycopg.conninfo import conninfo_to_dict

from tests.faults.audit import check_nothing_is_half_there
from tests.faults.support import is_listening, outcomes, wait_until
from tests.support import at_once
from tests.support.server import POSTGRESQL, Installation, free_port

pytestmark = pytest.mark.skipif(not POSTGRESQL, reason="Needs DATABASE_URL")

SETTINGS = """
[databases]
* = {target}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 4
server_reset_query_always = 1
"""
# More than one fetch holds.
RECORDS = 300


@pytest.fixture(scope="module")
def pgbouncer(tmp_path_factory):
    """Its port."""
    program = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
    if program is None:
        (pytest.fail if os.environ.get("REQUIRE_TEST_TOOLS") else pytest.skip)("No pgbouncer on PATH.")
    address = conninfo_to_dict(POSTGRESQL)
    target = " ".join(
        f"{key}='{address[key]}'" for key in address.keys() & {"host", "port", "user", "password"}
    )
    port, settings = free_port(), tmp_path_factory.mktemp("pgbouncer") / "pgbouncer.ini"
    settings.write_text(SETTINGS.format(target=target, port=port))
    # It refuses to run as root.
    user = ["--user", "nobody"] if os.getuid() == 0 else []
    with subprocess.Popen([program, "--quiet", *user, settings]) as process:
        try:
            wait_until(lambda: process.poll() is not None or is_listening(port))
            assert process.poll() is None
            yield port
        finally:
            process.kill()


def behind(pgbouncer, folder):
    installation = Installation(folder)
    installation.environment["DATABASE_URL"] = f"postgres://any@127.0.0.1:{pgbouncer}/{installation.database}"
    return installation


@pytest.fixture(scope="module")
def company(pgbouncer, tmp_path_factory):
    installation = behind(pgbouncer, tmp_path_factory.mktemp("company"))
    yield installation
    installation.close()


@pytest.fixture(scope="module")
def tokens(company):
    """The migrations go through the pool too."""
    return [company.set_up()]


@pytest.fixture(scope="module")
def server(company, tokens):
    return company.serve("--workers", "1")


@pytest.fixture(scope="module", autouse=True)
def contents(api):
    api.ok("write", path="notes/heron.md", body="A heron.", base_version=0, note="First")
    rows = [{"data": {"amount": number}} for number in range(RECORDS)]
    api.ok("save_records", module="sales", department="finance", rows=rows)
    api.ok(
        "create_record", module="visits", department="finance", data={"n": 1}, person={"name": "Inès Morvan"}
    )


def test_agents_search_count_and_query(api):
    assert [found["path"] for found in api.ok("read", search="herons")["results"]] == ["notes/heron.md"]
    assert api.ok("find_records", module="sales", where={"amount": {"gte": 10}})["total"] == RECORDS - 10
    assert api.ok("query", sql="SELECT count(*) FROM sales")["rows"] == [[RECORDS]]
    assert api.ok("briefing")["today"]


def test_writers_still_take_turns(company, api):
    write = partial(api.call, "write", path="notes/race.md", body="Mine.", base_version=0, note="Race")
    assert outcomes(at_once([write] * 12)) == {"ok": 1, "stale_version": 11}
    check_nothing_is_half_there(company)


def test_the_owner_sees_the_dashboard_and_a_module(owner):
    assert "/sales/" in owner.get("/admin/").text
    assert owner.get("/admin/records/in/sales/").status == 200


def test_everything_is_exported(company, tmp_path):
    company.run("export_dossier", tmp_path / "dossier.zip")
    company.run("export_records", "sales", tmp_path / "sales.jsonl")
    company.run("export_people", tmp_path / "people.csv")
    with zipfile.ZipFile(tmp_path / "dossier.zip") as archive:
        assert archive.read("notes/heron.md") == b"A heron."
    assert len((tmp_path / "sales.jsonl").read_text().splitlines()) == RECORDS
    assert "Inès Morvan" in (tmp_path / "people.csv").read_text()


def test_a_backup_is_made_and_restored(company, pgbouncer, tmp_path):
    company.run("backup", tmp_path / "all.zip")
    restored = behind(pgbouncer, tmp_path)
    try:
        restored.run("restore", tmp_path / "all.zip")
        assert restored.column("SELECT count(*) FROM records_record") == [RECORDS + 1]
    finally:
        restored.close()
