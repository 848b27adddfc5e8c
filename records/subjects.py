import json
from collections.abc import Collection, Iterator, Sequence
from functools import reduce
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from office.chunks import in_chunks
from office.merging import merge_json
from office.models import Actor, Department, Event
from office.refusals import Refusal
from office.registry.removable import RemovableSubject
from office.registry.subjects import Left, Step, Subject, Target, Turn
from office.registry.text import Holds, declare_text, exempt
from office.registry.versions import Facts, VersionedSubject, merge_fields, merge_texts
from office.transactions import writing
from people.models import Person
from people.queries import survivor_of
from records.content import checked_content, merged
from records.formatting import format_value, labelled_shape, labelled_values, record_label
from records.models import Module, Record, StoredFields, compact_json
from records.modules import bring_back_module, mark_changed, remove_module, restore_settings, settings_at
from records.places.checks import Move, refused_moves
from records.places.queries import has_places
from records.protection import LINK, facts_of
from records.restoring import Restoration, restore_records
from records.shapes.queries import reader_for, shape_of
from records.storing import log_record

RECORDS_A_TRANSACTION = 250


class RecordContent(NamedTuple):
    # As JSON, since to Python 1, 1.0 and true are equal.
    data: str
    key: str
    person: str | None


class RecordSubject(VersionedSubject):
    kind, rows = Event.Kind.RECORD, Record.objects.prefetch_related("module")
    preloads_history = True
    icon, noun, section = "table", _("the record"), _("Records")
    turn_to_delete = Turn.FREE

    @property
    def label(self) -> str:
        return f"{self.row.module} · {record_label(self.row)}"

    title = label

    @property
    def url(self) -> str:
        return reverse("admin:record", args=[self.row.id])

    def content_of(self, past: Any) -> RecordContent:
        return RecordContent(compact_json(past.data), past.key, past.person_id and str(past.person_id))

    def shown(self, content: RecordContent) -> Any:
        person = content.person and Person.objects.filter(id=content.person).first()
        beside = {str(_("Linked person")): str(person)} if person else None
        reader = reader_for(shape_of(self.row.module))
        return labelled_values(json.loads(content.data), beside=beside, reader=reader)

    def merge(self, base: Any, wanted: Any, current: Any) -> tuple[RecordContent, bool]:
        data, data_fits = merge_texts(merge_json, base.data, wanted.data, current.data)
        rest, rest_fits = merge_fields(*(side._asdict() | {"data": ""} for side in (base, wanted, current)))
        return RecordContent(**rest | {"data": compact_json(json.loads(data))}), data_fits and rest_fits

    def facts_of(self, past: Any) -> Facts:
        return facts_of(past)

    def with_facts(self, content: RecordContent, facts: Facts) -> RecordContent:
        data, person = json.loads(content.data), content.person
        for (part, *path), value in facts.items():
            if part == LINK:
                [person] = path
            else:
                data = merged(data, reduce(lambda inner, name: {name: inner}, reversed(path), value))
        return RecordContent(compact_json(data), content.key, person)

    @classmethod
    def obstacles(cls, steps: Sequence[Step], not_taken: Sequence[Step]) -> Iterator[tuple[Step, str]]:
        leaving = {step.subject.row.id for step in steps if step.deletes}
        claims: dict[tuple[int, str], Step] = {}
        for step in steps:
            now, wanted, record = step.now, step.wanted, step.subject.row
            if record.module.archived and not (
                now and wanted and now._replace(person=wanted.person) == wanted
            ):
                yield step, str(_("This module is an archive: its records can be read but not changed."))
            elif wanted and wanted.key and not now:
                claims[record.module_id, wanted.key] = step
        for chunk in in_chunks(list(claims), RECORDS_A_TRANSACTION):
            keys = {
                "module__in": {module for module, _key in chunk},
                "key__in": {key for _module, key in chunk},
            }
            for id, module, key in Record.objects.filter(deleted=False, **keys).values_list(
                "id", "module", "key"
            ):
                if id not in leaving and (module, key) in claims:
                    yield claims[module, key], str(_("Another record now has its key."))
        yield from _without_a_place(steps)

    def undo(self, owner: Actor, step: Step, note: str) -> None:
        _restore(owner, [step], note)

    @classmethod
    def batches(cls, steps: Sequence[Step]) -> Iterator[Sequence[Step]]:
        return in_chunks(steps, RECORDS_A_TRANSACTION)

    @classmethod
    def undo_all(cls, owner: Actor, steps: Sequence[Step], note: str) -> Iterator[Left]:
        try:
            _restore(owner, steps, note)
        except Refusal:
            yield from super().undo_all(owner, steps, note)

    def lets_go_of(self, needed: Target, step: Step) -> bool:
        kind, key = needed
        return step.deletes or (kind == Event.Kind.PERSON and step.wanted.person != key)

    @classmethod
    def belonging_to(cls, people: Collection[UUID]) -> set[str]:
        """Records that are linked to them, or that were and have been linked to nobody since."""
        once_linked = Record.history.filter(person__in=people).values("id")
        linked = Record.objects.filter(Q(person__in=people) | Q(id__in=once_linked, person=None))
        return {str(id) for id in linked.values_list("id", flat=True)}

    @classmethod
    def renew(cls, actor: Actor, keys: Collection[str], note: str, erased: Sequence[Any] = ()) -> None:
        records = list(cls.rows.filter(id__in=keys))
        for record in records:
            if record.person_id in {person.id for person in erased}:
                record.person = None
            if record.deleted:
                Record.objects.filter(id=record.id).update(person=record.person_id)
            else:
                record.next_version(actor=actor, note=note)
                record.save()
                log_record(actor, record, Event.Action.CHANGED, note)
        for module in {record.module for record in records}:
            mark_changed(module)
            StoredFields.objects.filter(module=module).delete()
        Record.history.filter(id__in=keys, person__in=erased).update(person=None)

    @classmethod
    def forget_people(cls, erased: Sequence[Any]) -> None:
        Record.history.filter(person__in=erased).update(person=None)


