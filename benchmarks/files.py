"""Reading, listing, writing and searching over MCP: against other servers, and as the dossier grows."""

from argparse import Namespace
from collections.abc import Callable
from contextlib import AsyncExitStack

from benchmarks import processes, servers
from benchmarks.corpus import MANY_VERSIONS, MUCH_REVISED, Note
from benchmarks.measuring import Call, Target, Timing, interleaved, print_table, progress

SMALL, LARGE = 1000, 10_000
OURS, FILESYSTEM, BASIC_MEMORY = "Classeur", "filesystem server", "basic-memory"
MEASURES = {
    "read": "read",
    "list": "list of 50",
    "write": "write",
    "search": "search",
    "search_everywhere": "search for a word in every file",
}
# The filesystem server walks every folder for a search, which takes long.
MOST_SEARCH_ROUNDS = 25
# basic-memory goes on working after it has answered a write. No call is timed meanwhile.
PAUSE = 0.3

Column = tuple[str, int]
Timings = dict[tuple[str, Column], Timing]


async def against_the_filesystem_server(filled: list[servers.Filled], options: Namespace) -> list[Target]:
    sizes = [SMALL, LARGE][: len(filled)]
    async with AsyncExitStack() as stack:
        running: dict[Column, servers.Server] = {}
        for size, ours in zip(sizes, filled, strict=True):
            running[OURS, size] = await _classeur(stack, ours, options)
            other = servers.filesystem(ours.installation.home.with_name("files"), size)
            running[FILESYSTEM, size] = await stack.enter_async_context(other)
        timings = await _compare(running, options.rounds)
        history = await _with_many_versions(running[OURS, SMALL], options.rounds)

    def ratio(measure: str, column: Column, other: Column) -> float:
        return timings[measure, column].median / timings[measure, other].median

    targets = [
        Target(
            f"{MEASURES[measure]}, over the filesystem server’s, {size:,} files",
            ratio(measure, (OURS, size), (FILESYSTEM, size)),
            bound,
        )
        for size in sizes
        for measure, bound in {"read": 1.8, "list": 2.3, "write": 3, "search": 0.1}.items()
    ]
    if LARGE in sizes:
        targets += [
            Target(
                f"{label}, {LARGE:,} files over {SMALL:,}",
                ratio(measure, (OURS, LARGE), (OURS, SMALL)),
                3 if measure.startswith("search") else 1.3,
            )
            for measure, label in MEASURES.items()
        ]
    return targets + history


async def against_basic_memory(filled: list[servers.Filled], options: Namespace) -> list[Target]:
    async with AsyncExitStack() as stack:
        ours = await _classeur(stack, filled[0], options)
        other = await stack.enter_async_context(
            servers.basic_memory(filled[0].installation.home.with_name("files"), SMALL, options.basic_memory)
        )
        timings = await _compare(
            {(OURS, SMALL): ours, (BASIC_MEMORY, SMALL): other}, min(options.rounds, 60), PAUSE
        )
    return [
        Target(
            f"{measure}, faster than basic-memory",
            timings[measure, (BASIC_MEMORY, SMALL)].median / timings[measure, (OURS, SMALL)].median,
            bound,
            at_least=True,
        )
        for measure, bound in {"read": 8, "search": 8, "write": 20}.items()
    ]


async def _classeur(stack: AsyncExitStack, filled: servers.Filled, options: Namespace) -> servers.Classeur:
    server = filled.installation.serve()
    processes.wait_until_idle(server)
    return await stack.enter_async_context(servers.classeur(server.url, filled.token, options.mode))


async def _compare(running: dict[Column, servers.Server], rounds: int, pause: float = 0) -> Timings:
    timings: Timings = {}
    for measure, label in MEASURES.items():
        progress(f"Timing {label}")
        cases = {
            (measure, column): _on_each_note(getattr(server, measure))
            for column, server in running.items()
            if hasattr(server, measure)
        }
        timings |= await interleaved(
            cases,
            min(rounds, MOST_SEARCH_ROUNDS) if measure == "search" else rounds,
            pause * (measure == "write"),
        )
    for column, server in running.items():
        if not await server.has_kept_every_write():
            raise SystemExit(f"{column} does not give back what was written.")
    print_table(
        "Files of 4 KB over MCP, in milliseconds: median (95th percentile).",
        ["Call", *(f"{name}, {size:,} files" for name, size in running)],
        [
            [label, *(timings.get((measure, column), "—") for column in running)]
            for measure, label in MEASURES.items()
        ],
    )
    return timings


def _on_each_note(call: Callable[[Note], Call]) -> Callable[[int], Call]:
    """A different file each round, from all over the first thousand but for the last folder."""
    return lambda round: call(Note(round * 37 % 950))


async def _with_many_versions(server: servers.Classeur, rounds: int) -> list[Target]:
    progress("Timing a file with many versions")
    timings = {}
    for measure in ("read", "list", "write"):
        call = getattr(server, measure)
        cases = {
            (measure, "few"): _on_each_note(call),
            (measure, "many"): lambda round, call=call: call(MUCH_REVISED),
        }
        timings |= await interleaved(cases, rounds)
    timings |= await interleaved(
        {
            ("old", "few"): _on_each_note(lambda note: server.read_version(note, 1)),
            ("old", "many"): lambda round: server.read_version(MUCH_REVISED, 1 + round * 37 % MANY_VERSIONS),
        },
        rounds,
    )
    labels = {"read": "read", "old": "read of an old version", "list": "list of 50", "write": "write"}
    print_table(
        "Classeur as a file’s history grows, in milliseconds: median (95th percentile).",
        ["Call", "1 to 3 versions", f"{MANY_VERSIONS:,} versions"],
        [[label, timings[measure, "few"], timings[measure, "many"]] for measure, label in labels.items()],
    )
    return [
        Target(
            f"{label}, {MANY_VERSIONS:,} versions over a few",
            timings[measure, "many"].median / timings[measure, "few"].median,
            1.3,
        )
        for measure, label in labels.items()
    ]
