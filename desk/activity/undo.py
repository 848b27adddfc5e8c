"""Undoing makes new versions, and never covers what someone else has changed since."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from office.actors import require_owner
from office.models import Actor, Event
from office.refusals import Refusal
from office.registry.subjects import Step, Subject, Target, subject_of


@dataclass
class Plan:
    steps: list[Step] = field(default_factory=list)
    # What stays as it is, and why.
    left: list[tuple[Subject, str]] = field(default_factory=list)

    @property
    def fingerprint(self) -> str:
        steps = [(step.subject.target, step.version, step.back_to) for step in self.steps]
        return hashlib.sha256(repr(steps).encode()).hexdigest()

    def leave(self, step: Step, reason: str) -> None:
        self.steps.remove(step)
        self.left.append((step.subject, reason))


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
    return Event.objects.filter(actor=agent, at__gte=since)


def plan_undo(events: Iterable[Event]) -> Plan:
    about: defaultdict[Target, list[Event]] = defaultdict(list)
    moved_from: defaultdict[Target, set[Target]] = defaultdict(set)
    for event in events:
        about[event.kind, event.key].append(event)
        if event.action == Event.Action.MOVED and "from" in event.details:
            moved_from[event.kind, event.key].add((event.kind, event.details["from"].lower()))
    plan = Plan()
    stuck = set()
    for target, its_events in about.items():
        if (subject := subject_of(*target)) and subject.can_be_undone:
            step, reason = subject.plan_undo(its_events)
            if step:
                plan.steps.append(step)
            if reason:
                plan.left.append((subject, reason))
                stuck.add(target)
    # A moved file whose old path can't be restored is the only copy of its text.
    while spread := {target for target, sources in moved_from.items() if sources & stuck} - stuck:
        stuck |= spread
        for step in [step for step in plan.steps if step.subject.target in spread]:
            plan.leave(step, _("Its former place is now taken."))
    _keep_what_is_needed(plan)
    plan.steps.sort(key=lambda step: step.subject.turn(step))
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
        is_file = step.subject.kind == Event.Kind.FILE
        try:
            if is_file and step.deletes and a_file_is_missing:
                raise Refusal("path_conflict", _("Kept, since another file could not be brought back."))
            step.subject.undo(actor, step, _("Undone"))
            outcome.steps.append(step)
        except Refusal as refusal:
            outcome.left.append((step.subject, refusal.message))
            a_file_is_missing |= is_file and not step.deletes and step.subject.row.deleted
    return outcome


def _keep_what_is_needed(plan: Plan) -> None:
    steps = {step.subject.target: step for step in plan.steps}

    def lets_go(other: Step | None, needed: Target) -> bool:
        return other is not None and needed not in other.subject.needs_after(other)

    for target, step in steps.items():
        if step.deletes and not all(lets_go(steps.get(other), target) for other in step.subject.needed_by()):
            plan.leave(step, str(step.subject.still_needed))
