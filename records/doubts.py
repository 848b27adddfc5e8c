"""Warns where a filter or a sum would give a wrong answer that looks right."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import Sum
from django.utils.translation import gettext as _

from office.refusals import warning
from office.text import fold
from records.fields import fields_of
from records.models import Data, Module
from records.modules import get_module
from records.reading import stream
from records.values import getter, looks_like_a_date

MOST_SPELLINGS = 10
_LONGEST_QUOTED = 200


class Doubts:
    """Watches the records that an answer is made from, so that none is read a second time."""

    def __init__(self, module: str, where: Data) -> None:
        self.module = get_module(module, Module.objects.annotate(in_archives=Sum("archives__count")))
        self._unseen = {field: getter(field) for field in where}
        self._asked = {field: texts for field, test in where.items() if (texts := _exact_texts(test))}
        self._spellings: dict[str, set[str]] = {field: set() for field in self._asked}
        self._watched = 0

    def expect(self, *fields: str) -> None:
        self._unseen |= {field: getter(field) for field in fields if field}

    def watching(self, rows: Iterable[tuple[int, Data]]) -> Iterator[tuple[int, Data]]:
        watched = [
            (getter(field), texts, set(map(fold, texts)), self._spellings[field])
            for field, texts in self._asked.items()
        ]
        for row in rows:
            self._watched += 1
            if self._unseen:
                self._see(row[1])
            for read, texts, folded, found in watched:
                if type(value := read(row[1])) is str and value not in texts and fold(value) in folded:
                    found.add(value)
            yield row

    def warnings(self) -> list[dict[str, str]]:
        return [*self._unknown_fields(), *self._near_matches(), *self._archives_left_out()]

    def _see(self, data: Data) -> None:
        self._unseen = {
            field: read for field, read in self._unseen.items() if field not in data and read(data) is None
        }

    def _unknown_fields(self) -> Iterator[dict[str, str]]:
        # A key or a person narrowed the reading, and the other records may have the field.
        if self._watched < self.module.count:
            records = stream(self.module.live_records())
            while self._unseen and (row := next(records, None)):
                self._see(row[1])
        if self._unseen:
            message = _("No record of this module has the field %(unknown)s. Its fields are: %(known)s.")
            names = {"unknown": listed(self._unseen), "known": ", ".join(fields_of(self.module)) or "—"}
            yield warning("unknown_field", message % names)

    def _near_matches(self) -> Iterator[dict[str, str]]:
        for field, found in self._spellings.items():
            if found:
                message = _(
                    "“%(field)s” also holds %(values)s, which your filter takes for something else: it heeds "
                    "case and accents. List every spelling with “in”."
                )
                yield warning("near_match", message % {"field": field, "values": listed(sorted(found))})

    def _archives_left_out(self) -> Iterator[dict[str, str]]:
        if count := vars(self.module)["in_archives"]:
            message = _("This leaves out the module’s archived records (%(count)d). query reads them too.")
            yield warning("archives_left_out", message % {"count": count})


def _exact_texts(test: Any) -> set[str]:
    tests = test if isinstance(test, dict) else {"eq": test}
    choices = tests["in"] if isinstance(tests.get("in"), list) else []
    operands = [tests.get("eq"), tests.get("ne"), *choices]
    return {text for text in operands if isinstance(text, str) and not looks_like_a_date(text)}


def listed(texts: Iterable[str]) -> str:
    return ", ".join(f'"{text[:_LONGEST_QUOTED]}"' for text in list(texts)[:MOST_SPELLINGS])
