"""The same calls through REST and MCP get the same answers."""

import json
import re

import pytest
from django.db import transaction

from tests.api.mcp.client import REVISIONS, Mcp
from tests.support import KEY

# What differs from one run of a call to the next.
VARYING = re.compile(r'"(ids?|url|\w+_at|at|held_until)": \[?"[^"]*"')


def write(**changes):
    return "write", {"path": "notes/a.md", "body": "Thé vert", "base_version": 0, "note": "A note", **changes}


def record(**changes):
    return "create_record", {
        "module": "payments",
        "department": "finance",
        "data": {"amount": 12.5},
        **changes,
    }


RULES = {
    "a file is written and read": (None, write(), ("read", {"path": "NOTES/a.md"})),
    "a file is found": (None, write(), ("read", {"search": "the"})),
    "history names the agent": (None, write(), ("history", {"path": "notes/a.md"})),
    "sloppy arguments are understood": (
        None,
        write(base_version="0"),
        (
            "edit",
            {
                "path": "notes/a.md",
                "edits": '[{"old": "vert", "new": "noir"}]',
                "base_version": "1",
                "note": "n",
            },
        ),
        ("read", {"path": "notes/a.md", "version": "2"}),
    ),
    "an unknown argument": ("invalid_arguments", write(colour="red")),
    "a missing note": ("invalid_arguments", write(note=None)),
    "a bad path": ("invalid_path", write(path="../a.md")),
    "a lone surrogate": ("invalid_body", write(body="a\ud800")),
    "a long body": ("invalid_body", write(body="a" * 200_001)),
    "a large request": ("too_large", write(body="a" * 5 * 2**20)),
    "broken JSON": ("invalid_json", write(path="a.json", body="{")),
    "a missing file": ("not_found", ("read", {"path": "none.md"})),
    "a stale version": ("stale_version", write(), write(body="Café", base_version=1), write(base_version=1)),
    "an essential file": ("approval_required", write(path="rules/voice.md")),
    "a site's file": ("site_path", write(path="sites/shop/a.md")),
    "a secret": ("secret_found", write(body=KEY)),
    "a contact": ("contact_found", write(body="Write to odile.marchand@courriel-client.fr")),
    "a proposal waits": (None, ("propose", {**write(path="direction.md")[1], "kind": "file_change"})),
    "a record keeps its nulls": (None, record(data={"amount": 10**20, "paid": None, "lines": [None, 0.1]})),
    "a twin": ("duplicate_key", record(key="A1"), record(key="A1")),
    "a number that is none": ("invalid_data", record(data={"amount": float("nan")})),
    "deep nesting": ("invalid_data", record(data=json.loads('{"a":' * 300 + "1" + "}" * 300))),
    "a batch is queried": (
        None,
        ("save_records", {"module": "fees", "department": "finance", "rows": '[{"data": {"n": 0.1}}, 3]'}),
        ("query", {"sql": "select sum(n) * 3 from fees"}),
    ),
    "a query that writes": ("invalid_query", ("query", {"sql": "drop table fees"})),
    "a task": (None, ("create_task", {"department": "sales", "title": "Call back"})),
    "a person": (None, ("save_person", {"name": "Odile"}), ("find_people", {"search": "odile"})),
}


def answers(door, calls):
    with transaction.atomic():
        given = [door.call(operation, **arguments)[1] for operation, arguments in calls]
        transaction.set_rollback(True)
    return given


def steady(answer):
    # A message may quote an id too.
    return VARYING.sub(
        "", json.dumps(answer, sort_keys=True).replace(str(answer.get("error", {}).get("id")), "")
    )


@pytest.mark.parametrize("revision", REVISIONS)
@pytest.mark.parametrize("rule", RULES)
def test_both_doors_answer_alike(api, rule, revision):
    code, *calls = RULES[rule]
    by_rest, by_mcp = answers(api, calls), answers(Mcp(api.token, revision), calls)
    assert [answer.get("error", {}).get("code") for answer in by_mcp] == [None] * (len(calls) - 1) + [code]
    assert list(map(steady, by_mcp)) == list(map(steady, by_rest))
