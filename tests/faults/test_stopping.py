import http.client
import os
import signal
import sys
from contextlib import closing, suppress

import pytest

from tests.faults.support import wait_until


@pytest.mark.parametrize(
    "stop",
    [lambda pid: os.kill(pid, signal.SIGTERM), lambda pid: os.killpg(pid, signal.SIGINT)],
    ids=["SIGTERM", "Ctrl-C"],
)
def test_the_server_stops_cleanly_while_clients_keep_their_connections(company, stop):
    server = company.serve()
    with closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)) as idle:
        idle.request("GET", "/healthz")
        idle.getresponse().read()
        stop(server.process.pid)
        assert server.process.wait(timeout=60) == 0
    assert not server.holds_its_port()
    assert "Traceback" not in server.log.read_text()


@pytest.mark.skipif(sys.platform != "linux", reason="Finds the workers in /proc")
def test_a_killed_worker_is_replaced_and_a_killed_parent_takes_its_workers_with_it(company, tokens):
    server = company.serve()
    wait_until(lambda: server.listeners() == 2)
    victim = server.workers()[0]
    os.kill(victim, signal.SIGKILL)
    wait_until(lambda: len(set(server.workers()) - {victim}) == 2 and server.listeners() == 2)
    server.api(tokens[0]).ok("briefing")

    server.process.kill()
    try:
        wait_until(lambda: not server.holds_its_port(), seconds=60)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(server.process.pid, signal.SIGKILL)
    company.serve(port=server.port).api(tokens[0]).ok("briefing")
