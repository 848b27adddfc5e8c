"""What a link may mean, and what a page may be called. Reads no file."""

import posixpath
import re
from itertools import islice
from typing import NamedTuple

from django.conf import settings

from dossier.link_syntax import Link, links_in, path_from
from dossier.paths import PATH_LIMIT, is_site_path, is_well_formed
from dossier.respelling import respelled_name, respelled_path
from dossier.titles import title_of

# A page's later links still work, but are not listed.
MOST_LINKS_KEPT = 2000
_FILE_PAGE = re.compile(r"(?:https?://(?P<host>[^/]+?)(?::\d+)?)?/admin/dossier/file/(?P<path>[^?]+)")
_SERVED = ("/admin/", "/accounts/", "/api/", "/sites/")
_ENDING = re.compile(r"\.[a-z][a-z0-9]{1,3}$")
_PAGE_ENDINGS = (".md", ".json", ".html")


class Meanings(NamedTuple):
    """In the order in which they are tried, and empty where they don't apply."""

    # The keys that it gives from the page's own folder, and from the top of the dossier.
    beside: str
    from_root: str
    # For [[a name]].
    name: str = ""


def is_page(path: str) -> bool:
    return path.lower().endswith(".md") and not is_site_path(path)


def meanings_of(page: str, link: Link) -> Meanings | None:
    """None for what is no file's link: another site, a heading, a folder, an image."""
    target = link.target.lower()
    if (pasted := _FILE_PAGE.match(target)) and pasted["host"] in (None, *settings.ALLOWED_HOSTS):
        return Meanings("", _key(pasted["path"]))
    ending = _ENDING.search(target)
    # A page's name may well end like a file's: [[Node.js]].
    is_other_file = ending and ending[0] not in _PAGE_ENDINGS and (link.is_embed or not link.is_wiki)
    is_served = target.startswith(_SERVED) and not target.endswith(".md")
    if not target or link.is_address or is_other_file or is_served or target.endswith("/"):
        return None
    path = target if target.endswith(_PAGE_ENDINGS) else f"{target}.md"
    is_name = link.is_wiki and "/" not in target
    return Meanings(
        _key(path_from(page, path)),
        "" if path.startswith(("./", "../")) else _key(path_from("", path)),
        _plain(target.removesuffix(".md")) if is_name else "",
    )


def links_of(path: str, body: str) -> dict[Meanings, str]:
    """Each with how it was typed."""
    found: dict[Meanings, str] = {}
    for link in links_in(body) if is_page(path) else ():
        if (meanings := meanings_of(path, link)) is not None:
            found.setdefault(meanings, "".join(filter(str.isprintable, link.target[:PATH_LIMIT])))
    return dict(islice(found.items(), MOST_LINKS_KEPT))


def names_of(path: str, body: str) -> set[tuple[str, bool]]:
    """Each name, and whether it is the title. A deleted page has no body, and so no title."""
    if not is_page(path):
        return set()
    name = _plain(posixpath.basename(path)[: -len(".md")])
    title = _plain(title_of(path, body)) if body else name
    return {(name, False)} if title == name else {(name, False), (title, True)}


def _key(path: str) -> str:
    """“Tarifs d’été.md” means the file that these words would have named."""
    if path.startswith("../") or len(path) > 2 * PATH_LIMIT:
        return ""
    return (path if is_well_formed(path) else respelled_path(path)).lower()


def _plain(words: str) -> str:
    return respelled_name(words.replace("_", " ")).lower()[:PATH_LIMIT]