def _without_a_place(steps: Sequence[Step]) -> Iterator[tuple[Step, str]]:
    moves: dict[Module, dict[int, Move]] = {}
    for number, step in enumerate(steps):
        if has_places(module := step.subject.row.module):
            before, after = (side and json.loads(side.data) for side in (step.now, step.wanted))
            moves.setdefault(module, {})[number] = Move(before, after)
    for module, own in moves.items():
        for number, refusal in refused_moves(module, own, restoring=True).items():
            yield steps[number], refusal.message


def _restore(owner: Actor, steps: Sequence[Step], note: str) -> None:
    # Someone who has been merged since is linked through the person who stayed.
    linked = Person.objects.filter(id__in={step.wanted.person for step in steps if step.wanted} - {None})
    survivors = {str(person.id): survivor_of(person).id for person in linked}
    restorations = []
    for step in steps:
        record, wanted = step.subject.row, step.wanted
        content = wanted and checked_content(
            actor=owner,
            module=record.module.name,
            data=json.loads(wanted.data),
            key=wanted.key,
            person=survivors.get(wanted.person),
        )
        restorations.append(Restoration(record.id, record.version, content, step.back_to))
    restore_records(actor=owner, restorations=restorations, note=note)


class ModuleSubject(RemovableSubject, VersionedSubject):
    """Its versions are those of its settings and its shape."""

    kind, rows, key_field = Event.Kind.MODULE, Module.including_removed.all(), "name"
    icon, noun, section = "table", _("the module"), _("Records")
    still_needed = _("This module still holds records. Only an empty one can be removed.")
    turn_to_delete, turn_to_restore = Turn.FREE_NEEDED, Turn.RESTORE_NEEDED

    @property
    def url(self) -> str:
        return reverse("admin:modules") if self.row.removed else reverse("admin:module", args=[self.row.name])

    def content_at(self, version: int) -> Any:
        return settings_at(self.row, version)

    def merge(self, base: Any, wanted: Any, current: Any) -> tuple[Any, bool]:
        return merge_fields(base, wanted, current)

    def shown(self, settings: dict[str, Any]) -> Any:
        department = Department.objects.filter(id=settings["department"]).first()
        shown = {
            _("Name"): settings["label"],
            _("Department"): department or settings["department"],
            _("Protect this module"): format_value(settings["protected"]),
        }
        return {str(name): str(value) for name, value in shown.items()} | labelled_shape(settings["shape"])

    def plan_changes(self, events: Sequence[Event]) -> tuple[Step | None, Left | None]:
        return VersionedSubject.plan_undo(self, events)

    def undo_changes(self, owner: Actor, step: Step, note: str) -> None:
        restore_settings(actor=owner, name=self.row.name, settings=step.wanted, base_version=self.row.version)

    def set_removed(self, owner: Actor, removed: bool, note: str) -> None:
        if removed:
            remove_module(actor=owner, name=self.row.name)
        else:
            with writing():
                bring_back_module(owner, Module.including_removed.get(id=self.row.id))

    @classmethod
    def needed_by(cls, removed: Sequence[Subject]) -> Iterator[tuple[Target, Target]]:
        for each in removed:
            for id in each.row.live_records(archives=True).values_list("id", flat=True):
                yield each.target, (Event.Kind.RECORD, str(id))


declare_text(Record, RecordSubject, is_long=True, data=Holds.PROSE, key=Holds.KEY)
declare_text(Module, ModuleSubject, name=Holds.IDENTIFIER, label=Holds.CONTENT, shape=Holds.PROSE)
declare_text(StoredFields, listed_in=(_("Records"), "admin:modules"), types=Holds.DISPOSABLE)
exempt(StoredFields, "revision", reason="random")
exempt(Module, "revision", reason="random")
exempt(Module, "owner_keys", reason="keys of a shape")
