"""Warns where a filter or a sum would give a wrong answer that looks right."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.utils.translation import gettext as _

from office.refusals import warning
from office.text import fold
from records.fields import fields_of
from records.models import Data, Module
from records.reading import stream
from records.values import getter, looks_like_a_date

MOST_SPELLINGS = 10
_LONGEST_QUOTED = 200


def unknown_fields(module: Module, fields: Iterable[str]) -> list[dict[str, str]]:
    """One warning for all those that no record has. Reading stops as soon as each has been seen."""
    unseen = {field: getter(field) for field in fields if field}
    records = stream(module.live_records())
    while unseen and (row := next(records, None)):
        data = row[1]
        unseen = {field: read for field, read in unseen.items() if field not in data and read(data) is None}
    if not unseen:
        return []
    message = _("No record of this module has the field %(unknown)s. Its fields are: %(known)s.")
    names = {"unknown": _listed(unseen), "known": ", ".join(fields_of(module)) or "—"}
    return [warning("unknown_field", message % names)]


class NearMatches:
    """Watches the records that a `where` is tried on, for other spellings of the texts that it asks for."""

    def __init__(self, where: Data) -> None:
        self._asked = {field: texts for field, test in where.items() if (texts := _exact_texts(test))}
        self._found: dict[str, set[str]] = {field: set() for field in self._asked}

    def watching(self, rows: Iterable[tuple[int, Data]]) -> Iterator[tuple[int, Data]]:
        watched = [
            (getter(field), texts, set(map(fold, texts)), self._found[field])
            for field, texts in self._asked.items()
        ]
        for row in rows:
            for read, texts, folded, found in watched:
                if type(value := read(row[1])) is str and value not in texts and fold(value) in folded:
                    found.add(value)
            yield row

    def warnings(self) -> list[dict[str, str]]:
        message = _(
            "“%(field)s” also holds %(values)s, which your filter takes for something else: it heeds case "
            "and accents. List every spelling with “in”."
        )
        return [
            warning("near_match", message % {"field": field, "values": _listed(sorted(found))})
            for field, found in self._found.items()
            if found
        ]


def _exact_texts(test: Any) -> set[str]:
    tests = test if isinstance(test, dict) else {"eq": test}
    choices = tests["in"] if isinstance(tests.get("in"), list) else []
    operands = [tests.get("eq"), tests.get("ne"), *choices]
    return {text for text in operands if isinstance(text, str) and not looks_like_a_date(text)}


def _listed(texts: Iterable[str]) -> str:
    return ", ".join(f'"{text[:_LONGEST_QUOTED]}"' for text in list(texts)[:MOST_SPELLINGS])
