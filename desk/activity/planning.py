"""What an undo would do. It never covers what someone else has changed since, unless the owner ticks it."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from django.utils.translation import gettext as _

from office.chunks import in_chunks
from office.models import Event
from office.refusals import Refusal
from office.registry.subjects import Left, Step, Subject, Target, subjects
from office.screening import GuardRefusal, company_policy, findings_in

KEYS_A_QUERY = 5000


@dataclass
class Plan:
    steps: list[Step] = field(default_factory=list)
    left: list[Left] = field(default_factory=list)

    @property
    def fingerprint(self) -> str:
        """Ties the owner's yes to the steps that were shown, and to those that could be ticked."""
        offered = [left.step for left in self.left if left.step and left.is_optional]
        digest = hashlib.sha256(str(len(self.steps)).encode())
        for step in self.steps + offered:
            digest.update(repr((step.subject.target, step.now, step.wanted)).encode())
        return digest.hexdigest()


def plan_undo(events: Iterable[Event], *, spare_approved: bool = False, ticked: Collection[str] = ()) -> Plan:
    """`ticked` holds the references of subjects to take back whole, whoever approved or changed them."""
    events = sorted(events, key=lambda event: event.id)
    plan = Plan()
    for subject, its_events in _by_subject(events):
        plan_one = _sparing_approved if spare_approved else type(subject).plan_undo
        step, left = plan_one(subject, its_events)
        if left and left.is_optional and subject.reference in ticked:
            step, left = left.step, None
        if step:
            plan.steps.append(step)
        if left:
            plan.left.append(left)
    ties = _ties(events)
    # What stays may keep another thing from being undone, and so on.
    while reasons := dict(_obstacles(plan, ties)):
        stopped = [step for step in plan.steps if step.subject.target in reasons]
        plan.steps = [step for step in plan.steps if step.subject.target not in reasons]
        plan.left = [left for left in plan.left if left.subject.target not in reasons]
        plan.left += [_left(step, reasons[step.subject.target]) for step in stopped]
    plan.steps.sort(key=lambda step: (step.subject.turn(step), step.subject.kind))
    return plan


def refused_contacts(left: list[Left]) -> list[str]:
    """An old text may give the company's former phone number, which the guard takes for a customer's."""
    refusals = [each.refusal for each in left if isinstance(each.refusal, GuardRefusal)]
    return sorted({found.value for each in refusals for _part, found in each.found if not found.is_secret})


def _left(step: Step, why: str | Refusal) -> Left:
    if isinstance(why, Refusal):
        return Left(step.subject, why.message, step, refusal=why)
    return Left(step.subject, why, step)


def _by_subject(events: Sequence[Event]) -> Iterator[tuple[Subject, list[Event]]]:
    about: defaultdict[str, dict[str, list[Event]]] = defaultdict(dict)
    for event in events:
        about[event.kind].setdefault(event.key, []).append(event)
    for kind, by_key in about.items():
        for keys in in_chunks(list(by_key), KEYS_A_QUERY):
            found = {subject.target[1]: subject for subject in subjects()[kind].find_all(keys)}
            yield from (
                (found[key], by_key[key]) for key in keys if key in found and found[key].can_be_undone
            )


def _sparing_approved(subject: Subject, events: Sequence[Event]) -> tuple[Step | None, Left | None]:
    """The owner's yes covers the whole of what they saw, so also what the agent had put there before."""
    step, left = subject.plan_undo(events)
    approved = [event for event in events if "approved_by" in event.details or not event.actor.is_agent]
    if not approved:
        return step, left
    whole, yes = left.step if left else step, approved[-1]
    step, left = subject.plan_undo([event for event in events if event.id > yes.id])
    if whole is None or (step and step.wanted == whole.wanted):
        return step, left
    if yes.actor.is_agent:
        reason = _("Approved by %(name)s.") % {"name": yes.details["approved_by"]}
    else:
        reason = _("Reworded by %(name)s.") % {"name": yes.actor.name}
    return step, Left(subject, reason, whole, is_optional=True)


def _ties(events: Sequence[Event]) -> list[tuple[Target, Target, str]]:
    """Each subject that can be undone only along with another, that other, and why."""
    ties = []
    merged: defaultdict[object, list[Target]] = defaultdict(list)
    for event in events:
        if event.action == Event.Action.MERGED and event.group:
            merged[event.group].append((event.kind, event.key))
        elif event.action == Event.Action.MOVED and "from" in event.details:
            # If its old path can't be restored, the moved file is the only copy of its text.
            source = event.kind, event.details["from"].lower()
            ties.append(((event.kind, event.key), source, _("Its former place is not put back.")))
    for event in events:
        others = set(merged.get(event.group, ())) - {target := (event.kind, event.key)}
        ties += [(target, other, _("A merge is undone whole, or not at all.")) for other in others]
    return ties


def _held_back(steps: Sequence[Step]) -> Iterator[tuple[Target, Refusal]]:
    """The guard judges each old text by the public contacts that the same undo leads to."""
    policy = next(filter(None, (step.subject.policy_after(step) for step in steps)), None) or company_policy()
    for step in steps:
        try:
            parts = {} if step.deletes else step.subject.guarded_parts(step, policy)
        except Refusal as refusal:
            yield step.subject.target, refusal
        else:
            if found := findings_in(parts, policy):
                yield step.subject.target, GuardRefusal(found)


def _obstacles(
    plan: Plan, ties: Sequence[tuple[Target, Target, str]]
) -> Iterator[tuple[Target, str | Refusal]]:
    steps = {step.subject.target: step for step in plan.steps}
    stuck = {left.subject.target for left in plan.left}
    while spread := {target for target, other, _reason in ties if other in stuck} - stuck:
        stuck |= spread
    yield from ((target, reason) for target, other, reason in ties if target in steps and other in stuck)
    yield from _held_back(plan.steps)
    for kind, of_a_kind in groupby(plan.steps, lambda step: type(step.subject)):
        its_steps = list(of_a_kind)
        not_taken = [left.step for left in plan.left if left.step and isinstance(left.subject, kind)]
        yield from ((step.subject.target, why) for step, why in kind.obstacles(its_steps, not_taken))
        for removed in in_chunks([step.subject for step in its_steps if step.deletes], KEYS_A_QUERY):
            for needed, other in kind.needed_by(removed):
                if other not in steps or not steps[other].subject.lets_go_of(needed, steps[other]):
                    yield needed, str(kind.still_needed)
