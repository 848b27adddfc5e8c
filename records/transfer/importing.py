"""Importing records.

A row is the record with its id, else the one with its key, else one that says the same, else a new one. It
changes a record only from its current version, which Classeur's own exports carry, or with `overwrite`.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from uuid import UUID

from django.db import transaction
from django.utils.translation import gettext as _

from office.actors import require_scope
from office.company import current_company
from office.imports import ImportReport, Progress
from office.models import Actor
from office.models.actors import Scope
from office.refusals import Refusal
from office.row_reports import file_notices, refused_lines
from office.tables import is_unchanged
from office.transactions import writing
from people.queries import get_person, survivor_of
from records.content import Content, checked_content
from records.models import MODULE_CAPACITY, Data, Record
from records.modules import module_to_write
from records.reading import ROWS_AT_A_TIME
from records.storing import Addition, Change, store_records
from records.transfer.destination import Destination
from records.transfer.files import RecordsFile
from records.transfer.rows import RecordRow
from records.transfer.twins import Twins


def require_importable(*, actor: Actor, module: str, department: str = "") -> None:
    """Refuses what starting the module, or writing in it, would refuse. Leaves nothing behind."""
    require_scope(actor, Scope.RECORDS)
    with writing():
        module_to_write(actor=actor, name=module, department=department)
        transaction.set_rollback(True)


def import_records(
    *,
    actor: Actor,
    module: str,
    file: RecordsFile,
    department: str = "",
    dry_run: bool = False,
    overwrite: bool = False,
    progress: Progress = iter,
) -> ImportReport:
    require_importable(actor=actor, module=module, department=department)
    plan = _Plan(actor, module, file.rows, overwrite=overwrite, progress=progress)
    if not dry_run and (plan.additions or plan.changes):
        with writing():
            # Someone wrote meanwhile: perhaps this very import, sent twice.
            if not plan.destination.is_current():
                plan = _Plan(actor, module, file.rows, overwrite=overwrite, progress=progress)
            store_records(
                actor=actor,
                module=module,
                department=department,
                additions=[plan.additions[line] for line in sorted(plan.additions)],
                changes=plan.changes,
            )
    return ImportReport(
        dry_run,
        added=len(plan.additions),
        changed=len(plan.changes),
        unchanged=plan.unchanged,
        refused=refused_lines(plan.refused),
        skipped=file_notices(file.notices),
    )


class _Plan:
    def __init__(
        self, actor: Actor, module: str, rows: Sequence[RecordRow], *, overwrite: bool, progress: Progress
    ) -> None:
        self.actor, self.module, self.overwrite = actor, module, overwrite
        self.region = current_company().region
        self.destination = Destination(module)
        self.additions: dict[int, Addition] = {}
        self.changes: list[Change] = []
        self.unchanged = 0
        self.refused: list[tuple[int, str]] = []
        # The line that is about each id and each key.
        self.lines: dict[UUID | str, int] = {}
        self.people: dict[str, UUID] = {}
        self.elsewhere = self._ids_held_elsewhere(row.id for row in rows if row.id)
        # Rows that name their record go first, so that no look-alike takes it from them.
        for row in progress(sorted(rows, key=lambda row: not (row.id or row.key))):
            try:
                self._take(row)
            except Refusal as refusal:
                self.refused.append((row.line, refusal.message))
            self._require_room()

    @cached_property
    def twins(self) -> Twins:
        return Twins(self.destination)

    def _take(self, row: RecordRow) -> None:
        if row.problem:
            raise Refusal("invalid_data", row.problem)
        if row.id or row.key:
            self._take_named(row)
        elif twin := self.twins.same_now(row, self.lines):
            self._claim(row, twin.id)
            self.unchanged += 1
        elif twin := self.twins.same_at_first(row, self.lines):
            self._change(row, twin, version=1)
        else:
            self._add(row, None)

    def _take_named(self, row: RecordRow) -> None:
        here, id = self.destination, row.id
        # An id that is taken outside the module's live records can't be given to a new one.
        while id and id not in here.by_id and (id in self.elsewhere or here.id_of_copy(id) in here.by_id):
            was_here = self.elsewhere.get(id, False)
            id = here.id_of_copy(id)
            if was_here and not (self.overwrite or id in here.by_id or row.key in here.by_key):
                message = _("This record was deleted or archived since. Overwrite to add it again.")
                raise Refusal("stale_version", message)
        if record := (id and here.by_id.get(id)) or here.by_key.get(row.key):
            # The version of some other record says nothing of this one.
            self._change(row, record, version=row.version if row.id in (None, record.id) else None)
        else:
            self._add(row, id)

    def _add(self, row: RecordRow, id: UUID | None) -> None:
        content = self._checked(row.data, row.key, self._person(row.person), note=_first_note(row))
        self._claim(row, id, row.key)
        self.additions[row.line] = Addition(content, id)

    def _change(self, row: RecordRow, record: Record, *, version: int | None) -> None:
        key = record.key if not row.key or is_unchanged(row.key, record.key, region=self.region) else row.key
        self._claim(row, record.id)
        data = row.applied_to(record.data, region=self.region)
        # A link that the row only repeats stays, even to someone taken off the list.
        is_same_link = row.person in (None, str(record.person_id))
        person = record.person_id if is_same_link else self._person(row.person)
        if data is record.data and (key, person) == (record.key, record.person_id):
            self.unchanged += 1
            return
        content = self._checked(data, key, person, note=_("Imported from a file"))
        if not self.overwrite and (version != record.version or self._came_from(record, row)):
            raise _stale(version)
        if key and self.destination.by_key.get(key, record) != record:
            raise Refusal("duplicate_key", _("Another record of this module already has this key."))
        self._claim(row, key)
        self.changes.append(Change(content, record.id, record.version))

    def _came_from(self, record: Record, row: RecordRow) -> bool:
        """Versions start again in another installation, and may catch up with the file that brought them."""
        if record.version == 1:
            return False
        first = record.history.filter(version=1, history_change_reason=_first_note(row)).first()
        return bool(first) and row.applied_to(first.data, region=self.region) is first.data

    def _claim(self, row: RecordRow, *names: UUID | str | None) -> None:
        for name in filter(None, names):
            if (line := self.lines.setdefault(name, row.line)) != row.line:
                message = _("Line %(line)d has the same id or key. Empty them here to add a new record.")
                raise Refusal("duplicate_key", message % {"line": line})

    def _checked(self, data: Data, key: str, person: UUID | None, *, note: str) -> Content:
        return checked_content(
            actor=self.actor, module=self.module, data=data, key=key, person=person, note=note
        )

    def _person(self, id: str | None) -> UUID | None:
        if id and id not in self.people:
            try:
                self.people[id] = get_person(survivor_of(get_person(id, or_deleted=True)).id).id
            except Refusal:
                message = _(
                    "The linked person is not on the people list. Import that list first, "
                    "or empty the “person” cell."
                )
                raise Refusal("not_found", message) from None
        return self.people[id] if id else None

    def _ids_held_elsewhere(self, given: Iterable[UUID]) -> dict[UUID, bool]:
        """Those ids and their copies' that other records hold, and whether each was in this module."""
        here = self.destination
        held: dict[UUID, bool] = {}
        pending = list(set(given) - here.by_id.keys())
        while batch := pending[-ROWS_AT_A_TIME:]:
            del pending[-ROWS_AT_A_TIME:]
            was_here = Record.history.filter(id__in=batch, module__name=here.name).values_list(
                "id", flat=True
            )
            former = set(was_here)
            for id in Record.objects.filter(id__in=batch).values_list("id", flat=True):
                if id not in here.by_id:
                    held[id] = id in former
                    pending.append(here.id_of_copy(id))
        return held

    def _require_room(self) -> None:
        count = len(self.destination.by_id)
        if self.additions and count + len(self.additions) > MODULE_CAPACITY:
            message = _(
                "Nothing was imported: a module holds at most %(limit)d records, and this one has room for "
                "%(room)d more. Split the file between modules, or archive old records."
            )
            figures = {"limit": MODULE_CAPACITY, "room": max(MODULE_CAPACITY - count, 0)}
            raise Refusal("module_full", message % figures, count=count, **figures)


def _first_note(row: RecordRow) -> str:
    if row.version is None:
        return _("Imported from a file")
    return _("Imported from a file, where it was version %(version)d") % {"version": row.version}


def _stale(version: int | None) -> Refusal:
    if version is None:
        message = _("Stale: this record exists with other values. Overwrite to follow the file.")
    else:
        message = _("Stale: this record has changed since the file was made. Export again, or overwrite.")
    return Refusal("stale_version", message)
