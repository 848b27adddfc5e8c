"""A page's own links, when it moves."""

from collections.abc import Mapping

from dossier.link_syntax import Link, links_in, rewrite_links, target_from
from dossier.links.meanings import is_page, meanings_of
from dossier.links.resolving import resolve


def with_links_carried(path: str, body: str, moves: Mapping[str, str]) -> str:
    """Rewrites only the links that would lead elsewhere. `moves` gives each moving key its new path."""
    to = moves[path.lower()]
    if not (is_page(path) and is_page(to)):
        return body
    meant = {
        link: (before, after)
        for link in links_in(body)
        if (before := meanings_of(path, link)) and (after := meanings_of(to, link)) and before != after
    }
    found = resolve({meanings for both in meant.values() for meanings in both})

    def new_target(link: Link) -> str | None:
        if link not in meant:
            return None
        before, after = meant[link]
        if not (file := found.get(before)):
            return None
        wanted = moves.get(file.path.lower(), file.path)
        still_leads_there = after.beside == wanted.lower() or found.get(after) == file
        return None if still_leads_there else target_from(to, wanted)

    return rewrite_links(body, new_target)
