"""Works out what a file would do to a module.

A row is the record with its id, else the one with its key, else one that says the same, else the one that
it was before an edit, else a new one. It changes a record only from its current version, which Classeur's own
exports carry, or with `overwrite`. An archived record, or one from which a person was erased, is neither
changed nor added again.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from uuid import UUID

from django.utils.translation import gettext as _

from office.company import current_company
from office.imports import Progress
from office.models import Actor
from office.refusals import Refusal
from office.tables import is_respelled, is_unchanged
from people.queries import get_person, survivor_of
from records.content import Content, checked_content
from records.models import MODULE_CAPACITY, Data, Record
from records.places.checks import Move, refused_moves
from records.reading import ROWS_AT_A_TIME
from records.storing import Addition, Change
from records.transfer.destination import Destination, no_room
from records.transfer.edits import edited_records, possible_doubles
from records.transfer.erased import agrees_but_for_the_marks, erased_lines, was_erased
from records.transfer.reused_ids import KeyClashes
from records.transfer.rows import RecordRow
from records.transfer.twins import Twins


class Plan:
    """`links` gives, by line, the person for a record that has none."""

    def __init__(
        self,
        actor: Actor,
        module: str,
        rows: Sequence[RecordRow],
        *,
        overwrite: bool,
        links: Mapping[int, UUID],
        progress: Progress,
    ) -> None:
        self.actor, self.module, self.overwrite, self.links = actor, module, overwrite, links
        self.region = current_company().region
        self.destination = Destination(module)
        self.clashes = KeyClashes(self.destination, region=self.region)
        # All by line.
        self.additions: dict[int, Addition] = {}
        self.changes: dict[int, Change] = {}
        self.unchanged: dict[int, Record] = {}
        self.refused: list[tuple[int, str]] = []
        self.archived: list[int] = []
        self.erased: list[int] = []
        self.respelled: dict[str, list[int]] = defaultdict(list)
        # The line that is about each id and each key.
        self.lines: dict[UUID | str, int] = {}
        self.people: dict[str, UUID] = {}
        self.elsewhere = self._ids_held_elsewhere(row.id for row in rows if row.id)

        # The surest matches go first, so that no look-alike takes a record from its own row.
        left = sorted(rows, key=lambda row: not (row.id or row.key))
        for match in (self._match_exactly, self._match_loosely):
            left = [row for row in left if not self._is_settled(row, match)]
        erased = erased_lines([r for r in left if not r.id], self.destination, self.lines, region=self.region)
        self.erased += erased
        left = [row for row in left if row.line not in erased]
        self.edited = edited_records(left, self.destination, self.lines, region=self.region)
        for row in progress(left):
            self._is_settled(row, self._edit if row.line in self.edited else self._add)
            self._require_room()
        self._refuse_what_overfills()
        added = [row for row in left if row.line in self.additions]
        self.possible_doubles = possible_doubles(added, self.destination, self.lines)

    @cached_property
    def twins(self) -> Twins:
        return Twins(self.destination, region=self.region)

    def _is_settled(self, row: RecordRow, step: Callable[[RecordRow], bool]) -> bool:
        try:
            return step(row)
        except Refusal as refusal:
            self.refused.append((row.line, refusal.message))
            return True

    def _match_exactly(self, row: RecordRow) -> bool:
        if row.problem:
            raise Refusal("invalid_data", row.problem)
        if row.id or row.key:
            id = self._id_here(row)
            if record := (id and self.destination.known.get(id)) or self.destination.known_keys.get(row.key):
                # The version of some other record says nothing of this one.
                self._change(row, record, version=row.version if row.id in (None, record.id) else None)
        elif record := self.twins.same_now(row, self.lines):
            self._keep(row, record)
        elif record := self.twins.same_at_first(row, self.lines):
            if record.id in self.destination.by_id:
                self._change(row, record, version=1)
            else:
                self._keep(row, record)
        return bool(record)

    def _match_loosely(self, row: RecordRow) -> bool:
        if row.id:
            return False
        if not row.key:
            if record := self.twins.same_but_for_spelling(row, self.lines):
                self._keep(row, record)
            return bool(record)
        record = self.destination.with_key(row.key)
        if record is None or record.id in self.lines or self.clashes.is_unrelated(row, record):
            return False
        self._change(row, record, version=row.version)
        return True

    def _id_here(self, row: RecordRow) -> UUID | None:
        """An id that is taken outside the module and its archives can't be given to a new record."""
        here, id = self.destination, row.id
        while id and id not in here.known and (id in self.elsewhere or here.id_of_copy(id) in here.known):
            was_here = self.elsewhere.get(id)
            id = here.id_of_copy(id)
            if was_here and id not in here.known and row.key not in here.known_keys:
                if was_erased(was_here):
                    raise _erased()
                if not self.overwrite:
                    message = _("This record was deleted since. Overwrite to add it again.")
                    raise Refusal("stale_version", message)
        return id

    def _add(self, row: RecordRow) -> bool:
        id, person = self._id_here(row), self._person(row.person) or self.links.get(row.line)
        content = self._checked(row.data, row.key, person, note=_first_note(row))
        self._claim(row, id, row.key)
        self.additions[row.line] = Addition(content, id)
        return True

    def _edit(self, row: RecordRow) -> bool:
        self._change(row, self.edited[row.line], version=None)
        return True

    def _keep(self, row: RecordRow, record: Record) -> None:
        """A link to a person takes nothing away, and so needs no version."""
        self._claim(row, record.id)
        if record.id not in self.destination.by_id:
            self.archived.append(row.line)
            return
        for name in row.respelled(record.data, region=self.region):
            self.respelled[name].append(row.line)
        if not record.person_id and (person := self.links.get(row.line)):
            content = self._checked(record.data, record.key, person, note=_("Imported from a file"))
            self.changes[row.line] = Change(content, record.id, record.version)
        else:
            self.unchanged[row.line] = record

    def _change(self, row: RecordRow, record: Record, *, version: int | None) -> None:
        self._claim(row, record.id)
        is_same_key = is_unchanged(row.key, record.key, region=self.region) or is_respelled(
            row.key, row.key, record.key
        )
        key = record.key if is_same_key or not row.key else row.key
        data = row.applied_to(record.data, region=self.region)
        # A link that the row only repeats stays, even to someone taken off the list.
        is_same_link = row.person in (None, str(record.person_id or ""))
        if data is record.data and key == record.key and is_same_link:
            self._keep(row, record)
            return
        is_unrelated = not row.id and version is None and self.clashes.is_unrelated(row, record)
        if version != record.version and was_erased(record):
            if not agrees_but_for_the_marks(row, record.data, region=self.region):
                raise _other_record() if is_unrelated else _erased()
            self.erased.append(row.line)
            return
        if record.id not in self.destination.by_id:
            message = _("This record is in an archive, where it has other values and can’t be changed.")
            raise _other_record() if is_unrelated else Refusal("forbidden", message)
        person = record.person_id if is_same_link else self._person(row.person)
        if data is record.data and (key, person) == (record.key, record.person_id):
            self._keep(row, record)
            return
        content = self._checked(data, key, person or self.links.get(row.line), note=_("Imported from a file"))
        if not self.overwrite and (version != record.version or self._came_from(record, row)):
            raise _other_record() if is_unrelated else _stale(version)
        if key and self.destination.by_key.get(key, record) != record:
            raise Refusal("duplicate_key", _("Another record of this module already has this key."))
        self._claim(row, key)
        for name in row.respelled(record.data, region=self.region):
            self.respelled[name].append(row.line)
        self.changes[row.line] = Change(content, record.id, record.version)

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

    def _ids_held_elsewhere(self, given: Iterable[UUID]) -> dict[UUID, Record | None]:
        """Those ids and their copies' that other records hold, each with its record if it was once here."""
        here = self.destination
        held: dict[UUID, Record | None] = {}
        pending = [id for id in set(given) if id not in here.known]
        while batch := pending[-ROWS_AT_A_TIME:]:
            del pending[-ROWS_AT_A_TIME:]
            former = set(
                Record.history.filter(id__in=batch, module__name=here.name).values_list("id", flat=True)
            )
            for record in Record.objects.filter(id__in=batch):
                if record.id not in here.known:
                    held[record.id] = record if record.id in former else None
                    pending.append(here.id_of_copy(record.id))
        return held

    def _refuse_what_overfills(self) -> None:
        stored = self.destination.by_id
        moves = {line: Move(None, each.content.data) for line, each in self.additions.items()}
        moves |= {line: Move(stored[each.id].data, each.content.data) for line, each in self.changes.items()}
        for line, refusal in refused_moves(self.destination.module, dict(sorted(moves.items()))).items():
            self.additions.pop(line, None)
            self.changes.pop(line, None)
            self.refused.append((line, refusal.message))

    def _require_room(self) -> None:
        count = len(self.destination.by_id)
        if self.additions and count + len(self.additions) > MODULE_CAPACITY:
            raise no_room(count)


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


def _erased() -> Refusal:
    message = _(
        "A person was erased from this record, so a file made before can’t change it or bring it back."
    )
    return Refusal("stale_version", message)


def _other_record() -> Refusal:
    message = _(
        "A quite different record has this reference. If this one is new, give it a reference of its own."
    )
    return Refusal("duplicate_key", message)
