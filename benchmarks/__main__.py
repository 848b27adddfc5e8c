"""Measures Classeur against its targets, and prints Markdown. DATABASE_URL selects PostgreSQL."""

import argparse
import asyncio
import os
import platform
import re
import sqlite3
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from importlib.metadata import version
from itertools import chain
from pathlib import Path

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from benchmarks import (  # noqa: E402
    batches,
    bulk_writes,
    cluster,
    databases,
    files,
    footprint,
    jobs,
    records,
    servers,
    undo,
)
from benchmarks.aged import backups, timing  # noqa: E402
from benchmarks.measuring import Target, print_table  # noqa: E402
from tests.support.server import POSTGRESQL, Installation  # noqa: E402

# What measures each part, and what its installations hold.
PARTS = {
    "files": (files.against_the_filesystem_server, [("files", files.SMALL), ("files", files.LARGE)]),
    "records": (records.on_full_modules, [("modules", records.MODULES)]),
    "batches": (batches.and_a_join, [("linked_modules", 2)]),
    "jobs": (jobs.of_a_month, [("bookings", jobs.BOOKINGS)]),
    "undo": (undo.of_an_agents_records, [("spoiled_records", undo.RECORDS)]),
    "bulk-writes": (bulk_writes.while_an_agent_writes, [("bookings", 1)]),
    "aged": (timing.at_both_sizes, []),
    "backup": (backups.and_a_restore, []),
    "databases": (databases.side_by_side, []),
    "footprint": (footprint.of_the_default_server, [("files", files.SMALL)]),
    "basic-memory": (files.against_basic_memory, [("files", files.SMALL)]),
}
USUAL_PARTS = ["aged", "backup", "databases", "files", "records", "footprint"]
# Programs of their own, which print plain lines.
SCRIPTS = ["erasure", "guard", "search", "table_memory"]


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "--only", nargs="+", choices=[*PARTS, *SCRIPTS], help=f"by default: {' '.join(USUAL_PARTS)}"
    )
    parser.add_argument("--basic-memory", metavar="PYTHON", help="adds basic-memory, run by this Python 3.12")
    parser.add_argument(
        "--postgresql", action="store_true", help="starts a PostgreSQL, and runs every part on it"
    )
    parser.add_argument("--rounds", type=int, default=200, help="how many times a quick call is timed")
    parser.add_argument(
        "--small", action="store_true", help=f"leaves out the {files.LARGE:,} files, and imports fewer people"
    )
    parser.add_argument(
        "--mode", choices=["auto", "legacy"], default="auto", help="legacy calls Classeur on MCP 2025-11-25"
    )
    options = parser.parse_args()
    options.only = options.only or USUAL_PARTS + ["basic-memory"] * bool(options.basic_memory)
    if "basic-memory" in options.only and not options.basic_memory:
        parser.error("name a Python 3.12 with --basic-memory")
    if options.rounds < 2:
        parser.error("give at least 2 rounds")
    return options


def describe_the_machine(options: argparse.Namespace) -> None:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", cpuinfo.read_text()) if cpuinfo.exists() else None
    gigabytes = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    database = "PostgreSQL" if os.environ.get("DATABASE_URL") else f"SQLite {sqlite3.sqlite_version}"
    others = {"files": servers.FILESYSTEM_SERVER, "basic-memory": servers.BASIC_MEMORY}
    print(
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, {gigabytes:.0f} GB,",
        f"{platform.system()}, load {os.getloadavg()[0]:.1f} at the start.",
        f"Python {platform.python_version()}, {database}, MCP SDK {version('mcp')} (mode {options.mode}).",
        *(f"`{others[part]}` over stdio." for part in options.only if part in others),
        "Classeur over HTTP.\n",
        flush=True,
    )


def measure(parts: list[str], options: argparse.Namespace) -> list[Target]:
    with ExitStack() as stack:
        # Not the system's temporary folder, which may be in memory, where a write costs nothing.
        servers.TOOLS.mkdir(exist_ok=True)
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=servers.TOOLS, prefix="run-")))
        filling = defaultdict(list)
        # Filling takes longer than timing, so it is all done first, side by side.
        with ThreadPoolExecutor() as pool:
            for part in parts:
                for contents, count in PARTS[part][1][: 1 if options.small else None]:
                    installation = stack.enter_context(closing(Installation(scratch / f"{part}-{count}")))
                    filling[part].append(pool.submit(servers.fill, installation, contents, count))
        targets = []
        for part in parts:
            filled = [future.result() for future in filling[part]]
            targets += asyncio.run(PARTS[part][0](filled, options))
            for server in chain.from_iterable(installation.servers for installation, _token in filled):
                server.kill()
        return targets


def main() -> int:
    """Fails where a target is missed."""
    options = read_options()
    if options.postgresql and not POSTGRESQL:
        with cluster.postgresql() as url:
            again = [sys.executable, "-m", "benchmarks", *sys.argv[1:]]
            return subprocess.run(again, env=os.environ | {"DATABASE_URL": url}).returncode
    describe_the_machine(options)
    if targets := measure([part for part in options.only if part in PARTS], options):
        heads = ["Measure", "Target", "Measured", "Result"]
        print_table("Targets, on medians.", heads, [target.row() for target in targets])
    failures = sum(not target.is_met for target in targets)
    for script in filter(SCRIPTS.__contains__, options.only):
        print("```", flush=True)
        failures += subprocess.run([sys.executable, "-m", f"benchmarks.{script}"]).returncode != 0
        print("```\n")
    return int(failures > 0)


sys.exit(main())
