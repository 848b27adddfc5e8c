"""Generated calls seldom name a file or a record that exists. These do, and have one odd argument each."""

from api.catalogue import OPERATIONS
from tests.faults.audit import check_nothing_is_half_there
from tests.faults.support import Mcp

ODD_TEXTS = ["", "a\0b", "\ud800", "²", "9" * 30, "x" * 300, "9999-12-31T23:59:59-12:00", "0001-01-01"]
ODD_OBJECTS = [{"\0": "\0"}, {"\ud800": {"contains": "\ud800"}}, {"amount": {"gt": 10**400}}]
ODD = [*ODD_TEXTS, *ODD_OBJECTS, 2**63, float("nan"), ["\0"], [{"id": "\0", "base_version": 1}]]


def usual_calls(api):
    file = {"path": "direction.md", "base_version": 1, "note": "Why"}
    note = {**file, "path": api.ok("write", path="notes/a.md", body="A", base_version=0, note="Why")["path"]}
    new_record = {"module": "sales", "department": "sales", "data": {"amount": 1, "date": "2026-01-05"}}
    record = {"id": api.ok("create_record", **new_record)["id"], "base_version": 1}
    new_task = {"department": "sales", "title": "Count"}
    task = {"id": api.ok("create_task", **new_task)["id"]}
    proposal = {**file, "kind": "file_change", "body": "B"}
    return {
        "read": {"path": "direction.md"},
        "write": {**note, "body": "A"},
        "edit": {**note, "edits": [{"old": "A", "new": "A"}]},
        "move_file": {**note, "to": "notes/b.md"},
        "delete_file": note,
        "propose": proposal,
        "describe_module": {"module": "sales", "shape": {"unit": "main"}},
        "find_records": {"module": "sales"},
        "summarize_records": {"module": "sales", "sum": "amount", "group_by": "date"},
        "read_record": {"id": record["id"]},
        "create_record": new_record,
        "save_records": {"module": "sales", "rows": [{"data": {"amount": 1}}]},
        "update_record": {**record, "data": {"amount": 1}},
        "delete_record": record,
        "create_task": new_task,
        "claim_task": task,
        "release_task": task,
        "note_task": {**task, "note": "Half done"},
        "ask_owner": {"question": "Which day?"},
        "save_person": {"name": "Client"},
        "deploy_site": {"site": "main", "files": {"a.html": "A"}, "base_version": 0, "note": "Why"},
    }


def test_no_odd_value_of_any_argument_breaks_the_server(company, server, api):
    # MCP, since an address can't carry half a character.
    agent, usual = Mcp(server, api.token), usual_calls(api)
    broken = []
    for name, operation in OPERATIONS.items():
        for argument in operation.arguments().fields:
            for value in ODD:
                try:
                    _status, answer = agent.call(name, **{**usual.get(name, {}), argument: value})
                    assert answer.get("error", {}).get("code") != "unavailable"
                except (AssertionError, KeyError):
                    broken.append((name, argument, value))
    assert not broken, f"{broken!a}\n{server.log.read_text()}"
    check_nothing_is_half_there(company)


def test_no_odd_value_in_a_row_costs_a_batch_its_good_rows(company, server, api):
    good = {"data": {"amount": 1}}
    odd = [{name: value} for name in ("data", "key", "id", "base_version", "person") for value in ODD]
    odd += [{"person": {name: value}} for name in ("name", "email", "phone") for value in ODD]
    rows = [good, *(good | each for each in odd), *ODD]
    _status, answer = Mcp(server, api.token).call("save_records", module="new", department="sales", rows=rows)
    assert answer["ids"][0], server.log.read_text()
    assert [row for row, id in enumerate(answer["ids"]) if not id] == [
        each["row"] for each in answer["refused"]
    ]
    check_nothing_is_half_there(company)
