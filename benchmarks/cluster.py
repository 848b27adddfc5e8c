"""A PostgreSQL server with stock settings, fsync included, for as long as a benchmark runs."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.measuring import progress
from benchmarks.servers import TOOLS
from tests.support.server import POSTGRESQL, free_port

# Kept from run to run, with the aged companies that it holds.
DATA = TOOLS / "postgresql"
_OR_ELSE = "Or set DATABASE_URL to a server on which you may create databases."


@contextmanager
def postgresql() -> Iterator[str]:
    """Its address. DATABASE_URL's server serves instead, if there is one."""
    if POSTGRESQL:
        yield POSTGRESQL
        return
    programs, port = _programs(), free_port()
    # PostgreSQL refuses to run as root.
    user = "postgres" if os.getuid() == 0 else None

    def run(program: str, *arguments: str | Path) -> None:
        command = [programs / program, "--pgdata", DATA, *arguments]
        done = subprocess.run(command, user=user, cwd="/", capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(f"{program} failed in {DATA}:\n{done.stderr}Mend that. {_OR_ELSE}")

    progress("Starting PostgreSQL")
    if not (DATA / "PG_VERSION").exists():
        DATA.mkdir(parents=True, exist_ok=True)
        if user:
            shutil.chown(DATA, user)
        run("initdb", "--auth=trust", "--username=postgres", "--encoding=UTF8", "--locale=C.UTF-8")
    run("pg_ctl", "start", "--log", DATA / "server.log", "--options", f"-h 127.0.0.1 -p {port} -k ''")
    try:
        yield f"postgres://postgres@127.0.0.1:{port}/postgres"
    finally:
        run("pg_ctl", "stop")


def _programs() -> Path:
    # Debian keeps them off the PATH, in a folder for each version.
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    if not (initdb := shutil.which("initdb") or next(reversed(debian), None)):
        raise SystemExit(f"This part needs PostgreSQL's initdb and pg_ctl: install them. {_OR_ELSE}")
    return Path(initdb).parent
