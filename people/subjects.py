from collections.abc import Collection, Iterable, Sequence
from typing import Any

from django.utils.translation import gettext_lazy as _

from office.models import Actor, Event
from office.models.actors import Scope
from office.registry.subjects import Step, Target, Turn
from office.registry.text import Holds, declare_text
from office.registry.versions import VersionedSubject
from people.models import Handle, Listing, Person, Suggestion
from people.services import delete_person, restore_person
from people.versions import Change, write_versions


class PersonSubject(VersionedSubject):
    kind, rows = Event.Kind.PERSON, Person.objects.all()
    icon, noun, section = "person", _("the person"), _("People")
    gone_label = _("(erased)")
    still_needed = _("Other records are linked to this person.")

    @classmethod
    def is_visible_to(cls, actor: Actor) -> bool:
        return Scope.PEOPLE in actor.scopes

    def content_of(self, past: Any) -> Any:
        details = {
            _("Name"): past.name,
            _("E-mail addresses"): past.emails,
            _("Phone numbers"): past.phones,
            _("Organisation"): past.organisation,
            _("Tags"): past.tags,
            _("Notes"): past.notes,
        }
        return {str(name): value for name, value in details.items() if value}

    def restore(self, owner: Actor, version: int, note: str) -> None:
        restore_person(actor=owner, id=self.row.id, version=version, base_version=self.row.version, note=note)

    def delete(self, owner: Actor, note: str) -> None:
        delete_person(actor=owner, id=self.row.id, base_version=self.row.version, note=note)

    def turn(self, step: Step) -> Turn:
        return Turn.FREE_NEEDED if step.deletes else Turn.RESTORE_NEEDED

    def needed_by(self) -> Iterable[Target]:
        linked = self.row.records.filter(deleted=False).values_list("id", flat=True)
        return [(Event.Kind.RECORD, str(id)) for id in linked]

    @classmethod
    def renew(cls, actor: Actor, keys: Collection[str], note: str, erased: Sequence[Any] = ()) -> None:
        people = Person.objects.filter(id__in=keys, deleted=False)
        write_versions([Change(person, Event.Action.CHANGED) for person in people], actor=actor, note=note)


declare_text(
    Person,
    PersonSubject,
    is_long=True,
    name=Holds.NAME,
    emails=Holds.CONTACTS,
    phones=Holds.CONTACTS,
    organisation=Holds.PROSE,
    tags=Holds.TAGS,
    notes=Holds.PROSE,
)
declare_text(Listing, PersonSubject, via="person", sort_key=Holds.DERIVED, words=Holds.DERIVED)
declare_text(Handle, PersonSubject, via="person", value=Holds.DERIVED)
declare_text(Suggestion, name=Holds.DISPOSABLE, email=Holds.DISPOSABLE, phone=Holds.DISPOSABLE)
