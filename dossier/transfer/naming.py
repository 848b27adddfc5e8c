"""Where each imported file goes, and how it keeps the name that it came with."""

import json
import re
from collections import Counter
from dataclasses import dataclass

from django.db.models import Case, When
from django.db.models.functions import Coalesce

from dossier import paths
from dossier.front_matter import field_of, front_matter_of
from dossier.models import File
from dossier.models.imports import Imported
from dossier.respelling import free_path, respelled_path
from dossier.titles import TITLE_LIMIT, title_of
from dossier.transfer.manifest import digest
from dossier.transfer.sources import Entry

_NOTIONS_ID = re.compile(r" [0-9a-f]{32}(?=(?:_all)?(?:\.\w+)?(?:/|$))")


@dataclass
class Arrival:
    entry: Entry
    # The entry's path, less Notion's ids and the flagged values that the owner had removed.
    name: str
    path: str = ""
    source: str = ""

    @property
    def is_renamed(self) -> bool:
        return self.path != self.entry.path


def without_ids(path: str) -> str:
    return _NOTIONS_ID.sub("", path)


def place(arrivals: list[Arrival]) -> None:
    """Gives each its path: the one that an earlier import gave it, its own if valid, or else a free one."""
    path_today = Coalesce(Case(When(file__deleted=True, then="file__forward__target__path")), "file__path")
    earlier = dict(Imported.objects.exclude(source="").values_list("source", path_today))
    claimed: set[str] = set()

    def claim(arrival: Arrival, path: str) -> None:
        if path and not arrival.path and path.lower() not in claimed:
            arrival.path = path
            claimed.add(path.lower())

    # A zip can hold one name twice.
    seen: Counter[str] = Counter()
    for arrival in arrivals:
        seen[arrival.entry.path] += 1
        arrival.source = digest(ascii((arrival.entry.path, seen[arrival.entry.path])).encode())
        claim(arrival, earlier.get(arrival.source, ""))
    for arrival in arrivals:
        if arrival.entry.path == _respelled(arrival.name):
            claim(arrival, arrival.entry.path)
    if unplaced := [arrival for arrival in arrivals if not arrival.path]:
        # A name that we chose never lands on someone else's file.
        claimed.update(File.objects.filter(deleted=False).values_list("key", flat=True))
        claimed.update(path.lower() for path in earlier.values())
        for arrival in unplaced:
            claim(arrival, free_path(_respelled(arrival.name), lambda path: path.lower() in claimed))


def with_title(arrival: Arrival, body: str) -> str:
    """Adds the original name to the front matter, where the page's title would not say it."""
    name = _stem(arrival.name).strip()[:TITLE_LIMIT]
    if _stem(arrival.entry.path) == _stem(arrival.path) or not arrival.path.lower().endswith(".md"):
        return body
    title = title_of(arrival.path, body)
    # Notion cuts a long heading short to name its file, and drops some signs.
    is_in_heading = title != title_of(arrival.path, "") and _letters(title).startswith(_letters(name))
    if not name or title == name or is_in_heading or field_of(body, "title"):
        return body
    line = f"title: {json.dumps(name, ensure_ascii=False)}\n"
    if front_matter_of(body) is None:
        return f"---\n{line}---\n{body}"
    return body.replace("\n", f"\n{line}", 1)


def _respelled(name: str) -> str:
    path = respelled_path(name)
    return respelled_path(f"notes/{path}") if paths.is_site_path(path) else path


def _stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0].encode(errors="replace").decode()


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
