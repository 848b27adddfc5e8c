"""A module has no schema: its fields are whatever its records use."""

from collections import Counter
from functools import lru_cache
from typing import Any

from django.db.models import F

from office.transactions import writing
from records.models import Module, StoredFields
from records.modules import MOST_MODULES
from records.reading import stream_module
from records.values import looks_like_a_date

MOST_FIELDS = 100
_LONGEST_NAME = 200
_TYPES = {str: "text", int: "number", float: "number", bool: "boolean", list: "list", dict: "object"}


def type_of(value: Any) -> str:
    """text, number, date, boolean, list or object; empty for null and for an empty text."""
    if value is None or value == "":
        return ""
    return "date" if looks_like_a_date(value) else _TYPES[type(value)]


def fields_of(module: Module) -> dict[str, str]:
    """The most used fields, in the order in which they appeared, each with its most frequent type."""
    return dict(_fields(module.id, module.revision))


def date_fields_of(module: Module) -> list[str]:
    """The one named “date” comes first."""
    names = [name for name, kind in fields_of(module).items() if kind == "date"]
    return sorted(names, key=lambda name: name.lower() != "date")


def modules_as_json() -> list[dict[str, Any]]:
    stored = {(row.module_id, row.revision): row.types for row in StoredFields.objects.all()}
    return [module_as_json(each, stored.get((each.id, each.revision))) for each in Module.objects.all()]


def refresh_fields() -> None:
    """In the background, so that neither a write nor a briefing has to store them."""
    changed = Module.including_removed.exclude(storedfields__revision=F("revision"))
    for id, revision in changed.values_list("id", "revision"):
        fields = StoredFields(module_id=id, revision=revision, types=_fields(id, revision))
        with writing():
            # Otherwise they may name what has just been erased.
            if changed.filter(id=id, revision=revision).exists():
                fields.save()


def module_as_json(module: Module, fields: dict[str, str] | None = None) -> dict[str, Any]:
    return {
        "name": module.name,
        "label": module.label,
        "department": module.department_id,
        "count": module.count,
        "protected": module.protected,
        "archived": module.archived,
        "fields": fields_of(module) if fields is None else fields,
    }


@lru_cache(maxsize=2 * MOST_MODULES)
def _fields(module_id: int, revision: str) -> dict[str, str]:
    uses: Counter[tuple[str, str]] = Counter()
    for _serial, data in stream_module(module_id):
        uses.update(zip(data, map(type_of, data.values()), strict=True))
        # Records that each invent their own names must not fill the memory.
        if len(uses) > 100 * MOST_FIELDS:
            uses = Counter(dict(uses.most_common(10 * MOST_FIELDS)))
    types: dict[str, str] = {}
    for (name, kind), _count in uses.most_common():
        if len(name) <= _LONGEST_NAME and (name in types or len(types) < MOST_FIELDS):
            types[name] = types.get(name) or kind
    return {name: types[name] or "text" for name, _kind in uses if name in types}
