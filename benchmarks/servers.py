"""The servers that are compared, each asked for the same things in the way that suits it best."""

import os
import subprocess
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from benchmarks.corpus import FILES_IN_A_FOLDER, IN_EVERY_FILE, MANY_VERSIONS, MUCH_REVISED, Note
from benchmarks.measuring import Call, progress
from dossier.search.results import PAGE
from tests.support.server import Installation

TOOLS = Path(__file__).parents[1] / ".bench"
FILESYSTEM_SERVER = "@modelcontextprotocol/server-filesystem@2026.8.31"
BASIC_MEMORY = "basic-memory==0.24.1"
# The limiter stays on, and does its usual work. One client alone would pass the default of 3,000.
CALLS_A_MINUTE = 30_000


class Server:
    def __init__(self, client: Client) -> None:
        self.client = client
        self.versions: dict[Note, int] = defaultdict(lambda: 1)

    def call(self, tool: str, is_right: Callable[[Any], bool], /, **arguments: Any) -> Call:
        return Call(
            partial(self.client.call_tool, tool, arguments),
            lambda result: not result.is_error and is_right(result.structured_content),
        )

    def body(self, note: Note) -> str:
        return note.body(self.versions[note])

    def next_body(self, note: Note) -> str:
        self.versions[note] += 1
        return self.body(note)

    def read(self, note: Note) -> Call:
        raise NotImplementedError

    async def has_kept_every_write(self) -> bool:
        calls = [self.read(note) for note, version in self.versions.items() if version > 1]
        return all([call.is_right(await call.make()) for call in calls])


class Classeur(Server):
    def __init__(self, client: Client) -> None:
        super().__init__(client)
        self.versions[MUCH_REVISED] = MANY_VERSIONS

    def read(self, note: Note) -> Call:
        return self.call("read", lambda answer: answer["body"] == self.body(note), path=note.path)

    def read_version(self, note: Note, version: int) -> Call:
        return self.call(
            "read", lambda answer: answer["body"] == note.body(version), path=note.path, version=version
        )

    def list(self, note: Note) -> Call:
        def is_right(answer: Any) -> bool:
            paths = [file["path"] for file in answer["files"]]
            return len(paths) == FILES_IN_A_FOLDER and note.path in paths

        return self.call("read", is_right, list=note.folder)

    def write(self, note: Note) -> Call:
        base = self.versions[note]
        change = {"path": note.path, "body": self.next_body(note), "base_version": base, "note": "Timed"}
        return self.call("write", lambda answer: answer["version"] == base + 1, **change)

    def search(self, note: Note) -> Call:
        return self.call(
            "read",
            lambda answer: note.path in [result["path"] for result in answer["results"]],
            search=note.subject,
        )

    def search_everywhere(self, _note: Note) -> Call:
        return self.call(
            "read",
            lambda answer: (
                sum(IN_EVERY_FILE in found["snippet"].lower() for found in answer["results"]) == PAGE
            ),
            search=IN_EVERY_FILE,
        )


class Filesystem(Server):
    def __init__(self, client: Client, root: Path) -> None:
        super().__init__(client)
        self.root = root

    def read(self, note: Note) -> Call:
        path = str(self.root / note.path)
        return self.call("read_text_file", lambda answer: answer["content"] == self.body(note), path=path)

    def list(self, note: Note) -> Call:
        def is_right(answer: Any) -> bool:
            return answer["content"].count("[FILE]") == FILES_IN_A_FOLDER and note.name in answer["content"]

        return self.call("list_directory", is_right, path=str(self.root / note.folder))

    def write(self, note: Note) -> Call:
        file, body = self.root / note.path, self.next_body(note)
        return self.call(
            "write_file", lambda _: file.read_text("utf-8") == body, path=str(file), content=body
        )

    def search(self, note: Note) -> Call:
        place = {"path": str(self.root), "pattern": f"**/*{note.subject}*"}
        return self.call("search_files", lambda answer: note.path in answer["content"], **place)


