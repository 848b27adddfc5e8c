"""The owner's backup of the larger aged company while an agent writes, then its restore."""

import tempfile
import time
from argparse import Namespace
from contextlib import closing
from pathlib import Path

from benchmarks import servers
from benchmarks.aged.homes import SCALES, copy_of_aged, count_todays_backup_as_taken
from benchmarks.bulk_writes import Company
from benchmarks.measuring import Target, print_table, progress
from tests.support.server import Installation

# Half of what format 1 makes of the same company, by scale.
MOST_MEGABYTES = {1: 13.5, 10: 132}
COUNTS = [f"SELECT count(*) FROM {table}" for table in ("dossier_historicalfile", "records_record")]


async def and_a_restore(_filled: list[servers.Filled], options: Namespace) -> list[Target]:
    scale = SCALES[0 if options.small else -1]
    with tempfile.TemporaryDirectory(dir=servers.TOOLS, prefix="run-") as scratch:
        installation, token = copy_of_aged(Path(scratch, "aged"), scale)
        count_todays_backup_as_taken(installation)
        with closing(installation), closing(Installation(Path(scratch, "restored"))) as restored:
            company = Company(installation, token)
            with company.timing("a backup"):
                company.submit("/admin/backups/fresh/", "Your backup is ready")
            company.owner.server.kill()
            [backup] = installation.home.glob("jobs/*/backup.zip")
            megabytes = backup.stat().st_size / 1e6
            progress("Timing its restore")
            began = time.perf_counter()
            restored.run("restore", backup)
            restoring = time.perf_counter() - began
            assert list(map(restored.column, COUNTS)) == list(map(installation.column, COUNTS))
    seconds, longest_write, *_memory = company.timings["a backup"]
    print_table(
        f"A backup at scale {scale}.",
        ["Backup", "Size", "Longest write meanwhile", "Restore"],
        [[f"{seconds:.1f} s", f"{megabytes:.0f} MB", f"{longest_write:.2f} s", f"{restoring:.0f} s"]],
    )
    return [
        Target(f"a backup, scale {scale}", seconds, 30, " s"),
        Target("its size", megabytes, MOST_MEGABYTES[scale], " MB"),
        Target("the longest write meanwhile", longest_write, 1, " s"),
    ]
