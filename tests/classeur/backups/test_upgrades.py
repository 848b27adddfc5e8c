from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.classeur.backups.support import manifest_of, tables_in
from tests.support.server import POSTGRESQL, Installation

UPGRADE = ["shell", "--no-imports", "-c", "from classeur.upgrade import upgrade; upgrade()"]
LATER_MIGRATION = ["mfa", "0002_authenticator_timestamps"]


def test_an_older_database_is_backed_up_upgraded_once_and_restorable(backup, installation, tmp_path):
    installation.run("restore", backup)
    installation.run("migrate", "mfa", "0001")
    installation.run("backup", older := tmp_path / "older.zip")
    assert LATER_MIGRATION not in manifest_of(older)["migrations"]

    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _server: installation.run(*UPGRADE), range(2)))
    kept = [manifest_of(path)["tables"] for path in installation.home.glob("backups/before-upgrade-*")]
    assert kept == ([] if POSTGRESQL else [manifest_of(older)["tables"]])

    later = Installation(tmp_path / "later", postgresql=None)
    later.run("restore", older)
    later.run("backup", tmp_path / "later.zip")
    assert manifest_of(tmp_path / "later.zip")["migrations"] == manifest_of(backup)["migrations"]
    assert tables_in(tmp_path / "later.zip") == tables_in(backup)


@pytest.mark.skipif(not POSTGRESQL, reason="Only PostgreSQL is shared by servers.")
def test_servers_that_start_together_on_a_new_database_both_succeed(installation):
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda _server: installation.run(*UPGRADE, check=False), range(2)))
    assert [run.stderr for run in runs] == ["", ""]
