"""What agents remove from that which a person wrote: it waits for the owner, who can put it back."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Any

from django.db.models import F
from django.utils.translation import gettext as _

from office.actors import require_owner
from office.models import Actor, Event
from office.refusals import Refusal
from office.registry.subjects import Difference, Step, subjects
from office.registry.versions import Facts, VersionedSubject
from office.transactions import writing

MOST_REVIEWED_AT_ONCE = 200


@dataclass(frozen=True)
class Removal:
    event: Event
    putting_back: Step

    @property
    def difference(self) -> Difference | None:
        step = self.putting_back
        return step.subject.difference(step.wanted, step.now, step.subject.url)


def written_by_a_person(row: Any, facts_of: Callable[[Any], Facts], among: Collection[Any]) -> set[Any]:
    """Those of these facts that someone other than an agent has ever set on this row."""
    written: set[Any] = set()
    before: Facts = {}
    if among:
        for past in row.history.annotate(by=F("history_user__kind")).order_by("version").iterator(100):
            facts = facts_of(past)
            if past.by != Actor.Kind.AGENT:
                written |= {fact for fact in among if fact in facts and facts[fact] != before.get(fact)}
            before = facts
    return written


def removals_to_review() -> Iterator[Removal]:
    """Newest first, less those that have been made good since."""
    flagged = Event.objects.filter(needs_review=True).select_related("actor").order_by("-id")
    events = list(flagged[:MOST_REVIEWED_AT_ONCE])
    found = {
        subject.target: subject
        for kind in {event.kind for event in events}
        for subject in subjects()[kind].find_all({event.key for event in events if event.kind == kind})
    }
    for event in events:
        if step := _putting_back(found.get((event.kind, event.key)), event):
            yield Removal(event, step)


def put_back(*, actor: Actor, event: int) -> None:
    """Only what is still missing. All else stays as it is now."""
    require_owner(actor)
    flagged = Event.objects.filter(id=event, needs_review=True).first()
    step = flagged and _putting_back(subjects()[flagged.kind].find(flagged.key), flagged)
    if not step:
        raise Refusal("not_found", _("There is nothing left to put back."))
    step.subject.undo(actor, step, _("Put back"))
    mark_reviewed(actor=actor, events=[event])


def mark_reviewed(*, actor: Actor, events: Collection[int]) -> None:
    require_owner(actor)
    with writing():
        Event.objects.filter(id__in=events).update(needs_review=False)


def _putting_back(subject: object, event: Event) -> Step | None:
    if not isinstance(subject, VersionedSubject) or subject.row.deleted or not event.version:
        return None
    before, after = (subject.facts_of(subject.past(event.version - back)) for back in (1, 0))
    missing = before.keys() - after.keys() - subject.facts_of(subject.row).keys()
    if not (lost := written_by_a_person(subject.row, subject.facts_of, missing)):
        return None
    now = subject.content_of(subject.row)
    return Step(
        subject, now, subject.with_facts(now, {fact: before[fact] for fact in before if fact in lost})
    )
