"""The dossier's titles, for an agent to choose by when its words found little."""

import json
from collections import Counter
from collections.abc import Collection

from dossier.models import SearchEntry
from dossier.paths import is_help, is_site_path
from dossier.search.terms import folded_word
from office.text import fold

LENGTH = 6000
# The newest, so that a large dossier costs no more.
FILES_CONSIDERED = 600
LETTERS_ALIKE = 4


def outline(words: list[str], *, shown: Collection[str]) -> list[dict[str, str]]:
    """By path. Where not all fit: titles that look like a word, then a file from each folder in turn."""
    newest = SearchEntry.objects.order_by("-pk").values_list("file__path", "title")[:FILES_CONSIDERED]
    beginnings = [folded_word(word)[:LETTERS_ALIKE] for word in words if len(word) >= LETTERS_ALIKE]
    turns: Counter[str] = Counter()
    candidates = []
    for path, title in sorted(newest):
        folder, name = path.rpartition("/")[0], fold(f"{path} {title}")
        turns[folder] += 1
        is_unlike = not any(beginning in name for beginning in beginnings)
        priority = (
            is_help(path) or is_site_path(path),
            path in shown,
            is_unlike,
            turns[folder],
            path.count("/"),
        )
        candidates.append((priority, path, title))
    chosen, room = [], LENGTH
    for _priority, path, title in sorted(candidates):
        line = {"path": path, "title": title}
        if (room := room - len(json.dumps(line)) - len(", ")) < 0:
            break
        chosen.append(line)
    return sorted(chosen, key=lambda line: line["path"].lower())
