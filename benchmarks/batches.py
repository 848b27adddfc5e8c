"""The largest batch, and a join of two full modules."""

from argparse import Namespace
from collections import Counter
from collections.abc import Callable
from decimal import Decimal

from benchmarks import servers
from benchmarks.corpus import payments
from benchmarks.measuring import WARM_UP_ROUNDS, Call, Target, interleaved, print_table, progress
from records.batches import MOST_ROWS
from records.models import MODULE_CAPACITY

MOST_ROUNDS = 10
JOIN = """
    SELECT substr(b._date, 1, 7), sum(p._amount) FROM bookings b JOIN payments p ON p.booking = b._key
    WHERE p._counts GROUP BY 1
"""


def linked_rows() -> dict[str, list[dict]]:
    """By module. Each booking has one payment."""
    return {
        "bookings": [{"key": f"B{n}", "data": data} for n, data in enumerate(payments(0, MODULE_CAPACITY))],
        "payments": [
            {"data": {**data, "booking": f"B{n}"}} for n, data in enumerate(payments(1, MODULE_CAPACITY))
        ],
    }


async def and_a_join(filled: list[servers.Filled], options: Namespace) -> list[Target]:
    rounds = min(options.rounds, MOST_ROUNDS)
    [(installation, token)] = filled
    server = installation.serve()
    progress("Timing batches and a join")
    async with servers.classeur(server.url, token, options.mode) as agent:
        join = _join(agent)
        joins = await interleaved({"a join of two full modules": lambda round: join}, rounds)
        saves = {}
        # One after the other, since the second changes what the first made.
        for name, case in _batches(agent).items():
            saves |= await interleaved({name: case}, rounds)
    print_table(
        f"In milliseconds: median (95th percentile), after {WARM_UP_ROUNDS} calls that are not timed.",
        ["Call", "Time"],
        [*saves.items(), *joins.items()],
    )
    return [
        *(Target(name, timing.median, 1000, " ms") for name, timing in saves.items()),
        *(Target(name, timing.median, 150, " ms") for name, timing in joins.items()),
    ]


def _join(agent: servers.Classeur) -> Call:
    by_month: Counter[str] = Counter()
    for booking, payment in zip(*linked_rows().values(), strict=True):
        if payment["data"]["status"] == "paid":
            by_month[booking["data"]["date"][:7]] += Decimal(str(payment["data"]["amount"]))
    return agent.call(
        "query",
        lambda answer: {month: Decimal(str(sum)) for month, sum in answer["rows"]} == by_month,
        sql=JOIN,
    )


def _batches(agent: servers.Classeur) -> dict[str, Callable[[int], Call]]:
    def save(outcome: str, module: str, rows: list[dict]) -> Call:
        batch = {"module": module, "department": "finance", "rows": rows}
        return agent.call("save_records", lambda answer: answer[outcome] == MOST_ROWS, **batch)

    new = [{"key": f"F{n}", "data": data} for n, data in enumerate(payments(2, MOST_ROWS))]
    patches = [{"key": row["key"], "base_version": 1, "data": {"checked": True}} for row in new]

    def with_people(round: int) -> list[dict]:
        return [{**row, "person": {"email": f"{row['key']}-{round}@example.com"}} for row in new]

    def limit(round: int) -> Call:
        shape = {"capacity": {"per": ["status"], "places": MOST_ROWS // 2}}
        return agent.call(
            "describe_module",
            lambda answer: answer["shape"]["capacity"] == shape["capacity"],
            module=f"sales-{round}",
            shape=shape,
        )

    def crowd(round: int) -> Call:
        rows = [{"data": {"status": "booked"}}] * MOST_ROWS
        batch = {"module": f"sales-{round}", "rows": rows}
        return agent.call("save_records", lambda answer: answer["created"] == MOST_ROWS // 2, **batch)

    return {
        f"{MOST_ROWS} new rows": lambda round: save("created", f"sales-{round}", new),
        f"{MOST_ROWS} changed rows": lambda round: save("updated", f"sales-{round}", patches),
        "setting a module's places": limit,
        f"{MOST_ROWS} rows for half as many places": crowd,
        f"{MOST_ROWS} new rows, each with a new person": lambda round: save(
            "created", f"orders-{round}", with_people(round)
        ),
    }
