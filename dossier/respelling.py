"""Any words, in any script, as a path that the dossier accepts."""

import re
from collections.abc import Callable
from itertools import count

from anyascii import anyascii

from dossier.paths import PATH_LIMIT, has_allowed_ending, is_well_formed

# Leaves a file room for its own name, however deep it lies.
_LONGEST_FOLDER = 150
_OTHER_MARKDOWN = re.compile(r"\.(?:txt|markdown)$", re.IGNORECASE)
_LIKE_A_FILE = re.compile(r"\.(md|json|html)$", re.IGNORECASE)
_SIGNS = re.compile(r"[._-]*(?:[^A-Za-z0-9._-]|\.\.)[^A-Za-z0-9]*")


def respelled_name(words: str) -> str:
    """“Tarifs d’été (2026)” becomes “Tarifs-d-ete-2026”. A slash is a sign like any other."""
    words = words[:PATH_LIMIT]
    # Signs are spelled out only where the name has nothing else: “☕” is “coffee”, but “☕ Menu” is “Menu”.
    letters = re.sub(r"[^\w.\u0300-\u1fff\u3099\u309a-]", " ", words)
    for spelling in (letters, words):
        if name := _SIGNS.sub("-", anyascii(spelling)).strip(".-"):
            return name
    return "page"


def respelled_path(path: str) -> str:
    """A valid path stays as it is. One with no ending that the dossier takes becomes Markdown."""
    path = _OTHER_MARKDOWN.sub(".md", path)
    if is_well_formed(path) and has_allowed_ending(path):
        return path
    stem, ending = path.rsplit(".", 1) if has_allowed_ending(path) else (path, "md")
    *folders, name = [respelled_name(name) for name in stem.split("/") if name.strip(". ")] or ["page"]
    folder = "/".join(folders)[:_LONGEST_FOLDER].rstrip("./-")
    above = "".join(_LIKE_A_FILE.sub(r"-\1", name) + "/" for name in folder.split("/") if name)
    spelling = _fitted(above + name, f".{ending}")
    return spelling if has_allowed_ending(spelling) else _fitted(above + name, ".md")


def free_path(path: str, is_taken: Callable[[str], bool]) -> str:
    """The path itself, or else the first of name-2, name-3… that is not taken."""
    if not is_taken(path):
        return path
    return next(free for number in count(2) if not is_taken(free := with_suffix(path, str(number))))


def with_suffix(path: str, suffix: str) -> str:
    stem, ending = path.rsplit(".", 1)
    return _fitted(stem, f"-{suffix}.{ending}")


def _fitted(stem: str, ending: str) -> str:
    return stem[: PATH_LIMIT - len(ending)].rstrip("./-") + ending
