"""Undoing an agent's changes to 2,000 records from the admin, and taking that back."""

import re
import time
from argparse import Namespace

import httpx2

from benchmarks import servers
from benchmarks.measuring import Target, progress
from benchmarks.records import sign_in

RECORDS = 2000
TAKE_BACK = re.compile(r"/admin/activity/group/[\w-]+/undo/")


async def of_an_agents_records(filled: list[servers.Filled], options: Namespace) -> list[Target]:
    [(installation, token)] = filled
    server = installation.serve()
    progress("Timing an undo")
    async with httpx2.AsyncClient(base_url=server.url, timeout=120, trust_env=False) as browser:
        await sign_in(browser)
        agents = await browser.get("/admin/agents/")
        [agent] = set(re.findall(r"/admin/agents/(\d+)/", agents.text))
        done, targets = await _undo(browser, f"/admin/activity/agent/{agent}/undo/", "undo")
        assert server.api(token).ok("find_records", module="payments", where={"status": "lost"})["total"] == 0
        _done, more = await _undo(browser, TAKE_BACK.findall(done)[0], "taking the undo back")
    return targets + more


async def _undo(browser: httpx2.AsyncClient, url: str, name: str) -> tuple[str, list[Target]]:
    start = time.perf_counter()
    preview = await browser.get(url)
    previewed = time.perf_counter()
    form = dict(re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', preview.text))
    done = await browser.post(url, data=form, follow_redirects=True)
    end = time.perf_counter()
    assert f"{RECORDS} changes were undone" in done.text
    return done.text, [
        Target(f"{name}, {RECORDS:,} records: preview", previewed - start, 1, " s"),
        Target(f"{name}, {RECORDS:,} records", end - previewed, 5, " s"),
    ]
