"""Times calls in turn, and reports in Markdown."""

import asyncio
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Hashable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

WARM_UP_ROUNDS = 5


@dataclass(frozen=True)
class Call:
    """Only `make` is timed: neither working out its arguments nor checking its answer is."""

    make: Callable[[], Awaitable[Any]]
    is_right: Callable[[Any], bool]


@dataclass(frozen=True)
class Timing:
    milliseconds: list[float]

    @property
    def median(self) -> float:
        return statistics.median(self.milliseconds)

    def __str__(self) -> str:
        p95 = statistics.quantiles(self.milliseconds, n=20, method="inclusive")[-1]
        return f"{self.median:,.2f} ({p95:,.2f})"


async def interleaved(
    cases: dict[Any, Callable[[int], Call]], rounds: int, pause: float = 0
) -> dict[Any, Timing]:
    """Each round calls every case once, in a new order, so that a busy moment weighs on them all."""
    times: dict[Hashable, list[float]] = defaultdict(list)
    chance = Random(0)
    for round in range(WARM_UP_ROUNDS + rounds):
        for name in chance.sample(list(cases), len(cases)):
            call = cases[name](round)
            start = time.perf_counter()
            answer = await call.make()
            times[name].append(1000 * (time.perf_counter() - start))
            if pause:
                await asyncio.sleep(pause)
            if not call.is_right(answer):
                raise SystemExit(f"Wrong answer to {name} in round {round}: {str(answer)[:600]}")
    return {name: Timing(times[name][WARM_UP_ROUNDS:]) for name in cases}


@dataclass(frozen=True)
class Target:
    measure: str
    measured: float
    bound: float
    unit: str = "×"
    at_least: bool = False

    @property
    def is_met(self) -> bool:
        return self.measured >= self.bound if self.at_least else self.measured <= self.bound

    def row(self) -> list[str]:
        wanted = f"{'at least' if self.at_least else 'at most'} {self.bound:g}{self.unit}"
        measured = f"{self.measured:,.{2 if self.measured < 10 else 0}f}{self.unit}"
        return [self.measure, wanted, measured, "met" if self.is_met else "**missed**"]


def print_table(caption: str, heads: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    lines = [f"| {' | '.join(map(str, row))} |" for row in (heads, ["---"] * len(heads), *rows)]
    print(caption, "", *lines, "", sep="\n", flush=True)


def progress(message: str) -> None:
    print(f"{message}…", file=sys.stderr, flush=True)
