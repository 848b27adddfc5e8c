"""What Linux says of a server's processes. Other systems say nothing here."""

import re
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from classeur.jobs import SHORT_PAUSE
from tests.support.server import Server

MOST_IDLE_TICKS = 5


def megabytes(server: Server) -> Counter[str]:
    totals: Counter[str] = Counter()
    for process, _ticks in _processes(server):
        for name, size in re.findall(r"^(Pss|Rss): +(\d+)", (process / "smaps_rollup").read_text(), re.M):
            totals[name] += int(size) * 1024 / 1e6
    return totals


def wait_until_idle(server: Server) -> None:
    """A new server takes its daily backup, which would slow whichever calls are timed first."""
    time.sleep(SHORT_PAUSE)
    while True:
        before = _ticks(server)
        time.sleep(1)
        if _ticks(server) - before <= MOST_IDLE_TICKS:
            return


def _ticks(server: Server) -> int:
    return sum(ticks for _process, ticks in _processes(server))


def _processes(server: Server) -> Iterator[tuple[Path, int]]:
    """Each with the processor time that it has used."""
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            fields = (process / "stat").read_text().rpartition(")")[2].split()
            group, user_ticks, system_ticks = (int(fields[place]) for place in (2, 11, 12))
            if group == server.process.pid:
                yield process, user_ticks + system_ticks
