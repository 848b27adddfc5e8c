from functools import partial
from itertools import cycle, islice

import pytest

from approvals.proposing import PENDING_LIMIT
from records.models import MODULE_CAPACITY
from tests.faults.audit import check_nothing_is_half_there
from tests.faults.support import WRITERS, bearer, outcomes, send
from tests.support import at_once


@pytest.fixture(scope="module")
def servers(company, server):
    return [server, company.serve("--workers", "1")]


@pytest.fixture
def both(servers, tokens):
    return [server.api(tokens[0]) for server in servers]


def spread(apis, operation, calls):
    return at_once([partial(api.call, operation, **arguments) for api, arguments in zip(cycle(apis), calls)])


def test_a_version_has_one_winner_and_both_servers_show_it(both):
    write = {"path": "notes/a.md", "note": "Mine"}
    for base in range(3):
        calls = [{**write, "base_version": base, "body": f"heron{base}x {n}"} for n in range(WRITERS)]
        assert outcomes(spread(both, "write", calls)) == {"ok": 1, "stale_version": WRITERS - 1}
        assert both[0].ok("read", path="notes/a.md") == both[1].ok("read", path="notes/a.md")
        assert [len(api.ok("read", search=f"heron{base}x")["results"]) for api in both] == [1, 1]


def test_a_sum_on_one_server_follows_a_change_on_the_other(both):
    for count, writer in enumerate(both * 2, start=1):
        writer.ok("create_record", module="takings", department="sales", data={"amount": 1})
        for reader in both:
            assert reader.ok("summarize_records", module="takings", sum="amount")["groups"][0]["sum"] == str(
                count
            )


def test_a_task_has_one_holder_who_can_release_it_anywhere(servers, tokens, api):
    id = api.ok("create_task", department="sales", title="Count the stock")["id"]
    agents = [server.api(token) for server, token in zip(cycle(servers), tokens)]
    results = spread(agents, "claim_task", [{"id": id}] * WRITERS)
    assert outcomes(results) == {"ok": 1, "task_held": WRITERS - 1}
    holder = [status for status, _ in results].index(200)
    assert servers[(holder + 1) % 2].api(tokens[holder]).ok("release_task", id=id)["status"] == "open"


def test_a_yes_sent_to_both_is_applied_once(company, servers, api, owner):
    proposal = api.ok(
        "propose", kind="file_change", path="rules/a.md", body="Be kind.", base_version=0, note="A"
    )
    pages = at_once([partial(owner.at(server).decide, proposal) for server in servers * 8])
    assert {page.status for page in pages} == {302}
    assert api.ok("read", path="rules/a.md")["version"] == 1
    check_nothing_is_half_there(company)


def test_a_module_fills_to_its_cap_and_no_further(company, both, tmp_path):
    (tmp_path / "stock.csv").write_text(
        "\n".join(["item", *(f"Vase {n}" for n in range(MODULE_CAPACITY - 5))])
    )
    company.run("import_records", "stock", tmp_path / "stock.csv", "--department", "sales")
    results = spread(both, "create_record", [{"module": "stock", "data": {"item": "Bowl"}}] * WRITERS)
    assert outcomes(results) == {"ok": 5, "module_full": WRITERS - 5}
    assert [api.ok("find_records", module="stock")["total"] for api in both] == [MODULE_CAPACITY] * 2


def test_an_agent_has_one_allowance_of_pending_proposals(servers, tokens):
    agents = [server.api(tokens[1]) for server in servers]
    change = {"kind": "file_change", "path": "rules/b.md", "base_version": 0, "note": "A rule"}
    calls = ({**change, "body": f"Wording {n}"} for n in range(PENDING_LIMIT - 5 + WRITERS))
    for arguments in islice(calls, PENDING_LIMIT - 5):
        agents[0].ok("propose", **arguments)
    assert outcomes(spread(agents, "propose", calls)) == {"ok": 5, "limit_reached": WRITERS - 5}


def test_a_token_revoked_on_one_server_is_dead_at_once_on_all(company, servers, tokens, owner):
    agents = [server.api(tokens[2]) for server in servers]
    reads = [{"path": "direction.md"}] * WRITERS
    assert outcomes(spread(agents, "read", reads)) == {"ok": WRITERS}
    (id,) = company.column("SELECT id FROM office_actor WHERE name = 'Agent 2'")
    assert owner.post(f"/admin/agents/{id}/revoke/").status == 302
    assert outcomes(spread(agents, "read", reads)) == {"unauthenticated": WRITERS}


def test_the_rate_limit_counts_calls_to_every_server(company, tokens, monkeypatch):
    monkeypatch.setitem(company.environment, "CLASSEUR_RATE_LIMIT", "10")
    servers = [company.serve("--workers", "1") for _ in range(2)]
    answers = [send(server, "GET", "/api/v1/tasks", headers=bearer(tokens[3])) for server in servers * 7]
    assert [answer.status for answer in answers] == [200] * 10 + [429] * 4
    assert 0 < int(answers[-1].headers["Retry-After"]) <= 60
    servers[0].api(tokens[4]).ok("list_tasks")
