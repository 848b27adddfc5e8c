"""Keeps the links between imported pages working, wherever each page goes."""

import re
import unicodedata
from collections import defaultdict
from functools import partial

from dossier.link_syntax import Link, path_from, rewrite_links, target_from
from dossier.paths import folders_above
from dossier.transfer.naming import Arrival

# What a link may leave out. GitBook links to a folder for its README.
_ENDINGS = ("", ".md", ".txt", ".markdown", "/readme.md", "/index.md")
_NOTIONS_ADDRESS = re.compile(r"https://(?:www\.)?notion\.so/[^?]*([0-9a-f]{32})(?:\?.*)?")
_NOTIONS_PAGE = re.compile(r" ([0-9a-f]{32})\.md$")


class Relinker:
    def __init__(self, arrivals: list[Arrival]) -> None:
        self._by_path = {arrival.entry.path: arrival for arrival in reversed(arrivals)}
        self._by_key = {path.lower(): arrival for path, arrival in self._by_path.items()}
        self._by_notions_id = {
            found[1]: arrival for arrival in arrivals if (found := _NOTIONS_PAGE.search(arrival.entry.path))
        }
        # Under each end of its path, nearest the root first: that is how Obsidian reads a name.
        self._by_end: defaultdict[str, list[Arrival]] = defaultdict(list)
        for arrival in sorted(arrivals, key=lambda arrival: arrival.entry.path.count("/")):
            names = arrival.name.lower().rsplit("/", 10)
            for depth in range(len(names)):
                self._by_end["/".join(names[depth:])].append(arrival)

    def relinked(self, page: Arrival, body: str) -> str:
        return rewrite_links(body, partial(self._new_target, page))

    def _new_target(self, page: Arrival, link: Link) -> str | None:
        """None for a link that leads elsewhere, or that works as it is."""
        target = unicodedata.normalize("NFC", link.target)
        if link.is_address:
            address = _NOTIONS_ADDRESS.fullmatch(target)
            found = self._by_notions_id.get(address[1]) if address else None
        else:
            found = (self._near(page, target) or self._named(target)) if target else None
        if found is None:
            return None
        if link.is_wiki:
            works = not found.is_renamed and self._by_end.get(f"{target.lower()}.md") == [found]
        else:
            works = found.path in (path_from(page.path, link.target), link.target)
        return None if works else target_from(page.path, found.path)

    def _near(self, page: Arrival, target: str) -> Arrival | None:
        """From the page's folder, or else from one above it, since any of them may have been the root."""
        above = [f"{folder}/{target}".lstrip("/") for folder in folders_above(page.entry.path)]
        for start in [path_from(page.entry.path, target), *(path_from("", path) for path in above)]:
            for path in (f"{start}{ending}".removeprefix("./") for ending in _ENDINGS):
                if found := self._by_path.get(path) or self._by_key.get(path.lower()):
                    return found
        return None

    def _named(self, target: str) -> Arrival | None:
        keys = (f"{target.lower()}{ending}" for ending in _ENDINGS)
        return next((self._by_end[key][0] for key in keys if key in self._by_end), None)
