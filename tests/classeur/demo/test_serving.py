import re
import sqlite3
from contextlib import closing

from django.contrib.auth.hashers import PBKDF2PasswordHasher


def test_the_demo_has_its_own_home_which_a_second_start_reuses(installation, tmp_path):
    real = tmp_path / "real.sqlite3"
    installation.environment |= {"DATABASE_URL": f"sqlite:///{real}", "CLASSEUR_URL": "https://real.example"}

    def start():
        server = installation.serve("--demo", "--language", "fr", "--workers", "1")
        server.kill()
        printed = server.log.read_text()
        assert "inventés" in printed
        assert f"{server.url}/admin/" in printed
        with closing(sqlite3.connect(tmp_path / "home-demo/fr/classeur.sqlite3")) as database:
            accounts = dict(database.execute("SELECT email, password FROM office_user"))
        # The owner and a staff member.
        assert len(accounts) == 2
        for email, hashed in accounts.items():
            assert email in printed
            assert PBKDF2PasswordHasher().verify(re.search(r"Mot de passe\s: (\S+)", printed)[1], hashed)
        return accounts

    assert start() == start()
    assert not real.exists()


def test_a_language_without_the_demo_is_refused(installation):
    done = installation.run("serve", "--language", "fr", check=False)

    assert (done.returncode, "--demo" in done.stderr) == (1, True)
