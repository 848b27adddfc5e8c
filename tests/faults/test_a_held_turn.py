"""Another process holds the writers' turn, as a long command or a stuck one would."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from office.transactions import ADVISORY_LOCK
from tests.faults.support import Mcp, outcomes, send

LIMIT = 100
QUEUED = 60


@pytest.fixture(scope="module")
def server(company):
    company.environment["CLASSEUR_RATE_LIMIT"] = str(LIMIT)
    return company.serve("--workers", "1")


@contextmanager
def turn_held(company):
    with company.connect() as other:
        other.execute(
            f"SELECT pg_advisory_lock({ADVISORY_LOCK})" if company.postgresql else "BEGIN IMMEDIATE"
        )
        yield


def write(door, name):
    return door.call("write", path=f"notes/{name}.md", body="A heron.", base_version=0, note="First")


def test_reads_are_answered_while_writers_queue_and_writers_are_told_to_try_later(
    company, server, api, tokens, owner
):
    write(api, "heron")
    api.ok("create_record", module="sales", department="sales", data={"amount": 3, "date": "2026-01-05"})
    doors = [server.api(tokens[1]), Mcp(server, tokens[2])]
    with ThreadPoolExecutor(QUEUED + 8) as pool, turn_held(company):
        writes = [pool.submit(write, doors[n % 2], f"held-{n}") for n in range(QUEUED)]
        forms = [pool.submit(owner.post, "/admin/login/", csrfmiddlewaretoken="a" * 64) for _ in range(4)]
        forms += [pool.submit(send, server, "POST", "/oauth/token", "a=b") for _ in range(4)]
        # These agents have never called, so there is a call to note and a count to start.
        for reader in (server.api(tokens[3]), Mcp(server, tokens[4])):
            assert reader.ok("read", path="notes/heron.md")["body"] == "A heron."
            assert reader.ok("read", search="heron")["results"]
            assert reader.ok("briefing")["files"]
        assert owner.get("/admin/").status == 200
        assert send(server, "GET", "/healthz").status == 200
        assert not any(queued.done() for queued in writes + forms)

        assert outcomes(queued.result() for queued in writes) == {"unavailable": QUEUED}
        assert {form.result().status for form in forms} == {503}
    assert write(api, "held-0")[0] == 201
    assert "Traceback" not in server.log.read_text()


def test_writers_that_queued_go_through_once_the_turn_is_free(company, server, tokens):
    with ThreadPoolExecutor(20) as pool:
        with turn_held(company):
            writes = [pool.submit(write, server.api(tokens[5]), f"freed-{n}") for n in range(20)]
            server.api(tokens[6]).ok("briefing")
            assert not any(queued.done() for queued in writes)
        assert outcomes(queued.result() for queued in writes) == {"ok": 20}


def test_the_rate_limit_holds_and_calls_made_meanwhile_count(company, server, tokens):
    always, partly = server.api(tokens[7]), server.api(tokens[8])
    with turn_held(company):
        assert outcomes(always.call("find_people") for _ in range(LIMIT + 1)) == {
            "ok": LIMIT,
            "rate_limited": 1,
        }
        calls = [partly.call("find_people") for _ in range(LIMIT // 2)]
    calls += [partly.call("find_people") for _ in range(LIMIT // 2 + 1)]
    assert outcomes(calls) == {"ok": LIMIT, "rate_limited": 1}
    assert LIMIT in company.column("SELECT granted FROM office_callcount")
