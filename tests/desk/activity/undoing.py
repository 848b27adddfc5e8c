from datetime import timedelta
from types import SimpleNamespace

from django.utils import timezone

from desk.activity.planning import plan_undo
from desk.activity.undo import all_done_by, outcome_of, start_undo
from office.models import Event


def undo_now(owner, events, *, spare_approved=False, ticked=()):
    """Its outcome, with the `steps` that were taken."""
    seen = plan_undo(events, spare_approved=spare_approved).fingerprint
    plan = plan_undo(events, spare_approved=spare_approved, ticked=ticked)
    ids = [event.id for event in events]
    job = start_undo(actor=owner, events=ids, seen=seen, spare_approved=spare_approved, ticked=ticked)
    job.refresh_from_db()
    assert job.status == "done"
    outcome = outcome_of(job)
    steps = [
        step for number, step in enumerate(job.read_arguments()["agreed"]) if str(number) not in job.state
    ]
    if not ticked:
        assert outcome.count == len(plan.steps)
    taken = {(kind, key) for kind, key, *_rest in steps}
    return SimpleNamespace(
        **vars(outcome), steps=[step for step in plan.steps if step.subject.target in taken]
    )


def undo_all(owner, agent, since=None, ticked=()):
    events = all_done_by(agent, since or timezone.now() - timedelta(hours=1))
    return undo_now(owner, events, spare_approved=True, ticked=ticked)


def take_back(owner, outcome):
    return undo_now(owner, Event.objects.filter(group=outcome.group))


def reasons(outcome):
    return {left.subject.label: left.reason for left in outcome.left}
