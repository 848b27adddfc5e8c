"""Files, records, people and sites, seen alike: something with versions, any of which can be put back."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from django.urls import reverse
from django.utils.translation import gettext as _

from dossier.checks import Change
from dossier.models import File, Site
from dossier.paths import is_site_path
from dossier.services import apply_change, restore_file
from dossier.sites.deploys import roll_back
from office.models import Actor, Event
from people.models import Person
from people.services import delete_person, restore_person
from records.formatting import labelled_values, record_label
from records.models import Record
from records.services import delete_record, restore_record


class Purged(Exception):
    """That version's content was destroyed."""


class Subject(ABC):
    model: ClassVar[Any]
    key_field: ClassVar[str] = "id"
    can_be_put_back = True

    def __init__(self, row: Any) -> None:
        self.row = row

    @property
    def label(self) -> str:
        return str(self.row)

    @property
    def url(self) -> str:
        return str(self.row.get_absolute_url())

    def url_at(self, version: int) -> str:
        return self.url

    def content_at(self, version: int) -> Any:
        """A text or a dict of fields; None where it did not exist."""
        past = self.row.history.filter(version=version).first()
        if past and past.purged:
            raise Purged
        return None if past is None or past.deleted else self.content_of(past)

    def content_of(self, past: Any) -> Any:
        return past.body

    def shown_at(self, version: int) -> Any:
        """The content in the owner's words."""
        return self.content_at(version)

    @abstractmethod
    def restore(self, owner: Actor, version: int, note: str) -> None: ...

    @abstractmethod
    def delete(self, owner: Actor, note: str) -> None: ...


class FileSubject(Subject):
    model = File
    key_field = "key"

    def __init__(self, row: File) -> None:
        super().__init__(row)
        self.can_be_put_back = not is_site_path(row.key)

    def url_at(self, version: int) -> str:
        return reverse("admin:file_version", args=[version, self.row.path])

    def restore(self, owner: Actor, version: int, note: str) -> None:
        restore_file(
            actor=owner, path=self.row.path, version=version, base_version=self.row.current_version, note=note
        )

    def delete(self, owner: Actor, note: str) -> None:
        apply_change(
            actor=owner,
            change=Change(path=self.row.path, base_version=self.row.version, delete=True),
            note=note,
        )


class RecordSubject(Subject):
    model = Record

    @property
    def label(self) -> str:
        return f"{self.row.module} · {record_label(self.row)}"

    @property
    def url(self) -> str:
        return reverse("admin:record", args=[self.row.id])

    def content_of(self, past: Any) -> Any:
        return {"data": past.data, "key": past.key, "person": past.person_id, "module": past.module_id}

    def shown_at(self, version: int) -> Any:
        if (content := self.content_at(version)) is None:
            return None
        person = content["person"] and Person.objects.filter(id=content["person"]).first()
        return labelled_values(content["data"], beside={_("Linked person"): str(person)} if person else None)

    def restore(self, owner: Actor, version: int, note: str) -> None:
        restore_record(actor=owner, id=self.row.id, version=version, base_version=self.row.version, note=note)

    def delete(self, owner: Actor, note: str) -> None:
        delete_record(actor=owner, id=self.row.id, base_version=self.row.version, note=note)


class PersonSubject(Subject):
    model = Person

    def content_of(self, past: Any) -> Any:
        details = {
            _("Name"): past.name,
            _("E-mail addresses"): past.emails,
            _("Phone numbers"): past.phones,
            _("Organisation"): past.organisation,
            _("Tags"): past.tags,
            _("Notes"): past.notes,
        }
        return {name: value for name, value in details.items() if value}

    def restore(self, owner: Actor, version: int, note: str) -> None:
        restore_person(actor=owner, id=self.row.id, version=version, base_version=self.row.version, note=note)

    def delete(self, owner: Actor, note: str) -> None:
        delete_person(actor=owner, id=self.row.id, base_version=self.row.version, note=note)


class SiteSubject(Subject):
    model = Site
    key_field = "name"

    def content_at(self, version: int) -> Any:
        files = self.row.files_at(version).values_list("path", "since")
        return {path: _("Version %(version)d") % {"version": since} for path, since in files} or None

    def restore(self, owner: Actor, version: int, note: str) -> None:
        roll_back(actor=owner, site=self.row.name, version=version, base_version=self.row.version, note=note)

    def delete(self, owner: Actor, note: str) -> None:
        self.restore(owner, 0, note)


SUBJECTS: dict[str, type[Subject]] = {
    Event.Kind.FILE: FileSubject,
    Event.Kind.RECORD: RecordSubject,
    Event.Kind.PERSON: PersonSubject,
    Event.Kind.SITE: SiteSubject,
}


def subject_of(kind: str, key: str) -> Subject | None:
    """None for other kinds of event, and for someone who was erased."""
    if subject := SUBJECTS.get(kind):
        row = subject.model.objects.filter(**{subject.key_field: key}).first()
        return subject(row) if row else None
    return None


def made_a_version(event: Event) -> bool:
    return event.kind in SUBJECTS and bool(event.version) and event.action != Event.Action.PURGED
