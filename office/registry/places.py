"""Where a search found something, and how it is rewritten there."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self
from uuid import uuid4

from django.urls import reverse

from office.models import Actor
from office.registry.searching import Row, read_rows
from office.registry.subjects import Subject, subject_of, subjects
from office.registry.text import Holds, Table, text_tables

# Leaves room for what keeps a rewritten key unique.
_KEY_KEPT = 180

# Gives the new value of each of a row's fields that changes.
Changes = Callable[[Row], dict[str, Any]]


@dataclass
class Place:
    """One record, task, proposal, person or file, with its history and its activity."""

    kind: str
    key: str
    # Where each row is. Their text is read again when it is needed, so a search takes little memory.
    rows: list[tuple[Table, Any]] = field(default_factory=list)

    @classmethod
    def at(cls, whereabouts: Sequence[Sequence[str]], **more: Any) -> Self | None:
        """None once its rows are gone."""
        tables = {table.model._meta.label: table for table in text_tables()}
        rows = [(tables[label], pk) for label, pk in whereabouts]
        for table, pk in rows:
            for row in read_rows(table, table.model._base_manager.filter(pk=pk)):
                return cls(*row.target, rows, **more)
        return None

    @property
    def whereabouts(self) -> list[tuple[str, str]]:
        """What a job's report keeps of it: no title and no path, which may hold what was to be destroyed."""
        return [(table.model._meta.label, str(pk)) for table, pk in self.rows]

    @property
    def steps(self) -> int:
        """How many `rewrite` takes."""
        return sum(table.is_past for table, _pk in self.rows)

    @property
    def id(self) -> str:
        return f"{self.kind}:{self.key}"

    @cached_property
    def subject(self) -> Subject | None:
        return subject_of(self.kind, self.key) if self.kind in subjects() else None

    @property
    def section(self) -> str:
        return str(self._shown.section if self._shown else self._listed_in[0])

    @property
    def title(self) -> str:
        return self._shown.title if self._shown else self.section

    @property
    def url(self) -> str:
        return self._shown.url if self._shown else reverse(self._listed_in[1])

    @property
    def old_versions(self) -> int:
        """How many rows of history were found, the current version's aside."""
        return max(0, sum(table.is_history for table, _pk in self.rows) - self.is_current)

    @property
    def is_current(self) -> bool:
        return any(not table.is_past for table, _pk in self.rows)

    @cached_property
    def _shown(self) -> Subject | None:
        shown_as = next((table.shown_as for table, _pk in self.rows if table.shown_as), None)
        return shown_as.find(self.key) if shown_as else self.subject

    @property
    def _listed_in(self) -> tuple[Any, str]:
        return next(
            (table.listed_in for table, _pk in self.rows if table.listed_in),
            (Subject.section, "admin:activity"),
        )

    def rewrite(
        self, changes: Changes, actor: Actor, note: str, erased: Sequence[Any] = ()
    ) -> Iterator[None]:
        """Work for `in_turns`. What is made from the current text follows it in the same transaction."""
        for table, pk in self.rows:
            if table.is_past:
                _rewrite(table, pk, changes)
                yield
        changed = [table for table, pk in self.rows if not table.is_past and _rewrite(table, pk, changes)]
        if erased or any(table.subject for table in changed):
            subjects()[self.kind].renew(actor, [self.key], note, erased)

    def lose_name(self) -> bool:
        """Unless it came back into use since the search."""
        if not (self.subject and self.subject.can_lose_name()):
            return False
        self.subject.lose_name()
        return True


def _rewrite(table: Table, pk: Any, changes: Changes) -> bool:
    stored = table.model._base_manager.filter(pk=pk)
    row = next(read_rows(table, stored), None)
    if row is None or not (values := changes(row)):
        return False
    if values.keys() & table.holding(Holds.DISPOSABLE):
        stored.delete()
        return True
    for name in values:
        if table.fields[name] is Holds.KEY:
            ending = row.target[1][-12:] if table.subject else uuid4().hex[:12]
            values[name] = f"{values[name][:_KEY_KEPT]}-{ending}"
        # The mark may be longer than what it replaces.
        if limit := table.model._meta.get_field(name).max_length:
            values[name] = values[name][:limit]
    stored.update(**values | (table.derive(row.values | values) if table.derive else {}))
    return True
