"""The Caddyfile that we ship, on loopback and over plain HTTP, so that it asks for no certificate."""

import json
import os
import shutil
import subprocess
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from tests.faults.support import MIB, Mcp, Owner, half_sent, is_listening, send, wait_until
from tests.support.server import MANAGE, RemoteApi, free_port


@pytest.fixture(scope="module")
def caddy(company, tmp_path_factory):
    program = shutil.which("caddy")
    if program is None:
        (pytest.fail if os.environ.get("REQUIRE_TEST_TOOLS") else pytest.skip)("No caddy on PATH.")
    company.environment["CLASSEUR_STALL_SECONDS"] = "3"
    server, port, home = company.serve("--workers", "1"), free_port(), tmp_path_factory.mktemp("caddy")
    environment = {
        "HOME": str(home),
        "DOMAIN": f"http://127.0.0.1:{port}",
        "UPSTREAM": f"127.0.0.1:{server.port}",
    }
    adapt = [program, "adapt", "--config", MANAGE.with_name("Caddyfile")]
    config = json.loads(subprocess.check_output(adapt, env=environment))
    config["admin"] = {"disabled": True}
    [site] = config["apps"]["http"]["servers"].values()
    site.update(listen=[f"127.0.0.1:{port}"], automatic_https={"disable": True})
    (home / "caddy.json").write_text(json.dumps(config))
    with subprocess.Popen([program, "run", "--config", home / "caddy.json"], env=environment) as process:
        try:
            wait_until(lambda: process.poll() is not None or is_listening(port))
            yield SimpleNamespace(port=port, behind=server)
        finally:
            process.kill()


def test_agents_and_the_owner_get_through(caddy, tokens):
    write = {"path": "notes/a.md", "body": "A heron.", "base_version": 0, "note": "First"}
    RemoteApi(caddy.port, tokens[0]).ok("write", **write)
    assert Mcp(caddy, tokens[0]).ok("read", path="notes/a.md")["body"] == "A heron."
    card = b"BEGIN:VCARD\r\nVERSION:3.0\r\nFN:Client\r\nEND:VCARD\r\n".ljust(MIB)
    assert Owner(caddy).sign_in().upload("/admin/people/import/", "people.vcf", card).status == 302


def test_half_sent_forms_stop_nobody_and_are_ended(caddy):
    headers = {
        "Content-Type": "application/x-www-form-urlencoded",
        "Content-Length": 50_000,
        "Cookie": f"csrftoken={'a' * 32}",
    }
    with ExitStack() as still_open:
        stalled = [
            still_open.enter_context(half_sent(caddy.port, "POST", "/admin/login/", headers, b"a" * 10_000))
            for _ in range(30)
        ]
        assert send(caddy, "GET", "/healthz").status == 200
        assert {connection.recv(12) for connection in stalled} == {b"HTTP/1.1 408"}
    assert "ERROR" not in caddy.behind.log.read_text()
