import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.faults.support import Owner, wait_until
from tests.support.server import POSTGRESQL


@pytest.mark.skipif(bool(POSTGRESQL), reason="about SQLite's own files")
def test_a_restarted_server_finishes_the_purge(installation):
    token = installation.set_up()
    home = Path(installation.environment["CLASSEUR_HOME"])
    server = installation.serve()
    wait_until(lambda: list(home.glob("backups/daily-*.zip")))
    server.api(token).ok("write", path="a.md", body="Say Tilleul-4747", base_version=0, note="A note")

    with closing(sqlite3.connect(home / "classeur.sqlite3", isolation_level=None)) as backup:
        backup.execute("BEGIN").execute("SELECT count(*) FROM dossier_file").fetchall()
        owner = Owner(server).sign_in()
        page = owner.follow(owner.post("/admin/guard/purge/", value="Tilleul-4747", understood="on"))
        assert "may keep a copy for now" in page.text
        server.api(token).ok("write", path="b.md", body="Agents go on", base_version=0, note="A note")
        server.kill()
        # It stays connected, as SQLite would empty the log by itself when the last connection closes.
        backup.rollback()
        installation.serve()
        wait_until(lambda: not list(home.glob("wiping/*.*")))
        files = [file for file in home.rglob("*") if file.is_file()]
        assert [file.name for file in files if b"tilleul" in file.read_bytes().lower()] == []
