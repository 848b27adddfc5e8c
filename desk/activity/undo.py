"""Undoing makes new versions, in one group of events, so that it can itself be undone."""

import hashlib
from collections.abc import Collection, Iterable, Iterator
from dataclasses import astuple, dataclass
from datetime import datetime
from itertools import accumulate, groupby
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from desk.activity.planning import KEYS_A_QUERY, Plan, plan_undo, refused_contacts
from office.actors import require_owner
from office.chunks import in_chunks
from office.jobs.models import Job
from office.jobs.running import JobKind, register, start_job
from office.jobs.steps import revise_arguments, saving
from office.models import Actor, Event
from office.registry.searching import last_event_id
from office.registry.subjects import Difference, Left, Step, Subject, Target, Turn, subjects
from office.removals import mark_reviewed
from office.transactions import in_turns

# Of what is left, the page shows what is still there for this many.
MOST_DIFFERENCES = 50


class Agreed(NamedTuple):
    """A step that the owner said yes to, as its job remembers it."""

    kind: str
    key: str
    digest: str
    brings_back_a_file: bool

    @classmethod
    def of(cls, step: Step) -> "Agreed":
        digest = hashlib.sha256(repr((step.now, step.wanted)).encode()).hexdigest()[:16]
        return cls(*step.subject.target, digest, step.subject.kind == Event.Kind.FILE and step.now is None)

    @property
    def target(self) -> Target:
        return self.kind, self.key


@dataclass(frozen=True)
class StillLeft:
    subject: Subject
    reason: str
    still_there: Difference | None


@dataclass(frozen=True)
class Outcome:
    group: UUID
    count: int
    left: list[StillLeft]
    # Those that the guard found in the texts that it held back.
    contacts: list[str]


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


def start_undo(
    *,
    actor: Actor,
    events: Iterable[int],
    seen: str,
    spare_approved: bool = False,
    ticked: Collection[str] = (),
    page: Any = None,
) -> Job:
    """Carries out the plan whose fingerprint was `seen`. `page` is kept for the page of its outcome."""
    require_owner(actor)
    asked = {"events": list(events), "seen": seen, "spare_approved": spare_approved, "ticked": list(ticked)}
    return start_job(actor=actor, kind=UNDO, arguments=asked | {"page": page})


def outcome_of(job: Job) -> Outcome | None:
    """None if the plan was no longer the one that had been seen, so that nothing was undone."""
    if (report := job.read_result()) is None:
        return None
    found = {
        subject.target: subject
        for kind, rows in groupby(report["left"], lambda row: row[0])
        for keys in in_chunks([row[1] for row in rows], KEYS_A_QUERY)
        for subject in subjects()[kind].find_all(keys)
    }
    left = [
        StillLeft(found[kind, key], reason, difference and Difference(*difference))
        for kind, key, reason, difference in report["left"]
        if (kind, key) in found
    ]
    return Outcome(job.id, report["count"], left, report["contacts"])


def _work(job: Job) -> dict[str, Any] | None:
    """`job.done` counts the agreed steps that were tried. `job.state` says, by number, why some failed."""
    run = Run(job)
    if "agreed" not in run.asked and not run.agree():
        return None
    while job.done < len(run.agreed):
        if not run.plan:
            run.plan_again()
        in_turns(run.undo_batches(), turn=lambda: saving(job))
    return run.finish()


UNDO = register(JobKind("undo", gettext_lazy("Undoing changes"), _work, "admin:undone"))


