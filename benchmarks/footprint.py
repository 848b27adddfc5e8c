"""How soon the default server answers, and how much memory it holds once it has been used."""

import asyncio
import re
import statistics
import time
from argparse import Namespace

import httpx2

from benchmarks import processes, servers
from benchmarks.corpus import Note
from benchmarks.measuring import Target, interleaved, print_table, progress
from benchmarks.records import sign_in
from tests.support.server import Installation

STARTS = 3
# Enough to reach every thread of both workers.
AGENTS = 16


async def of_the_default_server(filled: list[servers.Filled], options: Namespace) -> list[Target]:
    [(installation, token)] = filled
    progress("Timing the start, then using the server")
    start = statistics.median([await _seconds_to_first_answer(installation, token) for _ in range(STARTS)])
    server = installation.serve()
    await asyncio.gather(*(_work(server.url, token, agent) for agent in range(AGENTS)))
    await _browse(server.url)
    processes.wait_until_idle(server)
    memory = processes.megabytes(server)
    targets = [Target("start to first answer over MCP", start, 4, " s")]
    if memory:
        targets.append(Target("memory of the default server (PSS)", memory["Pss"], 300, " MB"))
        print_table(
            f"Memory of the server’s processes, after {AGENTS} agents at once and the owner have used it.",
            ["Figure", "MB"],
            [
                ["PSS, which counts a shared page once", f"{memory['Pss']:.0f}"],
                ["sum of RSS, which counts it in each process", f"{memory['Rss']:.0f}"],
            ],
        )
    return targets


async def _seconds_to_first_answer(installation: Installation, token: str) -> float:
    start = time.perf_counter()
    server = installation.serve()
    async with servers.classeur(server.url, token) as agent:
        call = agent.read(Note(0))
        assert call.is_right(await call.make())
        seconds = time.perf_counter() - start
    server.kill()
    return seconds


async def _work(url: str, token: str, number: int) -> None:
    async with servers.classeur(url, token) as agent:
        cases = {
            call: lambda round, call=call: call(Note(number * 50 + round))
            for call in (agent.read, agent.list, agent.write, agent.search)
        }
        await interleaved({**cases, "briefing": lambda round: agent.call("briefing", bool)}, rounds=10)


async def _browse(url: str) -> None:
    """Opens every page that the dashboard links to, all at once, which also reaches both workers."""
    async with httpx2.AsyncClient(base_url=url, timeout=60, trust_env=False) as browser:
        await sign_in(browser)
        dashboard = (await browser.get("/admin/")).raise_for_status()
        await asyncio.gather(*map(browser.get, re.findall(r'href="(/admin/[^"]*)"', dashboard.text)))