class BasicMemory(Server):
    def read(self, note: Note) -> Call:
        return self.call(
            "read_note",
            lambda answer: self.body(note).strip() in answer["result"],
            identifier=note.path.removesuffix(".md"),
        )

    def write(self, note: Note) -> Call:
        """It answers once its database has the text, and writes the file afterwards."""
        place = {"title": note.name, "directory": note.folder, "overwrite": True}
        return self.call(
            "write_note", lambda answer: note.path in answer["result"], content=self.next_body(note), **place
        )

    def search(self, note: Note) -> Call:
        query = {"query": note.subject, "search_type": "text", "page_size": PAGE}
        return self.call("search_notes", lambda answer: note.name in answer["result"], **query)


class Filled(NamedTuple):
    installation: Installation
    token: str


def fill(installation: Installation, contents: str, count: int) -> Filled:
    """`contents` names a function of benchmarks.filling."""
    progress(f"Filling Classeur with {count:,} {contents}")
    installation.environment["CLASSEUR_RATE_LIMIT"] = str(CALLS_A_MINUTE)
    token = installation.set_up()
    installation.run("shell", "-c", f"from benchmarks import filling; filling.{contents}({count})")
    return Filled(installation, token)


@asynccontextmanager
async def classeur(url: str, token: str, mode: str = "auto") -> AsyncIterator[Classeur]:
    # A new connection would be timed with whichever call came after a pause.
    limits = httpx2.Limits(keepalive_expiry=None)
    headers = {"Authorization": f"Bearer {token}"}
    async with (
        httpx2.AsyncClient(headers=headers, limits=limits, timeout=60, trust_env=False) as http,
        Client(streamable_http_client(f"{url}/mcp", http_client=http), mode=mode) as client,
    ):
        yield Classeur(client)


@asynccontextmanager
async def filesystem(root: Path, count: int) -> AsyncIterator[Filesystem]:
    progress(f"Installing {FILESYSTEM_SERVER}")
    _run("npm", "install", "--prefix", TOOLS, "--prefer-offline", "--ignore-scripts", FILESYSTEM_SERVER)
    _write_notes(root, count)
    async with _over_stdio(TOOLS / "node_modules/.bin/mcp-server-filesystem", str(root)) as client:
        yield Filesystem(client, root)


@asynccontextmanager
async def basic_memory(root: Path, count: int, python: str) -> AsyncIterator[BasicMemory]:
    progress(f"Installing {BASIC_MEMORY}, and waiting for it to index {count:,} files")
    programs = TOOLS / "basic-memory/bin"
    if not programs.exists():
        _run(python, "-m", "venv", programs.parent)
    _run(programs / "python", "-m", "pip", "install", BASIC_MEMORY)
    _write_notes(root, count)
    home = root.with_name("basic-memory-home")
    home.mkdir()
    settings = {
        "HOME": root,
        "CONFIG_DIR": home,
        "FORCE_LOCAL": "true",
        "SEMANTIC_SEARCH_ENABLED": "false",
        "LOGFIRE_ENABLED": "false",
        "AUTO_UPDATE": "false",
        "NO_PROMOS": "1",
    }
    environment = {f"BASIC_MEMORY_{name}": str(value) for name, value in settings.items()}
    environment |= {"HOME": str(home), "PATH": os.environ["PATH"], "FASTMCP_CHECK_FOR_UPDATES": "off"}
    _run(programs / "basic-memory", "reindex", "--search", env=environment)
    async with _over_stdio(programs / "basic-memory", "mcp", env=environment) as client:
        yield BasicMemory(client)


@asynccontextmanager
async def _over_stdio(program: Path, *arguments: str, **options: Any) -> AsyncIterator[Client]:
    server = StdioServerParameters(command=str(program), args=list(arguments), **options)
    with (TOOLS / f"{program.name}.log").open("w") as log:
        async with Client(stdio_client(server, errlog=log)) as client:
            yield client


def _write_notes(root: Path, count: int) -> None:
    for note in map(Note, range(count)):
        (root / note.folder).mkdir(parents=True, exist_ok=True)
        (root / note.path).write_text(note.body(), "utf-8")


def _run(*command: str | Path, **options: Any) -> None:
    try:
        done = subprocess.run(command, capture_output=True, text=True, **options)
    except FileNotFoundError:
        raise SystemExit(f"This part of the benchmark needs {command[0]}.") from None
    if done.returncode:
        raise SystemExit(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
