"""Undoing makes new versions, in one group of events, so that it can itself be undone."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from desk.activity.planning import KEYS_A_QUERY, plan_undo
from office.activity import grouped_events
from office.actors import require_owner
from office.models import Actor, Event
from office.refusals import Refusal
from office.registry.subjects import Left, Step, Turn, in_chunks, subjects
from office.removals import mark_reviewed


@dataclass
class Outcome:
    group: UUID
    steps: list[Step] = field(default_factory=list)
    left: list[Left] = field(default_factory=list)


def one_change(event: Event) -> QuerySet[Event]:
    """A merge is its whole group. A move is two events in a row, unless it only changed case."""
    if event.action == Event.Action.MERGED and event.group:
        return Event.objects.filter(group=event.group)
    events = Event.objects.filter(kind=event.kind, action=event.action)
    twin = None
    if event.action == Event.Action.MOVED and "to" in event.details:
        twin = events.filter(id__gt=event.id).order_by("id").first()
    elif event.action == Event.Action.MOVED and event.details.get("from", "").lower() != event.key:
        twin = events.filter(id__lt=event.id).order_by("-id").first()
    return events.filter(Q(id=event.id) | Q(id=twin.id if twin else None))


def all_done_by(agent: Actor, since: datetime) -> QuerySet[Event]:
    """With what others did on its behalf, such as the owner's rewording of a text that it proposed."""
    done = Q(actor=agent)
    for subject in subjects().values():
        done |= subject.prompted_by(agent, since)
    return Event.objects.filter(done, at__gte=since).prefetch_related("actor")


def undo(
    *,
    actor: Actor,
    events: Iterable[Event],
    seen: str,
    spare_approved: bool = False,
    ticked: Collection[str] = (),
) -> Outcome:
    """Carries out the plan whose fingerprint was `seen`, in short transactions that hold no writer up."""
    require_owner(actor)
    events = list(events)
    plan = plan_undo(events, spare_approved=spare_approved)
    if plan.fingerprint != seen:
        raise Refusal("stale_version", _("Something has changed meanwhile. Nothing was undone: look again."))
    if ticked:
        plan = plan_undo(events, spare_approved=spare_approved, ticked=ticked)
    failed: list[Left] = []
    with grouped_events() as group:
        in_turns = groupby(plan.steps, lambda step: (step.subject.turn(step), type(step.subject)))
        for (turn, kind), steps in in_turns:
            if turn == Turn.DELETE and any(map(_is_a_missing_file, failed)):
                # One of these may be that file, moved.
                reason = _("Kept, since another file could not be brought back.")
                failed += [Left(step.subject, reason, step) for step in steps]
            else:
                failed += kind.undo_all(actor, list(steps), _("Undone"))
    not_done = {left.subject.target for left in failed}
    done = [step for step in plan.steps if step.subject.target not in not_done]
    made_good = {step.subject.target for step in done} - {left.subject.target for left in plan.left}
    flagged = [event.id for event in events if event.needs_review and (event.kind, event.key) in made_good]
    for ids in in_chunks(flagged, KEYS_A_QUERY):
        mark_reviewed(actor=actor, events=ids)
    return Outcome(group, done, plan.left + failed)


def _is_a_missing_file(left: Left) -> bool:
    return left.subject.kind == Event.Kind.FILE and left.step is not None and left.step.now is None
