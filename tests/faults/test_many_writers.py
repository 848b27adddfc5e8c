from functools import partial

from tests.faults.audit import check_nothing_is_half_there
from tests.faults.support import WRITERS, Mcp, outcomes
from tests.support import at_once


def until_it_lands(attempt):
    """Each round has a winner, so nobody needs more rounds than there are writers."""
    for _ in range(WRITERS):
        status, answer = attempt()
        if status == 200:
            return answer["version"]
        assert answer["error"]["code"] == "stale_version", answer
    raise AssertionError("A writer never got its turn.")


def test_of_writers_on_one_base_exactly_one_wins_by_either_door(server, tokens, api):
    doors = [Mcp(server, token) if number % 2 else server.api(token) for number, token in enumerate(tokens)]
    for base in (0, 1):
        write = {"path": "notes/race.md", "base_version": base, "note": "Mine"}
        bodies = [f"Round {base}, writer {number}" for number in range(WRITERS)]
        results = at_once(
            [
                partial(door.call, "write", body=body, **write)
                for door, body in zip(doors, bodies, strict=True)
            ]
        )
        assert outcomes(results) == {"ok": 1, "stale_version": WRITERS - 1}
        winner = next(number for number, (status, _) in enumerate(results) if status < 400)
        assert api.ok("read", path="notes/race.md")["body"] == bodies[winner]


def test_writers_who_read_again_lose_no_line_of_a_file(company, api):
    api.ok("write", path="notes/list.md", body="start", base_version=0, note="Start")

    def add_line(number):
        file = api.ok("read", path="notes/list.md")
        body = f"{file['body']}\nwriter-{number}"
        return api.call("write", path=file["path"], body=body, base_version=file["version"], note="Add")

    versions = at_once([partial(until_it_lands, partial(add_line, number)) for number in range(WRITERS)])
    assert sorted(versions) == list(range(2, WRITERS + 2))
    lines = api.ok("read", path="notes/list.md")["body"].split()
    assert [lines[version - 1] for version in versions] == [f"writer-{number}" for number in range(WRITERS)]
    check_nothing_is_half_there(company)


def test_writers_who_read_again_lose_no_change_to_a_record(company, api):
    id = api.ok("create_record", module="stock", department="sales", data={"count": 0})["id"]

    def add_one():
        record = api.ok("read_record", id=id)
        data = {"count": record["data"]["count"] + 1}
        return api.call("update_record", id=id, base_version=record["version"], data=data)

    at_once([partial(until_it_lands, add_one)] * WRITERS)
    record = api.ok("read_record", id=id)
    assert (record["data"], record["version"]) == ({"count": WRITERS}, WRITERS + 1)
    check_nothing_is_half_there(company)


def test_a_key_sent_by_all_makes_one_module_and_one_record(api):
    create = partial(api.call, "create_record", module="orders", department="sales", key="A1", data={"n": 1})
    assert outcomes(at_once([create] * WRITERS)) == {"ok": 1, "duplicate_key": WRITERS - 1}
    assert api.ok("find_records", module="orders")["total"] == 1


def test_one_agent_gets_the_task(server, tokens, api):
    task = api.ok("create_task", department="sales", title="Count the stock")
    results = at_once([partial(server.api(token).call, "claim_task", id=task["id"]) for token in tokens])
    assert outcomes(results) == {"ok": 1, "task_held": WRITERS - 1}
    assert len({answer.get("error", answer)["held_by"]["name"] for _, answer in results}) == 1


def propose(api, path, body="Always say hello."):
    return api.ok("propose", kind="file_change", path=path, body=body, base_version=0, note="A rule")


def test_a_yes_given_many_times_is_applied_once(company, api, owner):
    proposal = propose(api, "rules/hello.md")
    assert [page.status for page in at_once([partial(owner.decide, proposal)] * WRITERS)] == [302] * WRITERS
    assert api.ok("read_proposal", id=proposal["id"])["applied_version"] == 1
    assert api.ok("read", path="rules/hello.md")["version"] == 1
    check_nothing_is_half_there(company)


def test_of_yes_and_no_together_only_one_side_is_heard(company, api, owner):
    proposal = propose(api, "rules/contested.md")
    decisions = ["yes", "no"] * (WRITERS // 2)
    pages = at_once([partial(owner.decide, proposal, decision) for decision in decisions])
    approved = api.ok("read_proposal", id=proposal["id"])["status"] == "approved"
    assert [page.status for page in pages] == ([302, 200] if approved else [200, 302]) * (WRITERS // 2)
    assert api.call("read", path="rules/contested.md")[0] == (200 if approved else 404)
    check_nothing_is_half_there(company)


def test_of_rival_proposals_approved_together_one_is_applied(api, owner):
    proposals = [propose(api, "rules/rivals.md", f"Wording {number}") for number in range(WRITERS)]
    statuses = [page.status for page in at_once([partial(owner.decide, proposal) for proposal in proposals])]
    assert sorted(statuses) == [200] * (WRITERS - 1) + [302]
    file = api.ok("read", path="rules/rivals.md")
    assert (file["version"], file["body"]) == (1, f"Wording {statuses.index(302)}")
