"""Saves many records in one call. Each row is stored, or refused as it would be alone."""

import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from django.utils.translation import gettext as _

from office.activity import checked_note, grouped_events
from office.actors import require_scope
from office.models import Actor
from office.models.actors import Scope
from office.paging import parse_uuid
from office.refusals import Refusal, invalid_argument
from office.rehearsal import rehearsing
from office.screening import screen_secrets
from office.transactions import writing
from people.matching import Matcher, Sought, sought_person
from records.content import checked_content, rehearse_guard
from records.models import Data, Record, compact_json
from records.modules import module_name, require_writable
from records.reading import no_such_record
from records.services import Linked, checked_update
from records.storing import (
    Addition,
    Change,
    WritesRefused,
    differs,
    duplicate_key,
    once_changed,
    require_version,
    store_records,
)
from records.transfer.importing import require_importable

MOST_ROWS = 500

Writes = list[tuple[int, Addition | Change]]


@dataclass(frozen=True)
class Row:
    data: Data
    key: str = ""
    id: str = ""
    base_version: int | None = None
    person: Linked | None = None


@dataclass
class Saved:
    """What became of each row, by its number."""

    created: dict[int, Record] = field(default_factory=dict)
    updated: dict[int, Record] = field(default_factory=dict)
    unchanged: dict[int, Record] = field(default_factory=dict)
    refused: dict[int, Refusal] = field(default_factory=dict)


def save_records(
    *,
    actor: Actor,
    module: str,
    rows: Sequence[Any],
    department: str = "",
    note: str = "",
    read_row: Callable[[Any], Row] = lambda row: Row(**row),
) -> Saved:
    """A door passes its own `read_row`, whose refusal is then that row's alone."""
    if not 0 < len(rows) <= MOST_ROWS:
        raise invalid_argument("rows", _("Send 1 to %(limit)d rows.") % {"limit": MOST_ROWS})
    module_name(module)
    screen_secrets(actor=actor, place=module, parts={"note": checked_note(note, required=False)})
    require_scope(actor, Scope.RECORDS)
    batch = _Batch(actor, module, department, note)
    with rehearsing(), grouped_events():
        batch.read(rows, read_row)
        batch.save()
    return batch.saved


