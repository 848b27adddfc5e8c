"""Undoing an agent's changes to 2,000 records from the admin, and taking that back."""

import re
from argparse import Namespace

from benchmarks import servers
from benchmarks.bulk_writes import Company
from benchmarks.measuring import Target

RECORDS = 2000
TAKE_BACK = re.compile(r"/admin/activity/group/[\w-]+/undo/")


async def of_an_agents_records(filled: list[servers.Filled], options: Namespace) -> list[Target]:
    [(installation, _token)] = filled
    [agent] = installation.column("SELECT id FROM office_actor WHERE kind = 'agent'")
    # Another agent writes meanwhile, or its work would be undone too.
    company = Company(installation, installation.run("add_agent", "Other").stdout.split()[-1])
    done, targets = _undo(company, f"/admin/activity/agent/{agent}/undo/", "undo")
    assert company.api.ok("find_records", module="payments", where={"status": "lost"})["total"] == 0
    _done, more = _undo(company, TAKE_BACK.findall(done)[0], "taking the undo back")
    return targets + more


def _undo(company: Company, url: str, act: str) -> tuple[str, list[Target]]:
    name = f"{act}, {RECORDS:,} records"
    with company.timing(f"{name}: preview"):
        preview = company.owner.follow(company.owner.get(url))
    [seen] = re.findall(r'name="seen" value="(\w+)"', preview.text)
    with company.timing(name):
        done = company.submit(url, f"{RECORDS} changes were undone", seen=seen)
    seconds, wait, *_memory = company.timings[name]
    return done.text, [
        Target(f"{name}: preview", company.timings[f"{name}: preview"][0], 1, " s"),
        Target(name, seconds, 5, " s"),
        Target(f"{name}: longest write meanwhile", wait, 1, " s"),
    ]
