from collections.abc import Collection, Sequence
from typing import Any
from uuid import UUID

from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from office.models import Actor, Department, Event
from office.registry.subjects import Step, Target, Turn
from office.registry.text import Holds, declare_text, exempt
from office.registry.versions import VersionedSubject
from people.models import Person
from records.formatting import format_value, labelled_shape, labelled_values, record_label
from records.models import Module, Record
from records.modules import mark_changed, remove_module, restore_settings, settings_at
from records.services import delete_record, relink_records, restore_record
from records.storing import log_record


class RecordSubject(VersionedSubject):
    kind, rows = Event.Kind.RECORD, Record.objects.select_related("module")
    icon, noun = "table", _("the record")

    @property
    def label(self) -> str:
        return f"{self.row.module} · {record_label(self.row)}"

    title = label

    @property
    def url(self) -> str:
        return reverse("admin:record", args=[self.row.id])

    def content_of(self, past: Any) -> Any:
        return {"data": past.data, "key": past.key, "person": past.person_id, "module": past.module_id}

    def shown_at(self, version: int) -> Any:
        if (content := self.content_at(version)) is None:
            return None
        person = content["person"] and Person.objects.filter(id=content["person"]).first()
        beside = {str(_("Linked person")): str(person)} if person else None
        return labelled_values(content["data"], beside=beside)

    def restore(self, owner: Actor, version: int, note: str) -> None:
        restore_record(actor=owner, id=self.row.id, version=version, base_version=self.row.version, note=note)

    def delete(self, owner: Actor, note: str) -> None:
        delete_record(actor=owner, id=self.row.id, base_version=self.row.version, note=note)

    def turn(self, step: Step) -> Turn:
        return Turn.FREE if step.deletes else Turn.RESTORE

    def needs_after(self, step: Step) -> Collection[Target]:
        person = None if step.deletes else self.content_at(step.back_to)["person"]
        return [(Event.Kind.PERSON, str(person))] if person else []

    @classmethod
    def belonging_to(cls, people: Collection[UUID]) -> set[str]:
        """Records that are linked to them, or that were and have been linked to nobody since."""
        once_linked = Record.history.filter(person__in=people).values("id")
        linked = Record.objects.filter(Q(person__in=people) | Q(id__in=once_linked, person=None))
        return {str(id) for id in linked.values_list("id", flat=True)}

    @classmethod
    def renew(cls, actor: Actor, keys: Collection[str], note: str, erased: Sequence[Any] = ()) -> None:
        records = list(cls.rows.filter(id__in=keys).exclude(person__in=erased))
        for record in records:
            if not record.deleted:
                record.next_version(actor=actor, note=note)
                record.save()
                log_record(actor, record, Event.Action.CHANGED, note)
        for module in {record.module for record in records}:
            mark_changed(module)
        for person in erased:
            relink_records(actor=actor, person=person, to=None, note=note)
        Record.history.filter(person__in=erased).update(person=None)


class ModuleSubject(VersionedSubject):
    """Its versions are those of its settings and its shape."""

    kind, rows, key_field = Event.Kind.MODULE, Module.objects.all(), "name"
    icon, noun = "table", _("the module")

    @property
    def url(self) -> str:
        return reverse("admin:module", args=[self.row.name])

    def content_at(self, version: int) -> Any:
        return settings_at(self.row, version)

    def shown_at(self, version: int) -> Any:
        settings = self.content_at(version)
        department = Department.objects.filter(id=settings["department"]).first()
        shown = {
            _("Name"): settings["label"],
            _("Department"): department or settings["department"],
            _("Protect this module"): format_value(settings["protected"]),
        }
        return {str(name): str(value) for name, value in shown.items()} | labelled_shape(settings["shape"])

    def restore(self, owner: Actor, version: int, note: str) -> None:
        restore_settings(actor=owner, name=self.row.name, version=version, base_version=self.row.version)

    def delete(self, owner: Actor, note: str) -> None:
        remove_module(actor=owner, name=self.row.name)


declare_text(Record, RecordSubject, is_long=True, data=Holds.PROSE, key=Holds.KEY)
declare_text(Module, ModuleSubject, name=Holds.IDENTIFIER, label=Holds.CONTENT, shape=Holds.PROSE)
exempt(Module, "revision", reason="random")
exempt(Module, "owner_keys", reason="keys of a shape")
