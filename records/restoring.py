"""The owner's putting back of records as they were, one or hundreds, all or none."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from office.activity import batched_events
from office.actors import require_owner
from office.bulk import save_versions
from office.models import Actor, Event
from office.transactions import writing
from records.content import Content
from records.models import Module, Record
from records.modules import bring_back_module, mark_changed, require_room, require_writable
from records.places.checks import Move, require_places
from records.reading import no_such_record
from records.storing import differs, log_record, require_free_keys, require_version


@dataclass(frozen=True)
class Restoration:
    id: uuid.UUID
    base_version: int
    # None where the record did not exist.
    content: Content | None
    # The version that it goes back to, if it is exactly one.
    version: int | None = None


def restore_records(
    *, actor: Actor, restorations: Sequence[Restoration], note: str, overbook: bool = False
) -> list[Record]:
    """`written_by` stays as it is."""
    require_owner(actor)
    with writing():
        found = Record.objects.prefetch_related("module").in_bulk([each.id for each in restorations])
        by_module: dict[Module, list[tuple[Record, Restoration]]] = {}
        for each in restorations:
            if (record := found.get(each.id)) is None:
                raise no_such_record()
            if not _only_relinks(record, each.content):
                require_writable(actor, record.module)
            require_version(record, each.base_version)
            if record.deleted != (each.content is None) or (each.content and differs(record, each.content)):
                by_module.setdefault(record.module, []).append((record, each))
        for module, changes in by_module.items():
            if not overbook:
                moves = [
                    Move(None if record.deleted else record.data, each.content.data if each.content else None)
                    for record, each in changes
                ]
                require_places(module, moves, restoring=True)
            _restore(actor, module, changes, note)
    return [found[each.id] for each in restorations]


def _only_relinks(record: Record, content: Content | None) -> bool:
    """A merge moves the links of archived records too, so its undoing must."""
    if content is None or record.deleted or content.person_id == record.person_id:
        return False
    return not differs(record, replace(content, person_id=record.person_id))


def _restore(actor: Actor, module: Module, changes: Sequence[tuple[Record, Restoration]], note: str) -> None:
    require_free_keys(module, [(each.content.key, each.id) for _record, each in changes if each.content])
    if returning := sum(record.deleted for record, _each in changes):
        require_room(module, returning)
        bring_back_module(actor, module)
    with batched_events():
        for record, each in changes:
            record.deleted = each.content is None
            record.next_version(actor=actor, note=note)
            if content := each.content:
                record.data, record.key, record.person_id = content.data, content.key, content.person_id
                details: dict[str, Any] = {"restored_version": each.version} if each.version else {}
                log_record(actor, record, Event.Action.RESTORED, note, **details)
            else:
                log_record(actor, record, Event.Action.DELETED, note)
    save_versions([record for record, _each in changes])
    mark_changed(module)
