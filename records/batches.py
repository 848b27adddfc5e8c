"""Saves many records in one call. Each row is stored, or refused as it would be alone."""

import time
import uuid
from collections.abc import Callable, Iterator, Sequence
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
from office.transactions import SECONDS_A_TURN, SECONDS_BETWEEN_TURNS, is_outage, writing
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
        self.waiting: dict[int, Row] = {}

    def read(self, given: Sequence[Any], read_row: Callable[[Any], Row]) -> None:
        for number, each in enumerate(given):
            with self._refusing(number):
                row = read_row(each)
                if sought := sought_person(self.actor, row.person):
                    self.sought[number] = sought
                rehearse_guard(row.data)
                self.waiting[number] = row

    def save(self) -> None:
        """One turn, unless rows come back to the same record so often that others would wait."""
        stored = None
        while self.waiting:
            try:
                self._take_a_turn()
            except Exception as error:
                if stored is None or not (isinstance(error, Refusal) or is_outage(error)):
                    raise
                # Earlier rows are stored, and the answer must say so.
                self.saved, left = stored
                busy = Refusal("unavailable", _("Classeur was too busy to save this row. Send it again."))
                self.saved.refused |= dict.fromkeys(left, error if isinstance(error, Refusal) else busy)
                return
            if self.waiting:
                stored = Saved(*map(dict, vars(self.saved).values())), self.waiting
                time.sleep(SECONDS_BETWEEN_TURNS)

    def _take_a_turn(self) -> None:
        # The rows' checks run inside it, since they depend on the records and people that exist.
        with writing():
            require_importable(actor=self.actor, module=self.module, department=self.department)
            self.matcher = Matcher(self.sought.values())
            self.waiting = self._save_each_record_once(self.waiting)
            ends = time.monotonic() + SECONDS_A_TURN
            while self.waiting and time.monotonic() < ends:
                self.waiting = self._save_each_record_once(self.waiting)

    def _save_each_record_once(self, rows: dict[int, Row]) -> dict[int, Row]:
        """Gives back the rows about a record that an earlier one writes: they must see what it left."""
        live = Record.objects.filter(deleted=False).prefetch_related("module")
        by_id = live.in_bulk({parse_uuid(row.id) for row in rows.values() if row.id} - {None})
        keys = {row.key for row in rows.values() if row.key}
        by_key = {record.key: record for record in live.filter(module__name=self.name, key__in=keys)}
        writes: Writes = []
        written: set[uuid.UUID | str] = set()
        later = {}
        for number, row in rows.items():
            record = by_id.get(parse_uuid(row.id)) if row.id else by_key.get(row.key)
            subject = record.id if record else row.key
            if subject and subject in written:
                later[number] = row
                continue
            with self._refusing(number):
                if write := self._change(number, row, record) if record else self._addition(number, row):
                    writes.append((number, write))
                    written.add(subject)
        self._store(writes)
        return later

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
        if not writes:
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
            if len(at_fault) == len(writes):
                self.saved.refused |= at_fault
            else:
                self._store([write for write in writes if write[0] not in at_fault])
                # Again, so that a refusal counts the places that the other rows have taken.
                self._store([write for write in writes if write[0] in at_fault])
        else:
            self.saved.created.update(zip(additions, records[: len(additions)], strict=True))
            self.saved.updated.update(zip(changes, records[len(additions) :], strict=True))

    @contextmanager
    def _refusing(self, number: int) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self.saved.refused[number] = refusal
