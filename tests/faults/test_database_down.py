import json
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from urllib.parse import urlsplit

import pytest

from tests.faults.audit import check_nothing_is_half_there
from tests.faults.relay import Relay
from tests.faults.support import WRITERS, Mcp, outcomes, send, wait_until
from tests.support import at_once
from tests.support.server import POSTGRESQL

pytestmark = pytest.mark.skipif(not POSTGRESQL, reason="Needs DATABASE_URL")


@pytest.fixture(scope="module")
def relay(company):
    address = urlsplit(company.environment["DATABASE_URL"])
    with Relay(address.hostname, address.port or 5432) as relay:
        user, at, _host = address.netloc.rpartition("@")
        company.environment["DATABASE_URL"] = address._replace(
            netloc=f"{user}{at}127.0.0.1:{relay.port}"
        ).geturl()
        yield relay
        relay.shutdown()


@pytest.fixture(scope="module")
def server(company, relay):
    return company.serve()


def test_every_door_says_unavailable_then_works_again(server, relay, api, owner, tokens):
    mcp = Mcp(server, tokens[0])
    api.ok("deploy_site", site="main", files={"index.html": "<p>Hi</p>"}, base_version=0, note="Go")
    write = {"path": "notes/a.md", "body": "A heron.", "base_version": 0, "note": "First"}
    pages, documents = ["/admin/", "/admin/proposals/", "/sites/main/"], ["/healthz", "/api/v1/openapi.json"]
    with relay.cut():
        for agent in (api, mcp):
            agent.refused("unavailable", "read", path="direction.md")
            agent.refused("unavailable", "write", **write)
        for url in documents:
            answer = send(server, "GET", url)
            assert (answer.status, json.loads(answer.text)["error"]["code"]) == (503, "unavailable")
        for url in pages:
            page = owner.get(url)
            assert page.status == 503
            assert "Nothing is lost" in page.text
    assert mcp.ok("write", **write)["version"] == 1
    assert [owner.get(url).status for url in pages + documents] == [200] * 5
    assert "Traceback" not in server.log.read_text()


def test_no_call_fails_on_a_connection_that_broke_while_it_was_idle(relay, api):
    reads = [partial(api.call, "read", path="direction.md")] * WRITERS
    at_once(reads)
    with relay.cut():
        pass
    assert outcomes(at_once(reads)) == {"ok": WRITERS}


def test_a_write_that_is_cut_in_its_transaction_leaves_nothing(company, relay, api):
    write = {"path": "cut/a.md", "body": "A heron.", "base_version": 0, "note": "First"}
    blocked = (
        "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'relation'"
    )
    with ThreadPoolExecutor(1) as pool, company.connect() as other, other.transaction():
        # The write then stops after its row and its history, before its search entry.
        other.execute("LOCK dossier_searchentry")
        refusal = pool.submit(api.refused, "unavailable", "write", **write)
        wait_until(lambda: company.column(blocked))
        with relay.cut():
            refusal.result()
    assert api.ok("write", **write)["version"] == 1
    check_nothing_is_half_there(company)
