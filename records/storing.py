"""Stores checked content, one record or thousands, all or none."""

import uuid
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any

from django.db.models import Max
from django.utils.translation import gettext as _

from office.activity import batched_events, log_event
from office.actors import require_owner, require_scope
from office.bulk import save_versions
from office.models import Actor, Event
from office.models.actors import Scope
from office.refusals import Refusal, invalid_argument
from office.transactions import writing
from people.models import Person
from records.content import Content, unknown_person
from records.models import Module, Record, compact_json
from records.modules import mark_changed, module_full, module_to_write, room_in
from records.places.checks import Move, refused_moves
from records.protection import refused_emptyings, removes_what_a_person_wrote
from records.reading import no_such_record

# Each write: the record as it stands, None for a new one, and what it is to hold.
Pairs = list[tuple[Record | None, Content]]


@dataclass(frozen=True)
class Addition:
    content: Content
    # An import keeps the id that the record had in another installation.
    id: uuid.UUID | None = None


@dataclass(frozen=True)
class Change:
    content: Content
    id: uuid.UUID
    base_version: int


class WritesRefused(Refusal):
    """Reads as the first refusal. `by_number` has that of each write at fault, additions first."""

    def __init__(self, by_number: dict[int, Refusal]) -> None:
        first = next(iter(by_number.values()))
        super().__init__(first.code, first.message, **first.details)
        self.by_number = by_number


def store_records(
    *,
    actor: Actor,
    module: str,
    department: str = "",
    additions: Sequence[Addition] = (),
    changes: Sequence[Change] = (),
    overbook: bool = False,
) -> list[Record]:
    """Gives the added records, then the changed ones. A change that alters nothing makes no version.

    A change may be based on the version that an earlier one makes. With `overbook`, the owner knowingly
    goes over a slot's places.
    """
    require_scope(actor, Scope.RECORDS)
    if overbook:
        require_owner(actor)
    with writing():
        home = module_to_write(actor=actor, name=module, department=department)
        current = _records_at_base(actor, home, changes)
        writes: list[Addition | Change] = [*additions, *changes]
        before: list[Record | None] = [*(None for _addition in additions), *current]
        pairs = list(zip(before, (write.content for write in writes), strict=True))
        _refuse(_without_their_person(pairs))
        # A record that changes several times claims its key once.
        claims = {write.id or number: (write.content.key, write.id) for number, write in enumerate(writes)}
        require_free_keys(home, list(claims.values()))
        changed = {number: (record, content.data) for number, (record, content) in enumerate(pairs) if record}
        _refuse(refused_emptyings(actor, changed))
        if not overbook:
            moves = (Move(record.data if record else None, content.data) for record, content in pairs)
            _refuse(refused_moves(home, dict(enumerate(moves)), in_order=len(claims) < len(writes)))
        if beyond := range(room_in(home), len(additions)):
            _refuse(dict.fromkeys(beyond, module_full(home)))
        with batched_events() as events:
            _change(actor, zip(current, changes, strict=True))
            added = _add(actor, home, additions)
            for record, addition in zip(added, additions, strict=True):
                log_record(actor, record, Event.Action.CREATED, addition.content.note)
        if events:
            mark_changed(home, written=len(events))
    return added + current


def differs(record: Record, content: Content) -> bool:
    if (record.key, record.person_id, record.data) != (content.key, content.person_id, content.data):
        return True
    # Compared as JSON, since to Python 1, 1.0 and true are equal.
    return compact_json(record.data) != compact_json(content.data)


def once_changed(actor: Actor, record: Record, content: Content) -> Record:
    """A copy, as storing the content would leave it."""
    record = copy(record)
    if differs(record, content):
        _fill(actor, record, content)
    return record


def require_version(record: Record, base_version: int) -> None:
    if record.version != base_version:
        message = _("This record has changed since you read it. Read it again, then redo your change.")
        raise Refusal("stale_version", message, current_version=record.version, id=str(record.id))


def require_free_keys(module: Module, claims: Sequence[tuple[str, uuid.UUID | None]]) -> None:
    """Each claim is a key, and the id of the record that wants it."""
    keys = [key for key, _id in claims if key]
    if len(set(keys)) < len(keys):
        raise invalid_argument("key", _("Two of these records have the same key."))
    holders = module.live_records().filter(key__in=keys).values_list("key", "id", "version")
    claimants = dict(claims)
    for key, holder, version in holders:
        if claimants[key] != holder:
            raise duplicate_key(holder, version)


def duplicate_key(holder: uuid.UUID, version: int) -> Refusal:
    message = _("A record of this module already has this key. Change that one instead.")
    return Refusal("duplicate_key", message, id=str(holder), current_version=version)


def log_record(
    actor: Actor, record: Record, action: str, note: str, *, needs_review: bool = False, **details: Any
) -> None:
    details = {"module": record.module.name, **details}
    log_event(
        actor,
        action,
        Event.Kind.RECORD,
        record.id,
        note=note,
        at=record.updated_at,
        version=record.version,
        department=record.module.department_id,
        details=details,
        needs_review=needs_review,
    )


def _records_at_base(actor: Actor, module: Module, changes: Sequence[Change]) -> list[Record]:
    found = module.live_records().in_bulk([change.id for change in changes])
    earlier: dict[uuid.UUID, Content] = {}
    records = []
    for change in changes:
        if (record := found.get(change.id)) is None:
            raise no_such_record()
        if change.id in earlier:
            record = found[change.id] = once_changed(actor, record, earlier[change.id])
        require_version(record, change.base_version)
        record.module, earlier[change.id] = module, change.content
        records.append(record)
    return records


def _refuse(by_number: dict[int, Refusal]) -> None:
    if by_number:
        raise WritesRefused(by_number)


def _without_their_person(pairs: Pairs) -> dict[int, Refusal]:
    """A record stays editable when the person whom it is linked to has been taken off the list."""
    links = {
        number: content.person_id
        for number, (record, content) in enumerate(pairs)
        if content.person_id and not (record and record.person_id == content.person_id)
    }
    listed = set(
        Person.objects.filter(id__in=set(links.values()), deleted=False).values_list("id", flat=True)
    )
    return {number: unknown_person() for number, id in links.items() if id not in listed}


def _fill(actor: Actor, record: Record, content: Content) -> None:
    record.data, record.key, record.person_id = content.data, content.key, content.person_id
    if not actor.is_agent:
        record.written_by = Record.WrittenBy.PERSON
    record.next_version(actor=actor, note=content.note)


def _change(actor: Actor, changes: Iterable[tuple[Record, Change]]) -> None:
    changed = [(record, change.content) for record, change in changes if differs(record, change.content)]
    for record, content in changed:
        needs_review = removes_what_a_person_wrote(actor, record, content)
        _fill(actor, record, content)
        log_record(actor, record, Event.Action.CHANGED, content.note, needs_review=needs_review)
    save_versions([record for record, _content in changed])


def _add(actor: Actor, module: Module, additions: Sequence[Addition]) -> list[Record]:
    if not additions:
        return []
    given = [addition.id for addition in additions if addition.id]
    if len(set(given)) < len(given) or Record.objects.filter(id__in=given).exists():
        raise invalid_argument("id", _("Another record already has this id."))
    last = Record.objects.aggregate(last=Max("serial"))["last"] or 0
    records = []
    for serial, addition in enumerate(additions, start=last + 1):
        record = Record(id=addition.id or uuid.uuid4(), serial=serial, module=module)
        _fill(actor, record, addition.content)
        record.created_at = record.updated_at
        records.append(record)
    save_versions(records)
    return records