class Run:
    """An undo, from its start or from a restart. It takes no step but those agreed, and none twice."""

    def __init__(self, job: Job) -> None:
        self.job, self.asked = job, job.read_arguments()
        self.agreed = [Agreed(*row) for row in self.asked.get("agreed", ())]
        self.plan: Plan | None = None
        self.read_up_to = last_event_id()

    def agree(self) -> bool:
        events = self._events()
        plan = plan_undo(events, spare_approved=self.asked["spare_approved"])
        if plan.fingerprint != self.asked["seen"]:
            return False
        self.plan = plan = self._planned(events) if self.asked["ticked"] else plan
        of_a_kind = groupby(plan.steps, lambda step: (step.subject.turn(step), type(step.subject)))
        batches = [batch for (_turn, kind), steps in of_a_kind for batch in kind.batches(list(steps))]
        self.agreed = [Agreed.of(step) for batch in batches for step in batch]
        settled = {
            "agreed": self.agreed,
            "batch_ends": list(accumulate(map(len, batches))),
            "left": [_kept(left, number < MOST_DIFFERENCES) for number, left in enumerate(plan.left)],
            "contacts": refused_contacts(plan.left),
        }
        self.job.total = len(self.agreed)
        revise_arguments(self.job, **settled)
        # A purge that ended during the planning could not see its text in what was kept only now.
        if self._was_text_destroyed():
            self.job.keep(self.job.arguments_file, self.asked)
            return False
        self.asked |= settled
        return True

    def plan_again(self) -> None:
        """What is already undone would look changed since, and hold back all that is tied to it."""
        self.job.total, self.read_up_to = len(self.agreed), last_event_id()
        undone = self._undone()
        self.plan = self._planned([each for each in self._events() if (each.kind, each.key) not in undone])

    def undo_batches(self) -> Iterator[None]:
        """Ends early after a purge or an erasure, whose text the plan could write back."""
        plan, self.plan = self.plan or Plan(), None
        steps = {step.subject.target: step for step in plan.steps}
        reasons = {left.subject.target: left.reason for left in plan.left}
        for end in self.asked["batch_ends"]:
            if end > self.job.done:
                if self._was_text_destroyed():
                    return
                self._undo_batch(range(self.job.done, end), steps, reasons)
                self.job.done = end
                yield

    def finish(self) -> dict[str, Any]:
        failed = [(*self.agreed[int(number)].target, why, None) for number, why in self.job.state.items()]
        left, undone = [*self.asked["left"], *failed], self._undone()
        made_good = undone - {(kind, key) for kind, key, *_rest in left}
        asked = set(self.asked["events"])
        to_review = Event.objects.filter(needs_review=True).values_list("id", "kind", "key")
        flagged = [id for id, kind, key in to_review if id in asked and (kind, key) in made_good]
        for ids in in_chunks(flagged, KEYS_A_QUERY):
            mark_reviewed(actor=self.job.actor, events=ids)
        return {"count": len(undone), "left": left, "contacts": self.asked["contacts"]}

    def _undo_batch(self, numbers: range, steps: dict[Target, Step], reasons: dict[Target, str]) -> None:
        """One with neither a step nor a reason is already as the owner wanted it."""
        failed = self.job.state
        # What is to be deleted may be that file, moved.
        lacks_a_file = any(self.agreed[int(number)].brings_back_a_file for number in failed)
        due, number_of = [], {}
        for number in numbers:
            agreed = self.agreed[number]
            step = steps.get(agreed.target)
            if step is None or Agreed.of(step) != agreed:
                if step or agreed.target in reasons:
                    failed[str(number)] = reasons.get(agreed.target) or _("It changed while this undo ran.")
            elif lacks_a_file and step.subject.turn(step) == Turn.DELETE:
                failed[str(number)] = _("Kept, since another file could not be brought back.")
            else:
                due.append(step)
                number_of[agreed.target] = str(number)
        if due:
            for left in type(due[0].subject).undo_all(self.job.actor, due, _("Undone")):
                failed[number_of[left.subject.target]] = left.reason

    def _was_text_destroyed(self) -> bool:
        since, self.read_up_to = self.read_up_to, last_event_id()
        return Event.objects.filter(
            id__gt=since, action__in=(Event.Action.PURGED, Event.Action.ERASED)
        ).exists()

    def _undone(self) -> set[Target]:
        tried = enumerate(self.agreed[: self.job.done])
        return {agreed.target for number, agreed in tried if str(number) not in self.job.state}

    def _events(self) -> list[Event]:
        events = Event.objects.prefetch_related("actor")
        return [
            each
            for ids in in_chunks(self.asked["events"], KEYS_A_QUERY)
            for each in events.filter(id__in=ids)
        ]

    def _planned(self, events: list[Event]) -> Plan:
        return plan_undo(
            events, spare_approved=self.asked["spare_approved"], ticked=set(self.asked["ticked"])
        )


def _kept(left: Left, with_difference: bool) -> tuple[Any, ...]:
    difference = left.still_there if with_difference else None
    return *left.subject.target, str(left.reason), difference and astuple(difference)
