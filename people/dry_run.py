"""The list as a dry run of an import would leave it."""

import json
import sqlite3
from collections.abc import Collection, Iterable
from uuid import UUID

from people.details import Details
from people.identity import Directory
from people.lookup import handles_of
from people.models import Handle, Person


class Unsaved:
    """The people whom it would have written. In SQLite's memory they take a fifth of what models do."""

    def __init__(self) -> None:
        self._tables = sqlite3.connect(":memory:")
        self._tables.executescript(
            "CREATE TABLE person (id BLOB PRIMARY KEY, version, details) WITHOUT ROWID;"
            "CREATE TABLE handle (value, id, PRIMARY KEY (value, id)) WITHOUT ROWID"
        )

    def keep(self, people: Iterable[Person]) -> None:
        for person in people:
            id, details = person.id.bytes, json.dumps(Details.of(person).as_dict())
            self._tables.execute("REPLACE INTO person VALUES (?, ?, ?)", (id, person.version, details))
            handles = [(value, id) for kind, value in handles_of(person) if kind != Handle.Kind.TAG]
            self._tables.executemany("REPLACE INTO handle VALUES (?, ?)", handles)

    def find(self, id: UUID) -> Person | None:
        row = self._tables.execute("SELECT version, details FROM person WHERE id = ?", [id.bytes]).fetchone()
        return Person(id=id, version=row[0], **json.loads(row[1])) if row else None

    def ever_holding(self, values: Collection[str]) -> list[UUID]:
        query = "SELECT id FROM handle WHERE value IN (SELECT value FROM json_each(?))"
        return [UUID(bytes=id) for (id,) in self._tables.execute(query, [json.dumps(list(values))])]


class DryDirectory(Directory):
    def __init__(self, unsaved: Unsaved) -> None:
        super().__init__()
        self.unsaved = unsaved

    def include(self, people: Iterable[Person]) -> None:
        super().include(self.unsaved.find(each.id) or each for each in people if each.id not in self.people)

    def include_ids(self, ids: Collection[UUID]) -> None:
        super().include_ids(ids)
        self._include_unsaved(ids)

    def _include_holders(self, kind: str, values: Collection[str]) -> None:
        super()._include_holders(kind, values)
        self._include_unsaved(self.unsaved.ever_holding(values))

    def _include_unsaved(self, ids: Iterable[UUID]) -> None:
        super().include(filter(None, map(self.unsaved.find, sorted(set(ids) - self.people.keys()))))
