"""Points a page's links at the pages on which its reader will find those files."""

import re
from collections.abc import Collection
from urllib.parse import quote, unquote

from django.urls import reverse

from dossier.link_syntax import Link, links_in, path_from
from dossier.links.meanings import meanings_of
from dossier.links.resolving import resolve
from dossier.markdown import NOWHERE, anchor_of
from dossier.models import Folder
from dossier.paths import is_well_formed


class Reader:
    """Sees no file. A link to what a reader may not open looks exactly like a broken one."""

    def file_urls(self, paths: Collection[str]) -> dict[str, str]:
        """Of these live files, those that the reader may open."""
        return {}

    def folder_url(self, folder: str) -> str | None:
        return None


class Owner(Reader):
    def file_urls(self, paths: Collection[str]) -> dict[str, str]:
        return {path: reverse("admin:file", args=[path]) for path in paths}

    def folder_url(self, folder: str) -> str | None:
        return reverse("admin:folder", args=[folder])


def with_addresses(page: str, text: str, reader: Reader) -> str:
    """The same Markdown, in which every link is an ordinary one."""
    # One with no label is a definition or raw HTML, which show as they were typed.
    links = {link: meanings_of(page, link) for link in links_in(text) if link.label}
    found = resolve({meanings for meanings in links.values() if meanings})
    live = {meanings: file.path for meanings, file in found.items() if not file.deleted}
    urls = reader.file_urls(set(live.values()))
    folders = _folder_urls(page, {link.target for link in links if link.target.endswith("/")}, reader)
    parts, done = [], 0
    for link, meanings in links.items():
        url = urls.get(live.get(meanings, ""), NOWHERE) if meanings else _other_url(link, folders)
        start, end = link.span
        if link.fragment and (meanings or not link.target):
            # Obsidian names each heading on the way: #Bread#Baking.
            url = f"{url or ''}#{anchor_of(unquote(link.fragment.rpartition('#')[2]))}"
            end += 0 if link.is_wiki or link.is_pasted else len(link.fragment)
        if link.is_wiki or (link.is_pasted and url):
            is_bracketed = link.is_pasted and text[start - 1 : start] + text[end : end + 1] == "<>"
            start, end = start - is_bracketed, end + is_bracketed
            label = re.sub(r"[\\*_`<]", r"\\\g<0>", link.label)
            parts += [text[done:start], f"[{label}]({url or NOWHERE})"]
        elif link.is_pasted and text[start - 1 : start] != "<":
            parts += [text[done:start], f"<{link.label}>"]
        else:
            parts += [text[done:start], url or text[start:end]]
        done = end
    return "".join(parts) + text[done:]


def _folder_urls(page: str, targets: set[str], reader: Reader) -> dict[str, str | None]:
    # The page's own folder comes last, and so prevails.
    meant = [(target, path_from(base, target).lower()) for base in ("", page) for target in targets]
    keys = {key for _target, key in meant if is_well_formed(key)}
    paths = dict(Folder.objects.filter(key__in=keys, files_below__gt=0).values_list("key", "path"))
    return {target: reader.folder_url(paths[key]) for target, key in meant if key in paths}


def _other_url(link: Link, folders: dict[str, str | None]) -> str | None:
    """None where it is right as it was typed."""
    if link.is_address or not link.target:
        return None
    if link.target.startswith("www."):
        return f"https://{quote(link.target, safe='/?=&')}"
    return folders.get(link.target) or (None if link.target.startswith("/") else NOWHERE)
