from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

from django.utils.translation import gettext_lazy as _

from office.chunks import in_chunks
from office.merging import merge
from office.models import Actor, Event
from office.models.actors import Scope
from office.refusals import Refusal
from office.registry.subjects import Left, Step, Subject, Target, Turn
from office.registry.text import Holds, declare_text
from office.registry.versions import Facts, VersionedSubject, merge_fields, merge_texts
from people.details import Details
from people.lookup import name_key
from people.models import Handle, Listing, Person, Suggestion
from people.restoring import Restoration, refusals, restore_people
from people.versions import Change, facts_of, write_versions

PEOPLE_A_TRANSACTION = 200


class PersonSubject(VersionedSubject):
    kind, rows = Event.Kind.PERSON, Person.objects.all()
    icon, noun, section = "person", _("the person"), _("People")
    gone_label = _("(erased)")
    still_needed = _("Other records are linked to this person.")
    preloads_history = True
    turn_to_delete = turn_to_restore = Turn.RESTORE_NEEDED

    @classmethod
    def is_visible_to(cls, actor: Actor) -> bool:
        return Scope.PEOPLE in actor.scopes

    def content_of(self, past: Any) -> Details:
        return Details.of(past)

    def shown(self, content: Details) -> dict[str, Any]:
        return content.labelled()

    def merge(self, base: Details, wanted: Details, current: Details) -> tuple[Details, bool]:
        """Lists merge by item, and notes as a text."""
        notes, notes_fit = merge_texts(merge, base.notes, wanted.notes, current.notes)
        fields, others_fit = merge_fields(*map(_mergeable, (base, wanted, current)))
        fields |= {name: list(value) for name, value in fields.items() if isinstance(value, dict)}
        return replace(Details(**fields), notes=notes.strip()), notes_fit and others_fit

    def facts_of(self, past: Any) -> Facts:
        return facts_of(past)

    def with_facts(self, content: Details, facts: Facts) -> Details:
        for (name, _contact), value in facts.items():
            content = content.plus(Details(**{name: value}))
        return content

    @classmethod
    def obstacles(cls, steps: Sequence[Step], not_taken: Sequence[Step]) -> Iterator[tuple[Step, str]]:
        by_id = {step.subject.row.id: step for step in steps}
        yield from ((by_id[id], refusal.message) for id, refusal in refusals(list(map(_restoration, steps))))
        # An address that was moved must not end up on nobody.
        awaited = {clue for step in not_taken for clue in _contacts(step.wanted) - _contacts(step.now)}
        for step in steps:
            if awaited & (_contacts(step.now) - _contacts(step.wanted)):
                yield step, str(_("Holds contact details of someone who can’t be put back."))

    def undo(self, owner: Actor, step: Step, note: str) -> None:
        restore_people(actor=owner, restorations=[_restoration(step)], note=note)

    @classmethod
    def batches(cls, steps: Sequence[Step]) -> Iterator[Sequence[Step]]:
        tied, others = _tied_and_others(steps)
        return filter(None, [tied, *in_chunks(others, PEOPLE_A_TRANSACTION)])

    @classmethod
    def undo_all(cls, owner: Actor, steps: Sequence[Step], note: str) -> Iterator[Left]:
        try:
            restore_people(actor=owner, restorations=list(map(_restoration, steps)), note=note)
        except Refusal as refusal:
            tied, others = _tied_and_others(steps)
            yield from (Left(step.subject, refusal.message, step) for step in tied)
            yield from super().undo_all(owner, others, note)

    @classmethod
    def needed_by(cls, removed: Sequence[Subject]) -> Iterator[tuple[Target, Target]]:
        linked = Person.objects.filter(id__in=[each.row.id for each in removed], records__deleted=False)
        for id, record in linked.values_list("id", "records__id"):
            yield (cls.kind, str(id)), (Event.Kind.RECORD, str(record))

    @classmethod
    def renew(cls, actor: Actor, keys: Collection[str], note: str, erased: Sequence[Any] = ()) -> None:
        people = Person.objects.filter(id__in=keys, deleted=False)
        write_versions([Change(person, Event.Action.CHANGED) for person in people], actor=actor, note=note)


def _mergeable(details: Details) -> dict[str, Any]:
    values = replace(details, notes="").as_dict()
    return {
        name: dict.fromkeys(each, True) if isinstance(each, list) else each for name, each in values.items()
    }


def _contacts(details: Details | None) -> set[str]:
    return {*details.emails, *details.phones} if details else set()


def _tied_and_others(steps: Sequence[Step]) -> tuple[list[Step], list[Step]]:
    """Those between whom a name or a contact passes go together, or not at all."""
    given_up = {clue for step in steps for clue in _clues(step.now) - _clues(step.wanted)}
    passed = given_up & {clue for step in steps for clue in _clues(step.wanted) - _clues(step.now)}
    tied: list[Step] = []
    others: list[Step] = []
    for step in steps:
        (tied if passed & (_clues(step.now) ^ _clues(step.wanted)) else others).append(step)
    return tied, others


def _clues(details: Details | None) -> set[str]:
    return (_contacts(details) | {name_key(details.name)}) - {""} if details else set()


def _restoration(step: Step) -> Restoration:
    person = step.subject.row
    gone = person.history.filter(version=step.back_to).first() if step.deletes and step.back_to else None
    return Restoration(person.id, person.version, step.wanted, gone and gone.merged_into_id)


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
declare_text(
    Suggestion,
    listed_in=(_("People"), "admin:people"),
    name=Holds.DISPOSABLE,
    email=Holds.DISPOSABLE,
    phone=Holds.DISPOSABLE,
)
