"""The main calls on SQLite and on PostgreSQL, in turn, on the same aged company at each of its sizes."""

import tempfile
from argparse import Namespace
from collections.abc import Callable
from contextlib import AsyncExitStack, closing
from functools import partial
from pathlib import Path
from typing import Any

import httpx2
import psycopg

from benchmarks import cluster, processes, servers
from benchmarks.aged.company import person
from benchmarks.aged.homes import SCALES, copy_of_aged
from benchmarks.corpus import IN_EVERY_FILE, Note, payments
from benchmarks.measuring import Call, Target, Timing, interleaved, print_table, progress
from benchmarks.records import sign_in
from records.batches import MOST_ROWS

SQLITE, POSTGRESQL = "SQLite", "PostgreSQL"
MOST_TIMES_SQLITES = 3
MOST_ROUNDS = 30
ROUNDS_OF_BATCHES = 5
BATCH = f"save_records, {MOST_ROWS} rows"
MODULE = "orders-0"
BY_MONTH = "SELECT substr(_date, 1, 7), sum(_amount) FROM payments WHERE _counts GROUP BY 1 ORDER BY 1"

Cases = dict[str, Callable[[int], Call]]
Timings = dict[tuple[str, str], Timing]


async def side_by_side(_filled: list[servers.Filled], options: Namespace) -> list[Target]:
    with cluster.postgresql() as url:
        scales = SCALES[: 1 if options.small else None]
        timings = {scale: await _at_scale(scale, url, options) for scale in scales}
        with psycopg.connect(url) as connection:
            [(version, fsync)] = connection.execute(
                "SELECT current_setting('server_version'), current_setting('fsync')"
            )
    labels = list(dict.fromkeys(label for label, _database in timings[scales[0]]))
    print_table(
        f"PostgreSQL {version} with fsync {fsync}, in milliseconds: median (95th percentile).",
        ["Call", *(f"{head}, scale {scale}" for scale in scales for head in (SQLITE, POSTGRESQL, "ratio"))],
        [[label, *(cell for scale in scales for cell in _cells(timings[scale], label))] for label in labels],
    )
    worst = {scale: max(labels, key=partial(_ratio, timings[scale])) for scale in scales}
    return [
        Target(
            f"PostgreSQL over SQLite at scale {scale}, at worst ({label})",
            _ratio(timings[scale], label),
            MOST_TIMES_SQLITES,
        )
        for scale, label in worst.items()
    ]


def _ratio(timings: Timings, label: str) -> float:
    return timings[label, POSTGRESQL].median / timings[label, SQLITE].median


def _cells(timings: Timings, label: str) -> list[object]:
    return [timings[label, SQLITE], timings[label, POSTGRESQL], f"{_ratio(timings, label):.1f}×"]


async def _at_scale(scale: int, url: str, options: Namespace) -> Timings:
    async with AsyncExitStack() as stack:
        servers.TOOLS.mkdir(exist_ok=True)
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=servers.TOOLS, prefix="run-")))
        cases: dict[str, Cases] = {}
        gists: dict[str, Any] = {}
        for database, address in {SQLITE: None, POSTGRESQL: url}.items():
            installation, token = copy_of_aged(scratch / database, scale, address)
            server = stack.enter_context(closing(installation)).serve()
            processes.wait_until_idle(server)
            agent = await stack.enter_async_context(servers.classeur(server.url, token, options.mode))
            browser = httpx2.AsyncClient(base_url=server.url, timeout=120, trust_env=False)
            await sign_in(await stack.enter_async_context(browser))
            cases[database] = _cases(agent, browser, gists)
        timings: Timings = {}
        for label in cases[SQLITE]:
            progress(f"Timing {label} on both databases, at scale {scale}")
            rounds = min(options.rounds, ROUNDS_OF_BATCHES if label == BATCH else MOST_ROUNDS)
            timings |= await interleaved({(label, name): cases[name][label] for name in cases}, rounds)
        return timings


def _cases(agent: servers.Classeur, browser: httpx2.AsyncClient, gists: dict[str, Any]) -> Cases:
    def call(tool: str, gist: Callable[[Any], Any], /, **arguments: Any) -> Call:
        """The gist of an answer must not be empty, and must be the one that the other database gave."""

        def is_right(answer: Any) -> bool:
            return bool(gist(answer)) and gists.setdefault(f"{tool} {arguments}", gist(answer)) == gist(
                answer
            )

        return agent.call(tool, is_right, **arguments)

    def whole(key: str) -> Callable[[Any], Any]:
        return lambda answer: answer[key]

    def each(key: str, field: str) -> Callable[[Any], list[Any]]:
        return lambda answer: [item[field] for item in answer[key]]

    def note(round: int) -> Note:
        """A different one each round, and never the first of a folder, which has two versions."""
        return Note(50 * (round % 40) + 1 + round % 49)

    def search(text: str) -> Call:
        return call("read", each("results", "path"), search=text)

    def write(round: int) -> Call:
        change = {"path": note(round).path, "body": note(round).body(2), "base_version": 1, "note": "Timed"}
        return call("write", whole("version"), **change)

    def create_record(round: int) -> Call:
        [data] = payments(round, 1)
        return call("create_record", whole("version"), module=MODULE, data=data)

    def save_records(round: int) -> Call:
        rows = [{"key": f"T{n}", "data": data} for n, data in enumerate(payments(round, MOST_ROWS))]
        return call(
            "save_records", whole("created"), module=f"timed-{round}", department="finance", rows=rows
        )

    question = "How do we confirm the {} invoice before a delivery?"
    by_month = {"sum": "amount", "group_by": "date", "period": "month"}
    return {
        "read": lambda round: call("read", whole("body"), path=note(round).path),
        "list of 50": lambda round: call("read", each("files", "path"), list=note(round).folder),
        "search for a rare word": lambda round: search(note(round).subject),
        "search with a question": lambda round: search(question.format(note(round).subject)),
        "search for a word in every file": lambda round: search(IN_EVERY_FILE),
        "briefing": lambda round: call("briefing", whole("today")),
        "history": lambda round: call("history", lambda answer: len(answer["events"])),
        "history of a file": lambda round: call("history", each("events", "version"), path=note(round).path),
        "find_records": lambda round: call("find_records", whole("total"), module=MODULE),
        "find_records, filtered": lambda round: call(
            "find_records", whole("total"), module=MODULE, where={"amount": {"gte": 100 + round}}
        ),
        "summarize_records": lambda round: call(
            "summarize_records", each("groups", "sum"), module=MODULE, **by_month
        ),
        "query": lambda round: call("query", lambda answer: len(answer["rows"]), sql=BY_MONTH),
        "find_people": lambda round: call(
            "find_people", each("people", "name"), search=person(round * 37)["name"]
        ),
        "dashboard": lambda round: Call(
            partial(browser.get, "/admin/"), lambda page: page.status_code == 200 and MODULE in page.text
        ),
        "write": write,
        "create_record": create_record,
        BATCH: save_records,
    }