class _Batch:
    def __init__(self, actor: Actor, module: str, department: str, note: str) -> None:
        self.actor, self.module, self.department, self.note = actor, module, department, note
        self.name = module_name(module)
        self.saved = Saved()
        self.sought: dict[int, Sought] = {}
        self.rows: dict[int, Row] = {}
        self.waiting: set[int] = set()
        # By row, the next one about its record, if that was checked against a version not yet stored.
        self.follower_of: dict[int, int] = {}

    def read(self, given: Sequence[Any], read_row: Callable[[Any], Row]) -> None:
        for number, each in enumerate(given):
            with self._refusing(number):
                row = read_row(each)
                if sought := sought_person(self.actor, row.person):
                    self.sought[number] = sought
                rehearse_guard(row.data)
                self.rows[number] = row

    def save(self) -> None:
        # The rows' checks run inside the transaction, since they depend on the records and people that exist.
        with writing():
            require_importable(actor=self.actor, module=self.module, department=self.department)
            self.matcher = Matcher(self.sought.values())
            self.waiting = set(self.rows)
            while self.waiting:
                rows = {number: self.rows[number] for number in sorted(self.waiting)}
                self.waiting, self.follower_of = set(), {}
                self._store(self._checked(rows))

    def _checked(self, rows: dict[int, Row]) -> Writes:
        """A row must see what earlier ones leave of its record. It waits for the next round, unless it
        names the version that they will make."""
        live = Record.objects.filter(deleted=False).prefetch_related("module")
        by_id = live.in_bulk({parse_uuid(row.id) for row in rows.values() if row.id} - {None})
        keys = {row.key for row in rows.values() if row.key}
        by_key = {record.key: record for record in live.filter(module__name=self.name, key__in=keys)}
        writes: Writes = []
        # Of each record that is written: the last row about it, and what it will be, if rows can go on.
        ahead: dict[uuid.UUID | str, tuple[int, Record | None]] = {}
        for number, row in rows.items():
            record = by_id.get(parse_uuid(row.id)) if row.id else by_key.get(row.key)
            subject = record.id if record else row.key
            if subject and subject in ahead:
                previous, record = ahead[subject]
                if record is None or row.base_version != record.version:
                    ahead[subject] = previous, None
                    self.waiting.add(number)
                    continue
                ahead[subject], self.follower_of[previous] = (number, record), number
            with self._refusing(number):
                if write := self._change(number, row, record) if record else self._addition(number, row):
                    writes.append((number, write))
                    ahead[subject] = number, record and once_changed(self.actor, record, write.content)
        return writes

    def _addition(self, number: int, row: Row) -> Addition:
        # With a version, the row is a patch for a record that has gone, and would not make a whole one.
        if row.id or row.base_version:
            raise no_such_record()
        person = self._person(number, row)
        return Addition(
            checked_content(
                actor=self.actor,
                module=self.module,
                data=row.data,
                key=row.key,
                person=person,
                note=self.note,
            )
        )

    def _change(self, number: int, row: Row, record: Record) -> Change | None:
        require_writable(self.actor, record.module)
        if record.module.name != self.name:
            raise no_such_record()
        if row.key not in ("", record.key):
            raise invalid_argument("key", _("This record has another key, which can’t be changed."))
        person = self._person(number, row)
        content = checked_update(
            actor=self.actor, record=record, data=row.data, person=person, note=self.note
        )
        if row.base_version is None and compact_json(row.data) == compact_json(record.data):
            # The row that made the record, sent again: its nulls were values then, and remove nothing now.
            content = replace(content, data=record.data)
        if not differs(record, content):
            self.saved.unchanged[number] = record
            return None
        if row.base_version is not None:
            require_version(record, row.base_version)
            return Change(content, record.id, row.base_version)
        if row.id:
            raise invalid_argument("base_version", _("Send the version that you read as base_version."))
        raise duplicate_key(record.id, record.version)

    def _person(self, number: int, row: Row) -> Any:
        return self.matcher.id_of(self.sought[number]) if number in self.sought else row.person

    def _store(self, writes: Writes) -> None:
        """`store_records` takes all or none, so the rows that it refuses are set apart."""
        if not (writes := [write for write in writes if write[0] not in self.waiting]):
            return
        additions = {number: write for number, write in writes if isinstance(write, Addition)}
        changes = {number: write for number, write in writes if isinstance(write, Change)}
        try:
            with writing():
                people = {write.content.person_id for _row, write in writes}
                self.matcher.store_newcomers(self.actor, people, self.note)
                records = store_records(
                    actor=self.actor,
                    module=self.module,
                    department=self.department,
                    additions=list(additions.values()),
                    changes=list(changes.values()),
                )
        except WritesRefused as refused:
            rows = [*additions, *changes]
            at_fault = {rows[number]: refusal for number, refusal in refused.by_number.items()}
            self._put_off_followers(at_fault)
            if (left := set(rows) - self.waiting) <= at_fault.keys():
                self.saved.refused |= {number: at_fault[number] for number in left}
            else:
                self._store([write for write in writes if write[0] not in at_fault])
                # Again, so that a refusal counts the places that the other rows have taken.
                self._store([write for write in writes if write[0] in at_fault])
        else:
            self.saved.created.update(zip(additions, records[: len(additions)], strict=True))
            self.saved.updated.update(zip(changes, records[len(additions) :], strict=True))

    def _put_off_followers(self, refused: Iterable[int]) -> None:
        """They counted on a version that may never be."""
        for number in refused:
            while number := self.follower_of.pop(number, 0):
                self.waiting.add(number)
                self.saved.unchanged.pop(number, None)
                self.saved.refused.pop(number, None)

    @contextmanager
    def _refusing(self, number: int) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self.saved.refused[number] = refusal
