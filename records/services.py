"""Every change to a record, from any door."""

import dataclasses
import uuid
from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from office.activity import batched_events, checked_note
from office.actors import require_owner, require_scope
from office.bulk import save_versions
from office.models import Actor, Event
from office.models.actors import Scope
from office.paging import parse_uuid
from office.refusals import invalid_argument
from office.screening import screen_secrets
from office.transactions import writing
from people.matching import Matcher, sought_person
from people.models import Person
from records.content import Content, checked_content, merged
from records.models import Data, Record
from records.modules import (
    mark_changed,
    module_name,
    require_writable,
)
from records.protection import task_that_allows_deleting
from records.reading import get_record, no_such_record, record_at
from records.restoring import Restoration, restore_records
from records.storing import (
    Addition,
    Change,
    log_record,
    require_version,
    store_records,
)

Id = str | uuid.UUID
# A person's id, their e-mail address, or `{name?, email?, phone?}`.
Linked = Id | Mapping[str, Any]


def create_record(
    *,
    actor: Actor,
    module: str,
    data: Data,
    department: str = "",
    key: str = "",
    person: Linked | None = None,
    note: str = "",
    overbook: bool = False,
) -> Record:
    require_scope(actor, Scope.RECORDS)
    module_name(module)
    sought = sought_person(actor, person)
    id = None if sought or not person else str(person)
    content = checked_content(actor=actor, module=module, data=data, key=key, person=id, note=note)
    with writing():
        if sought:
            matcher = Matcher([sought])
            content = dataclasses.replace(content, person_id=matcher.id_of(sought))
            matcher.store_newcomers(actor, [content.person_id], note)
        additions = [Addition(content)]
        return store_records(
            actor=actor, module=module, department=department, additions=additions, overbook=overbook
        )[0]


def update_record(
    *,
    actor: Actor,
    id: Id,
    base_version: int,
    data: Data | None = None,
    replace: bool = False,
    person: Id | None = None,
    note: str = "",
    overbook: bool = False,
) -> Record:
    """`data` is a merge patch, or the whole with `replace`. A `person` of "" removes the link."""
    record = _record_to_change(actor, id)
    content = checked_update(actor=actor, record=record, data=data, replace=replace, person=person, note=note)
    # Here too, as the content was made from this version and no other.
    require_version(record, base_version)
    change = Change(content, record.id, base_version)
    return store_records(actor=actor, module=record.module.name, changes=[change], overbook=overbook)[0]


def checked_update(
    *, actor: Actor, record: Record, data: Data | None, person: Id | None, note: str, replace: bool = False
) -> Content:
    if data is None and (replace or person is None):
        raise invalid_argument("data", _("Send the data to change, or a person to link."))
    return checked_content(
        actor=actor,
        module=record.module.name,
        data=(data or {}) if replace else merged(record.data, data or {}),
        key=record.key,
        person=record.person_id if person is None else person,
        note=note,
    )


def delete_record(
    *, actor: Actor, id: Id, base_version: int, note: str = "", credit: Actor | None = None
) -> Record:
    """`credit` is the agent that history names, when the owner approves its proposal."""
    return delete_records(actor=actor, versions={id: base_version}, note=note, credit=credit)[0]


def delete_records(
    *, actor: Actor, versions: Mapping[Id, int], note: str = "", credit: Actor | None = None
) -> list[Record]:
    """All or none. `versions` has the base version of each id."""
    if credit or not actor.is_agent:
        require_owner(actor)
    require_scope(actor, Scope.RECORDS)
    screen_secrets(actor=actor, place="", parts={"note": checked_note(note, required=False)})
    with writing(), batched_events():
        live = Record.objects.filter(deleted=False).select_related("module")
        found = live.in_bulk(set(map(parse_uuid, versions)) - {None})
        for id, base_version in versions.items():
            if (record := found.get(parse_uuid(id))) is None:
                raise no_such_record()
            require_writable(actor, record.module)
            details = {"approved_by": actor.name} if credit else {}
            if actor.is_agent:
                details["task"] = task_that_allows_deleting(actor, record)
            require_version(record, base_version)
            record.deleted = True
            _stage_version(credit or actor, record, Event.Action.DELETED, note, **details)
        records = list(found.values())
        save_versions(records)
        for module in {record.module for record in records}:
            mark_changed(module)
    return records


def restore_record(
    *, actor: Actor, id: Id, version: int, base_version: int, note: str = "", overbook: bool = False
) -> Record:
    """Makes an earlier version the current one, also of a deleted record. `written_by` stays as it is."""
    require_owner(actor)
    record = get_record(id, deleted_too=True)
    past = record_at(record, version)
    # Someone merged or erased since then can't be linked again.
    person = record.person_id if past.person and past.person.deleted else past.person_id
    content = checked_content(
        actor=actor, module=record.module.name, data=past.data, key=past.key, person=person, note=note
    )
    restoration = Restoration(record.id, base_version, content, version)
    return restore_records(actor=actor, restorations=[restoration], note=note, overbook=overbook)[0]


def relink_records(*, actor: Actor, person: Person, to: Person | None, note: str = "") -> int:
    """For a merge or an erasure: moves or removes all of a person's links, in archives too."""
    require_scope(actor, Scope.PEOPLE)
    if actor.kind != Actor.Kind.STAFF:
        require_owner(actor)
    screen_secrets(actor=actor, place="", parts={"note": checked_note(note, required=False)})
    with writing(), batched_events():
        records = list(Record.objects.filter(person=person).select_related("module"))
        live = [record for record in records if not record.deleted]
        for record in live:
            record.person = to
            _stage_version(actor, record, Event.Action.CHANGED, note)
        save_versions(live)
        Record.objects.filter(person=person, deleted=True).update(person=to)
        for module in {record.module for record in records}:
            mark_changed(module)
    return len(records)


def _record_to_change(actor: Actor, id: Id) -> Record:
    require_scope(actor, Scope.RECORDS)
    record = get_record(id)
    require_writable(actor, record.module)
    return record


def _stage_version(actor: Actor, record: Record, action: str, note: str, **details: Any) -> None:
    record.next_version(actor=actor, note=note)
    log_record(actor, record, action, note, **details)
