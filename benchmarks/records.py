"""The dashboard over 20 full modules, and queries on one of them."""

import time
from argparse import Namespace
from collections import Counter
from collections.abc import Callable
from decimal import Decimal
from functools import partial

import httpx2

from benchmarks import processes, servers
from benchmarks.corpus import payments
from benchmarks.measuring import Call, Target, interleaved, print_table, progress
from office.text import fold
from records.models import MODULE_CAPACITY
from tests.support import OWNER_EMAIL, PASSWORD
from tests.support.api import Calls

MODULES = 20
MOST_ROUNDS = 30
JUST_IMPORTED = "dashboard, once, opened as soon as all 20 modules are imported"


async def on_full_modules(filled: list[servers.Filled], options: Namespace) -> list[Target]:
    rounds = min(options.rounds, MOST_ROUNDS)
    [(installation, token)] = filled
    server = installation.serve()
    progress("Timing records and the dashboard")
    async with (
        servers.classeur(server.url, token, options.mode) as agent,
        httpx2.AsyncClient(base_url=server.url, timeout=120, trust_env=False) as browser,
    ):
        await sign_in(browser)
        dashboard = Call(partial(browser.get, "/admin/"), _shows_every_module)
        start = time.perf_counter()
        await dashboard.make()
        first_visit = 1000 * (time.perf_counter() - start)
        processes.wait_until_idle(server)
        queries = await interleaved(
            {name: lambda round, call=call: call for name, call in _queries(agent).items()}, rounds
        )
        pages = await interleaved({"dashboard": lambda round: dashboard}, rounds)
        pages |= await interleaved(
            {"dashboard, just after a record has changed": _after_a_change(server.api(token), dashboard)},
            10,
        )
    print_table(
        f"{MODULES} modules of {MODULE_CAPACITY:,} records, in milliseconds: median (95th percentile).",
        ["Call", "Time"],
        [
            *queries.items(),
            *pages.items(),
            [JUST_IMPORTED, f"{first_visit:,.0f}"],
        ],
    )
    return [
        Target(JUST_IMPORTED, first_visit, 300, " ms"),
        *(Target(name, timing.median, 300, " ms") for name, timing in pages.items()),
        *(Target(name, timing.median, 50, " ms") for name, timing in queries.items()),
    ]


async def sign_in(browser: httpx2.AsyncClient) -> None:
    form = await browser.get("/admin/", follow_redirects=True)
    answers = {
        "login": OWNER_EMAIL,
        "password": PASSWORD,
        "csrfmiddlewaretoken": browser.cookies["csrftoken"],
    }
    await browser.post(form.url, data=answers)


def _shows_every_module(page: httpx2.Response) -> bool:
    return page.status_code == 200 and all(f"/payments-{number}/" in page.text for number in range(MODULES))


def _after_a_change(api: Calls, dashboard: Call) -> Callable[[int], Call]:
    [record] = api.ok("find_records", module="payments-1", limit=1)["records"]

    def case(round: int) -> Call:
        api.ok("update_record", id=record["id"], base_version=round + 1, data={"amount": 1000 + round})
        return dashboard

    return case


def _queries(agent: servers.Classeur) -> dict[str, Call]:
    rows = payments(0, MODULE_CAPACITY)
    where = {"status": "paid", "date": {"gte": "2026-07-01"}}
    wanted = [row for row in rows if row["status"] == "paid" and row["date"] >= "2026-07-01"]
    by_month: Counter[str] = Counter()
    for row in rows:
        by_month[row["date"][:7]] += Decimal(str(row["amount"]))

    def find(is_right, **arguments) -> Call:
        return agent.call("find_records", is_right, module="payments-0", **arguments)

    def add_up(sums: dict, **arguments) -> Call:
        def is_right(answer) -> bool:
            return {group["group"]: Decimal(group["sum"]) for group in answer["groups"]} == sums

        return agent.call("summarize_records", is_right, module="payments-0", sum="amount", **arguments)

    largest = max(row["amount"] for row in wanted)
    with_the_word = sum("equipe" in fold(row["label"]) for row in rows)
    return {
        "filtered query": find(lambda answer: answer["total"] == len(wanted), where=where),
        "filtered query, ordered": find(
            lambda answer: answer["records"][0]["data"]["amount"] == largest, where=where, order="-amount"
        ),
        "text search in records": find(lambda answer: answer["total"] == with_the_word, search="equipe"),
        "sum": add_up({None: by_month.total()}),
        "sum by month": add_up(by_month, group_by="date", period="month"),
    }
