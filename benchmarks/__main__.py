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
from importlib.metadata import version
from pathlib import Path

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from benchmarks import files, footprint, records, servers  # noqa: E402
from benchmarks.measuring import print_table  # noqa: E402

PARTS = {
    "files": files.against_the_filesystem_server,
    "records": records.on_full_modules,
    "footprint": footprint.of_the_default_server,
    "basic-memory": files.against_basic_memory,
}
USUAL_PARTS = ["files", "records", "footprint"]
# Programs of their own, which print plain lines.
SCRIPTS = ["guard", "people_import"]


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "--only", nargs="+", choices=[*PARTS, *SCRIPTS], help=f"by default: {' '.join(USUAL_PARTS)}"
    )
    parser.add_argument("--basic-memory", metavar="PYTHON", help="adds basic-memory, run by this Python 3.12")
    parser.add_argument("--rounds", type=int, default=300, help="how many times a quick call is timed")
    parser.add_argument("--small", action="store_true", help=f"leaves out the {files.LARGE:,} files")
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


def main() -> int:
    """Fails where a target is missed."""
    options = read_options()
    describe_the_machine(options)
    servers.TOOLS.mkdir(exist_ok=True)
    targets, failures = [], 0
    for part in options.only:
        if part in SCRIPTS:
            print("```", flush=True)
            failures += subprocess.run([sys.executable, "-m", f"benchmarks.{part}"]).returncode != 0
            print("```\n")
            continue
        # Not the system's temporary folder, which may be in memory, where a write costs nothing.
        with tempfile.TemporaryDirectory(dir=servers.TOOLS, prefix="run-") as scratch:
            targets += asyncio.run(PARTS[part](Path(scratch), options))
    if targets:
        heads = ["Measure", "Target", "Measured", "Result"]
        print_table("Targets, on medians.", heads, [target.row() for target in targets])
    return int(failures > 0 or not all(target.is_met for target in targets))


sys.exit(main())
