"""Undoing makes new versions, and never covers what someone else has changed since."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from desk.activity.subjects import SUBJECTS, Purged, Subject, made_a_version, subject_of
from office.actors import require_owner
from office.models import Actor, Event
from office.refusals import Refusal

Target = tuple[str, str]


@dataclass(frozen=True)
class Step:
    target: Target
    subject: Subject
    back_to: int
    deletes: bool


@dataclass
class Plan:
    steps: list[Step] = field(default_factory=list)
    # What stays as it is, and why.
    left: list[tuple[Subject, str]] = field(default_factory=list)

    @property
    def fingerprint(self) -> str:
        steps = [(step.target, step.subject.row.version, step.back_to) for step in self.steps]
        return hashlib.sha256(repr(steps).encode()).hexdigest()


def one_change(event: Event) -> QuerySet[Event]:
    """A move is two events, written one after the other."""
    events = Event.objects.filter(kind=event.kind, action=event.action)
    twin = None
    if event.action == Event.Action.MOVED and "to" in event.details:
        twin = events.filter(id__gt=event.id).order_by("id").first()
    elif event.action == Event.Action.MOVED:
        twin = events.filter(id__lt=event.id).order_by("-id").first()
    return events.filter(Q(id=event.id) | Q(id=twin.id if twin else None))


def all_done_by(agent: Actor, since: datetime) -> QuerySet[Event]:
    return Event.objects.filter(actor=agent, at__gte=since, kind__in=SUBJECTS)


def plan_undo(events: Iterable[Event]) -> Plan:
    versions: defaultdict[Target, set[int]] = defaultdict(set)
    moved_from: defaultdict[Target, set[Target]] = defaultdict(set)
    for event in filter(made_a_version, events):
        versions[event.kind, event.key].add(event.version or 0)
        if event.action == Event.Action.MOVED and "from" in event.details:
            moved_from[event.kind, event.key].add((event.kind, event.details["from"].lower()))
    plan = Plan()
    stuck = set()
    for target, made in versions.items():
        subject = subject_of(*target)
        if subject and subject.can_be_put_back and (reason := _plan_subject(plan, target, subject, made)):
            plan.left.append((subject, reason))
            stuck.add(target)
    # A moved file whose old path can't be restored is the only copy of its text.
    while spread := {target for target, sources in moved_from.items() if sources & stuck} - stuck:
        stuck |= spread
        plan.left += [
            (step.subject, _("Its former place is now taken."))
            for step in plan.steps
            if step.target in spread
        ]
        plan.steps = [step for step in plan.steps if step.target not in spread]
    _keep_linked_people(plan)
    plan.steps.sort(key=_turn)
    return plan


def undo(*, actor: Actor, events: Iterable[Event], seen: str) -> Plan:
    """Carries out the plan whose fingerprint was `seen`. Gives the steps made, and what was left."""
    require_owner(actor)
    plan = plan_undo(events)
    if plan.fingerprint != seen:
        raise Refusal("stale_version", _("Something has changed meanwhile. Nothing was undone: look again."))
    outcome = Plan(left=plan.left)
    a_file_is_missing = False
    for step in plan.steps:
        is_file = step.target[0] == Event.Kind.FILE
        try:
            if not step.deletes:
                step.subject.restore(actor, step.back_to, _("Undone"))
            elif is_file and a_file_is_missing:
                raise Refusal("path_conflict", _("Kept, since another file could not be brought back."))
            else:
                step.subject.delete(actor, _("Undone"))
            outcome.steps.append(step)
        except Refusal as refusal:
            outcome.left.append((step.subject, refusal.message))
            a_file_is_missing |= is_file and not step.deletes and step.subject.row.deleted
    return outcome


def _plan_subject(plan: Plan, target: Target, subject: Subject, made: set[int]) -> str:
    """Adds the step that undoes these versions. Gives the reason, if all or part of them must stay."""
    back_to = max(made)
    while back_to in made:
        back_to -= 1
    try:
        now, before = subject.content_at(subject.row.version), subject.content_at(back_to)
        is_as_they_left_it = now == subject.content_at(max(made))
    except Purged:
        return _("A version that this needs was purged.")
    if now != before:
        if not is_as_they_left_it:
            return _("Changed since by %(name)s.") % {"name": _author(target, subject.row.version)}
        plan.steps.append(Step(target, subject, back_to, deletes=before is None))
    if min(made) < back_to:
        return _("What came before the change by %(name)s stays.") % {"name": _author(target, back_to)}
    return ""


def _author(target: Target, version: int) -> str:
    events = Event.objects.filter(kind=target[0], key=target[1], version=version).order_by("id")
    return events.values_list("actor__name", flat=True).first() or ""


def _keep_linked_people(plan: Plan) -> None:
    def unlinks(step: Step, person: Subject) -> bool:
        return step.deletes or step.subject.content_at(step.back_to)["person"] != person.row.id

    record_steps = {step.subject.row.id: step for step in plan.steps if step.target[0] == Event.Kind.RECORD}
    for step in [step for step in plan.steps if step.deletes and step.target[0] == Event.Kind.PERSON]:
        linked = step.subject.row.records.filter(deleted=False).values_list("id", flat=True)
        if not all(id in record_steps and unlinks(record_steps[id], step.subject) for id in linked):
            plan.steps.remove(step)
            plan.left.append((step.subject, _("Other records are linked to this person.")))


def _turn(step: Step) -> tuple[int, bool]:
    """Records and people go first, freeing keys and addresses. A file goes only once the rest is back."""
    kind, key = step.target
    goes_first = step.deletes and kind in (Event.Kind.RECORD, Event.Kind.PERSON)
    if goes_first:
        return 0, kind != Event.Kind.RECORD
    # The guard reads company.json, and a record needs its person.
    return (2 if step.deletes else 1), not (key == "company.json" or kind == Event.Kind.PERSON)
