"""A whole installation, run as users run it: its own home and database, commands and server processes."""

import http.client
import json
import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import time
import uuid
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest

from tests.support import OWNER_EMAIL, PASSWORD
from tests.support.api import Calls, http_request

MANAGE = Path(__file__).parents[2] / "manage.py"
POSTGRESQL = os.environ.get("DATABASE_URL")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class RemoteApi(Calls):
    def __init__(self, port, token):
        self.port = port
        self.token = token

    def call(self, operation, /, **arguments):
        method, url, body = http_request(operation, arguments)
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        try:
            connection.request(method, url, body or None, {"Authorization": f"Bearer {self.token}"})
            response = connection.getresponse()
            return response.status, json.loads(response.read())
        finally:
            connection.close()


class Server:
    def __init__(self, installation, *arguments, port=None, **popen):
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = installation.home.with_name(f"server-{uuid.uuid4().hex}.log")
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [sys.executable, MANAGE, "serve", "--port", str(self.port), *arguments],
                env=installation.environment,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **popen,
            )

    def wait_until_ready(self):
        for _ in range(1200):
            assert self.process.poll() is None, self.log.read_text()
            connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
            with suppress(OSError):
                connection.request("GET", "/healthz")
                if connection.getresponse().status == 200:
                    return connection.close()
            time.sleep(0.1)
        raise AssertionError(self.log.read_text())

    def api(self, token):
        return RemoteApi(self.port, token)

    def workers(self):
        """Their process ids. Linux only."""
        pid = self.process.pid
        return [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]

    def listeners(self):
        """How many workers have finished starting, which is when each opens its own socket. Linux only."""
        sockets = Path("/proc/net/tcp").read_text().splitlines()
        return len({line.split()[9] for line in sockets if f":{self.port:04X} 00000000:0000 0A " in line})

    def holds_its_port(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def kill(self):
        """kill -9, workers included."""
        if self.process.returncode is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()


class Installation:
    def __init__(self, folder, postgresql=POSTGRESQL, copy_of=None):
        folder.mkdir(parents=True, exist_ok=True)
        self.home = folder / "home"
        self.servers = []
        self.postgresql = postgresql
        self.database = f"classeur_{uuid.uuid4().hex}"
        inherited = {
            k: v for k, v in os.environ.items() if not k.startswith(("DJANGO_", "DATABASE_", "CLASSEUR_"))
        }
        self.environment = {**inherited, "CLASSEUR_HOME": str(self.home), "CLASSEUR_OWNER_PASSWORD": PASSWORD}
        if copy_of:
            shutil.copytree(copy_of.home, self.home)
        if postgresql:
            template = f" TEMPLATE {copy_of.database}" if copy_of else ""
            self._administer(f"CREATE DATABASE {self.database}{template}")
            self.environment["DATABASE_URL"] = urlsplit(postgresql)._replace(path=self.database).geturl()

    def run(self, *arguments, check=True):
        done = subprocess.run(
            [sys.executable, MANAGE, *map(str, arguments)],
            env=self.environment,
            capture_output=True,
            text=True,
            stdin=subprocess.DEVNULL,
        )
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done

    def connect(self):
        """Straight to its database, to see what is really stored."""
        if self.postgresql:
            return closing(psycopg.connect(self.postgresql, dbname=self.database, autocommit=True))
        return closing(sqlite3.connect(self.home / "classeur.sqlite3", timeout=60, isolation_level=None))

    def column(self, query):
        with self.connect() as connection:
            return [row[0] for row in connection.execute(query)]

    def set_up(self, language="en"):
        """Makes the company and an agent, and gives the agent's token."""
        self.run(
            "init",
            "--company",
            "Atelier Brumelle",
            "--owner",
            OWNER_EMAIL,
            "--language",
            language,
            "--region",
            "FR",
        )
        return self.run("add_agent", "Claude").stdout.split()[-1]

    def serve(self, *arguments, **options):
        server = Server(self, *arguments, **options)
        self.servers.append(server)
        server.wait_until_ready()
        return server

    def close(self):
        for server in self.servers:
            server.kill()
        if self.postgresql:
            self._administer(f"DROP DATABASE {self.database} WITH (FORCE)")

    def _administer(self, statement):
        with psycopg.connect(self.postgresql, autocommit=True) as connection:
            connection.execute(statement)


@pytest.fixture
def installation(tmp_path):
    installation = Installation(tmp_path)
    yield installation
    installation.close()
