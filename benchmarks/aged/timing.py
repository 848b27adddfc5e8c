"""Every operation and admin page, on an aged company and on one ten times as large."""

import asyncio
import statistics
import time
from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterator
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx2

from api.catalogue import OPERATIONS
from benchmarks import processes
from benchmarks.aged import operations, pages
from benchmarks.aged.homes import SCALES, copy_of_aged, count_todays_backup_as_taken
from benchmarks.aged.samples import Samples
from benchmarks.measuring import Target, print_table, progress
from benchmarks.records import sign_in
from benchmarks.servers import TOOLS, Filled
from tests.support.api import Calls, http_request
from tests.support.server import Server

# After a first one, which is shown apart.
ROUNDS = 3
SECONDS_FOR_A_SLOW_PAGE = 120
FIRST_BRIEFING = "the first briefing after a start"
TARGETS = {pages.ONE_DAY: 200, operations.SINCE: 15, "`history`, nothing new": 15, FIRST_BRIEFING: 200}
# A row is printed if it has a target, grows this many times, or takes this many milliseconds.
NOTABLE_RATIO, NOTABLE_TIME = 2, 300
WHOLE_TABLE = TOOLS / "aged.md"


@dataclass
class Company:
    """One size, served, with the milliseconds that each thing has taken on it."""

    samples: Samples
    api: Calls
    agent: httpx2.AsyncClient
    browser: httpx2.AsyncClient
    times: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))

    async def call(self, case: operations.Case, name: str = "") -> None:
        method, url, body = http_request(case.operation, case.arguments)
        answer = await self._time(name or case.name, self.agent, method, url, body)
        if not (answer.is_success and case.is_right(answer.json())):
            raise SystemExit(f"Wrong answer to {case.name}: {answer.text[:600]}")

    async def open(self, name: str, url: str, text: str) -> None:
        page = await self._time(name, self.browser, "GET", url)
        # A slow page ends behind a progress page, and the wait for it counts.
        if (job := page.headers.get("Location", "")).startswith("/admin/jobs/"):
            start = time.perf_counter()
            while not (page := await self.browser.get(job, follow_redirects=True)).url.path.endswith(
                "/page/"
            ):
                if time.perf_counter() - start > SECONDS_FOR_A_SLOW_PAGE:
                    raise SystemExit(f"No answer to {name}, at {url}.")
                await asyncio.sleep(0.2)
            self.times[name][-1] += 1000 * (time.perf_counter() - start)
        if page.status_code != 200 or text not in page.text:
            raise SystemExit(f"Wrong answer to {name}, at {url}: status {page.status_code}.")

    async def _time(self, name: str, client: httpx2.AsyncClient, method: str, url: str, body: str = ""):
        start = time.perf_counter()
        response = await client.request(method, url, content=body or None)
        self.times[name].append(1000 * (time.perf_counter() - start))
        return response


async def at_both_sizes(_filled: list[Filled], options: Namespace) -> list[Target]:
    async with AsyncExitStack() as stack:
        scratch = Path(stack.enter_context(TemporaryDirectory(dir=TOOLS, prefix="run-")))
        companies = [await _serve(scratch, scale, stack) for scale in SCALES[: 1 if options.small else None]]
        progress("Timing every page and operation")
        # The sizes take turns at each thing, so that a busy moment weighs on both.
        for _round in range(1 + ROUNDS):
            for both in zip(*(pages.pages(each.samples).items() for each in companies), strict=True):
                for company, (name, page) in zip(companies, both, strict=True):
                    await company.open(name, *page)
        untimed = set(OPERATIONS)
        for round in range(1 + ROUNDS):
            for both in zip(
                *(operations.cases(each.samples, each.api, round) for each in companies), strict=True
            ):
                for company, case in zip(companies, both, strict=True):
                    await company.call(case)
                    untimed.discard(case.operation)
    if untimed:
        raise SystemExit(f"Give {', '.join(sorted(untimed))} a case in {operations.__name__}.")
    small, large = companies[0].times, companies[-1].times
    _report(small, large)
    size = f"scale {companies[-1].samples.scale}"
    return [Target(f"{name}, {size}", _usual(large[name]), most, " ms") for name, most in TARGETS.items()]


async def _serve(scratch: Path, scale: int, stack: AsyncExitStack) -> Company:
    filled = copy_of_aged(scratch / str(scale), scale)
    stack.callback(filled.installation.close)
    server = _start(filled)

    async def client(**options) -> httpx2.AsyncClient:
        limits = httpx2.Limits(keepalive_expiry=None)
        http = httpx2.AsyncClient(base_url=server.url, limits=limits, timeout=120, trust_env=False, **options)
        return await stack.enter_async_context(http)

    agent = await client(headers={"Authorization": f"Bearer {filled.token}"})
    company = Company(Samples(filled.installation, scale), server.api(filled.token), agent, await client())
    await company.call(next(operations.cases(company.samples, company.api, 0)), FIRST_BRIEFING)
    await sign_in(company.browser)
    processes.wait_until_idle(server)
    return company


def _start(filled: Filled) -> Server:
    count_todays_backup_as_taken(filled.installation)
    return filled.installation.serve()


def _usual(times: list[float]) -> float:
    return statistics.median(times[1:] or times)


def _report(small: dict[str, list[float]], large: dict[str, list[float]]) -> None:
    ratios = {name: _usual(large[name]) / _usual(small[name]) for name in large}
    names = sorted(ratios, key=ratios.__getitem__, reverse=True)

    def rows(names: list[str]) -> Iterator[list[str]]:
        for name in names:
            times = [f"{each:,.1f}" for each in (_usual(small[name]), _usual(large[name]))]
            yield [name, *times, f"{ratios[name]:.1f}×", f"{large[name][0]:,.0f}"]

    heads = ["Call or page", "Small", "Large", "Ratio", "Large, first time"]
    WHOLE_TABLE.write_text("".join(f"| {' | '.join(row)} |\n" for row in (heads, ["---"] * 5, *rows(names))))
    notable = [
        name
        for name in names
        if name in TARGETS or ratios[name] >= NOTABLE_RATIO or _usual(large[name]) >= NOTABLE_TIME
    ]
    others = [name for name in names if name not in notable]
    typical = [statistics.median(_usual(size[name]) for name in others) for size in (small, large)]
    rest = [
        f"the {len(others)} others, median",
        *(f"{each:,.1f}" for each in typical),
        f"under {NOTABLE_RATIO}×",
        "",
    ]
    print_table("An aged company at two sizes, in milliseconds: medians.", heads, [*rows(notable), rest])
