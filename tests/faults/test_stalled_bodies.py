import socket
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from select import poll

import pytest

from tests.faults.support import MIB, bearer, half_sent, send, wait_until

FORM = {"Content-Type": "application/x-www-form-urlencoded", "Cookie": f"csrftoken={'a' * 32}"}
FILES = {**FORM, "Content-Type": "multipart/form-data; boundary=x"}
CHUNKED = {"Transfer-Encoding": "chunked"}


@pytest.fixture(scope="module")
def server(company):
    company.environment["CLASSEUR_STALL_SECONDS"] = "2"
    return company.serve("--workers", "1")


def stalls(token):
    """Requests that Classeur has no reason to refuse before their end, and the part that is sent."""
    part = b" " * MIB
    chunk = b"100000\r\n" + part + b"\r\n"
    return [
        ("POST", "/admin/login/", {**FORM, "Content-Length": 100}, b"a="),
        ("POST", "/admin/login/", {**FORM, "Content-Length": 2 * MIB}, part),
        ("POST", "/admin/login/", {**FORM, **CHUNKED}, chunk),
        ("POST", "/admin/people/import/", {**FILES, "Content-Length": 40 * MIB}, part),
        ("POST", "/admin/people/import/", {**FILES, **CHUNKED}, chunk),
        ("POST", "/oauth/token", {**FORM, "Content-Length": 100}, b""),
        ("PUT", "/api/v1/files", {**bearer(token), "Content-Length": 100}, b"{"),
        ("POST", "/api/v1/sites/deploy", {**bearer(token), **CHUNKED}, chunk),
        ("POST", "/mcp", {**bearer(token), "Content-Length": 30 * MIB}, part),
    ]


def memory(process):
    return int(Path(f"/proc/{process}/status").read_text().split("VmRSS:")[1].split()[0]) * 1024


def until_closed(connection):
    with connection.makefile("rb") as stream:
        return stream.read()


@pytest.mark.skipif(sys.platform != "linux", reason="Finds the worker in /proc")
def test_others_are_served_beside_two_hundred_stalled_bodies(company, tokens, monkeypatch):
    monkeypatch.setitem(company.environment, "CLASSEUR_STALL_SECONDS", "600")
    server = company.serve("--workers", "1")
    api, [worker] = server.api(tokens[0]), server.workers()
    api.ok("briefing")
    before = memory(worker)
    with ExitStack() as still_open:
        answers = poll()
        for stall in (stalls(api.token) * 23)[:200]:
            answers.register(still_open.enter_context(half_sent(server.port, *stall)), 1)
        api.ok("write", path="notes/a.md", body="A heron.", base_version=0, note="First")
        assert api.ok("read", path="notes/a.md")["body"] == "A heron."
        assert send(server, "GET", "/admin/login/").status == 200
        assert send(server, "GET", "/healthz").status == 200
        assert not answers.poll(0)
        # They have sent over 130 MiB.
        assert memory(worker) - before < 100 * MIB
    wait_until(lambda: len(list(Path(f"/proc/{worker}/task").iterdir())) < 40)
    api.ok("briefing")
    assert "Traceback" not in server.log.read_text()
    server.kill()


def test_a_stalled_body_is_ended_and_logs_no_error(server, api):
    with ExitStack() as still_open:
        stalled = [still_open.enter_context(half_sent(server.port, *stall)) for stall in stalls(api.token)]
        refused = still_open.enter_context(half_sent(server.port, "POST", "/mcp", CHUNKED, b""))
        assert {until_closed(connection)[:12] for connection in stalled} == {b"HTTP/1.1 408"}
        assert until_closed(refused).startswith(b"HTTP/1.1 401")
    assert "ERROR" not in server.log.read_text()


def test_a_body_whose_sender_left_logs_no_error(server, api):
    for stall in stalls(api.token):
        with half_sent(server.port, *stall) as connection:
            connection.shutdown(socket.SHUT_WR)
            assert not until_closed(connection).startswith((b"HTTP/1.1 2", b"HTTP/1.1 5"))
    api.ok("briefing")
    assert "ERROR" not in server.log.read_text()


def test_an_upload_that_keeps_moving_may_take_longer_than_a_stall(owner):
    def slowly(body):
        for start in range(0, len(body), 50_000):
            yield body[start : start + 50_000]
            time.sleep(0.4)

    card = b"BEGIN:VCARD\r\nVERSION:3.0\r\nFN:Client\r\nEND:VCARD\r\n"
    assert owner.upload("/admin/people/import/", "people.vcf", card.ljust(400_000), slowly).status == 302
