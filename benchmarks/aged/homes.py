"""Filling takes minutes, so a filled installation is kept under .bench, and each run works on a copy."""

import hashlib
import shutil
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import psycopg
from django.utils import timezone

from benchmarks.measuring import progress
from benchmarks.servers import CALLS_A_MINUTE, TOOLS, Filled
from tests.support.server import POSTGRESQL, Installation

SCALES = (1, 10)
_ROOT = Path(__file__).parents[2]
_MADE_FROM = ["*/migrations/*.py", "*/*/migrations/*.py", "benchmarks/corpus.py"]
_MADE_FROM += ["benchmarks/aged/company.py", "benchmarks/aged/bulk.py"]


def copy_of_aged(folder: Path, scale: int, postgresql: str | None = POSTGRESQL) -> Filled:
    """The caller closes the installation."""
    place = TOOLS / "aged" / f"{'postgresql' if postgresql else 'sqlite'}-{scale}"
    kept = SimpleNamespace(home=place / "home", database=f"classeur_aged_{scale}")
    key = place / "key"
    if not (
        key.exists() and key.read_text() == _key() and (not postgresql or _has(postgresql, kept.database))
    ):
        shutil.rmtree(place, ignore_errors=True)
        place.mkdir(parents=True)
        if postgresql:
            _move_to(postgresql, kept.database, place, scale)
        else:
            _fill(place, scale)
        key.write_text(_key())
    installation = Installation(folder, postgresql, copy_of=kept)
    installation.environment["CLASSEUR_RATE_LIMIT"] = str(CALLS_A_MINUTE)
    return Filled(installation, (place / "token").read_text())


def count_todays_backup_as_taken(installation: Installation) -> None:
    """Or it would run beside what is timed."""
    (backups := installation.home / "backups").mkdir(exist_ok=True)
    (backups / f"daily-{timezone.now():%Y-%m-%d}-000000.zip").touch()


def _key() -> str:
    """Changes with the schema and with the filler."""
    sources = sorted(path for pattern in _MADE_FROM for path in _ROOT.glob(pattern))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


def _has(postgresql: str, database: str) -> bool:
    with psycopg.connect(postgresql) as connection:
        return bool(connection.execute("SELECT FROM pg_database WHERE datname = %s", [database]).rowcount)


def _fill(place: Path, scale: int) -> None:
    progress(f"Ageing a company at scale {scale}, which is kept for later runs")
    installation = Installation(place, postgresql=None)
    (place / "token").write_text(installation.set_up())
    installation.run("shell", "-c", f"from benchmarks.aged import company; company.fill({scale})")


def _move_to(postgresql: str, database: str, place: Path, scale: int) -> None:
    """By a backup of SQLite's, which is quicker than filling, and leaves the very same rows."""
    with TemporaryDirectory(dir=place) as scratch, closing(Installation(place, postgresql)) as installation:
        source, token = copy_of_aged(Path(scratch), scale, postgresql=None)
        progress(f"Moving the company at scale {scale} to PostgreSQL, where it is kept for later runs")
        (place / "token").write_text(token)
        source.run("backup", f"{scratch}/all.zip")
        installation.run("restore", f"{scratch}/all.zip")
        with installation.connect() as connection:
            # What autovacuum would have done over the years.
            connection.execute("VACUUM")
        with psycopg.connect(postgresql, autocommit=True) as connection:
            connection.execute(f"DROP DATABASE IF EXISTS {database}")
            connection.execute(f"CREATE DATABASE {database} TEMPLATE {installation.database}")
