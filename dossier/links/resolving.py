"""Which file a link leads to, as the dossier now stands."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple

from django.db.models.functions import Length

from dossier.links.meanings import Meanings
from dossier.models import File, PageName
from office.chunks import in_chunks

KEYS_A_QUERY = 5000
_COLUMNS = ("id", "path", "deleted")


class Found(NamedTuple):
    id: int
    path: str
    deleted: bool


def resolve(links: Collection[Meanings], files: Any = File, names: Any = PageName) -> dict[Meanings, Found]:
    """The first meaning that leads to a live file, or else to a deleted one. A migration gives its models."""
    keys = {key for link in links for key in (link.beside, link.from_root)}
    by_key = _destinations(files.objects.all(), "key", keys)
    best_first = names.objects.order_by("file__deleted", "is_title", Length("file__key"), "file__key")
    by_name = _destinations(best_first, "name", {link.name for link in links}, via="file__")
    return {
        link: min(found, key=lambda file: file.deleted)
        for link in links
        if (found := by_key[link.beside] + by_key[link.from_root] + by_name[link.name])
    }


def _destinations(rows: Any, field: str, values: set[str], via: str = "") -> defaultdict[str, list[Found]]:
    columns = [f"{via}{hop}{column}" for hop in ("", "forward__target__") for column in _COLUMNS]
    found = defaultdict(list)
    for chunk in in_chunks(list(values - {""}), KEYS_A_QUERY):
        for value, *row in rows.filter(**{f"{field}__in": chunk}).values_list(field, *columns):
            own, moved = Found(*row[:3]), Found(*row[3:])
            found[value].append(moved if own.deleted and moved.id else own)
    return found
