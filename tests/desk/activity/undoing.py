from datetime import timedelta

from django.utils import timezone

from desk.activity.planning import plan_undo
from desk.activity.undo import all_done_by, undo
from office.models import Event


def undo_now(owner, events, *, spare_approved=False, ticked=()):
    plan = plan_undo(events, spare_approved=spare_approved)
    outcome = undo(
        actor=owner, events=events, seen=plan.fingerprint, spare_approved=spare_approved, ticked=ticked
    )
    if not ticked:
        assert [step.subject.target for step in outcome.steps] == [step.subject.target for step in plan.steps]
    return outcome


def undo_all(owner, agent, since=None, ticked=()):
    events = all_done_by(agent, since or timezone.now() - timedelta(hours=1))
    return undo_now(owner, events, spare_approved=True, ticked=ticked)


def take_back(owner, outcome):
    return undo_now(owner, Event.objects.filter(group=outcome.group))


def reasons(outcome):
    return {left.subject.label: left.reason for left in outcome.left}
