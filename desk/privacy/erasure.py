"""Erasing a person for good. It rewrites history, and nothing undoes it.

Others go on writing meanwhile. The person's own entry goes last, so one cut short can be done again.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from desk.privacy.mentions import Mention, erased_from, find_mentions
from desk.privacy.quotes import places_that_quote
from desk.privacy.record_fields import ChosenFields
from desk.privacy.traces import Traces
from office.activity import log_event
from office.actors import require_owner
from office.jobs.models import Job
from office.jobs.running import JobKind, register, start_job, stop_jobs_that_hold
from office.jobs.steps import revise_arguments, write_in_turns
from office.models import Actor, Event
from office.registry.places import Changes
from office.registry.searching import Row, last_event_id
from office.registry.subjects import subjects
from office.wiping import drop_passing_copies, try_to_finish_wiping, wiping
from people.models import Person
from people.queries import get_person
from people.versions import check_version

# The last turn reads again what this many events touched, at most.
_FEW_EVENTS = 200


@dataclass(frozen=True)
class Erasure:
    # What may still name the person, which nothing could find again.
    left: list[Mention]
    # False while the database's files may keep a copy, which `office.wiping` will see to.
    is_finished: bool


@dataclass
class Notes:
    """What the rewriting makes impossible to find again. A job keeps them until its end."""

    ticked_values: list[str] = field(default_factory=list)
    # The ids of the mentions, and the whereabouts of those that stay.
    named_in: list[str] = field(default_factory=list)
    left: list[Any] = field(default_factory=list)


def erase_person(
    *,
    actor: Actor,
    id: str | UUID,
    base_version: int,
    also: Collection[str] = (),
    fields: Collection[str] = (),
    job: Job | None = None,
) -> Erasure:
    """`also` holds the ids of the doubtful mentions to erase too, and `fields` choices of `field_groups`."""
    require_owner(actor)
    check_version(get_person(id, or_deleted=True), base_version)
    notes = Notes(**job.read_arguments()["notes"]) if job else Notes()
    while True:
        attempt = Attempt(actor, Traces(get_person(id, or_deleted=True)), also, fields, notes, job)
        # First, or an import could write them back behind the last search.
        stop_jobs_that_hold(attempt.traces.possible.is_in, sparing=job)
        attempt.rewrite_mentions()
        # Also before the last turn, after which a restart would no longer know what to look for.
        drop_passing_copies(attempt.traces.possible, sparing=job)
        if attempt.finish():
            break
    drop_passing_copies(attempt.traces.possible, sparing=job)
    return _erasure(attempt.left(), notes)


def start_erasure(
    *, actor: Actor, id: UUID, base_version: int, also: Collection[str], fields: Collection[str]
) -> Job:
    require_owner(actor)
    check_version(get_person(id, or_deleted=True), base_version)
    arguments = {"asked": {"id": id, "also": list(also), "fields": list(fields)}, "notes": {}}
    return start_job(actor=actor, kind=ERASURE, arguments=arguments)


def _work(job: Job) -> Any:
    arguments = job.read_arguments()
    if "report" in arguments:
        return arguments["report"]
    if person := Person.objects.filter(id=arguments["asked"]["id"]).first():
        erasure = erase_person(actor=job.actor, base_version=person.version, job=job, **arguments["asked"])
    else:
        notes = Notes(**arguments["notes"])
        erasure = _erasure(list(filter(None, map(Mention.at, notes.left))), notes)
    report = [(mention.whereabouts, mention.quote) for mention in erasure.left]
    # What was asked and noted is about the person, and goes with them.
    job.keep(job.arguments_file, {"report": report})
    return report


ERASURE = register(JobKind("erasure", gettext_lazy("Erase a person"), _work, "admin:person_erased"))


def _erasure(left: list[Mention], notes: Notes) -> Erasure:
    quoting = places_that_quote(notes.ticked_values, naming_them=set(notes.named_in))
    return Erasure(
        list({mention.id: mention for mention in [*left, *quoting]}.values()), try_to_finish_wiping()
    )


class Attempt:
    """Goes by the person's details as they were when it began."""

    def __init__(
        self,
        actor: Actor,
        traces: Traces,
        also: Collection[str],
        fields: Collection[str],
        notes: Notes,
        job: Job | None,
    ) -> None:
        self.actor, self.traces, self.also, self.fields = actor, traces, also, fields
        self.notes, self.job = notes, job
        self.chosen = ChosenFields(fields, traces, known=notes.ticked_values)
        self.found: dict[str, Mention] = {}
        self.read_up_to = last_event_id()
        self.has_lost_names = False

    def rewrite_mentions(self) -> None:
        mentions = find_mentions(self.traces)
        while True:
            self.found |= {mention.id: mention for mention in mentions}
            self._take_notes()
            if self.job:
                revise_arguments(self.job, notes=asdict(self.notes))
            # The others wait for the last turn: they include visitors' suggestions, which are traces too.
            due = [each for each in mentions if each.kind in subjects()]
            count = sum(each.steps + 1 for each in due)
            write_in_turns(self.job, self._rewrite(due), count=count, turn=wiping)
            if last_event_id() - self.read_up_to <= _FEW_EVENTS:
                return
            mentions = self._mentions_since()

    def finish(self) -> bool:
        """False if the person has changed, or if a name that was lost kept addresses in place."""
        with wiping():
            if self.has_lost_names or not self.traces.are_current():
                return False
            mentions = self._mentions_since()
            self.found = {mention.id: mention for mention in mentions} | self.found
            self._take_notes()
            for _step in self._rewrite(mentions):
                pass
            for subject in subjects().values():
                subject.forget_people(self.traces.rows)
            _delete_rows(self.traces)
            log_event(self.actor, Event.Action.ERASED, Event.Kind.PERSON, self.traces.rows[0].id)
        return True

    def left(self) -> list[Mention]:
        left = [
            each for each in self.found.values() if each.stays or (each.doubtful and each.id not in self.also)
        ]
        # Copies, since a title that was read before the rewriting may name the person.
        return [replace(mention) for mention in left]

    def _take_notes(self) -> None:
        self.notes.ticked_values = sorted(self.chosen.values)
        self.notes.named_in = sorted({*self.notes.named_in, *self.found})
        self.notes.left = [mention.whereabouts for mention in self.left()]

    def _mentions_since(self) -> list[Mention]:
        since, self.read_up_to = self.read_up_to, last_event_id()
        keys = defaultdict(set)
        for kind, key in Event.objects.filter(id__gt=since).values_list("kind", "key"):
            keys[kind].add(key)
        return find_mentions(self.traces, among=keys)

    def _rewrite(self, mentions: list[Mention]) -> Iterator[None]:
        for mention in mentions:
            has_choice = self.fields and mention.is_own and mention.kind == Event.Kind.RECORD
            chosen = self.chosen.changes_to(mention.key) if has_choice else None
            erased = self.traces.rows if mention.is_own else ()
            changes = partial(self._changes, mention, chosen)
            yield from mention.rewrite(changes, self.actor, _("A person was erased"), erased)
            if mention.loses_name and mention.id in self.also and mention.lose_name():
                self.has_lost_names = True
            yield

    def _changes(self, mention: Mention, chosen: Changes | None, row: Row) -> dict[str, Any]:
        changes = chosen(row) if chosen else {}
        row = replace(row, values=row.values | changes)
        return changes | erased_from(
            row, self.traces, is_own=mention.is_own, is_ticked=mention.id in self.also
        )


def _delete_rows(traces: Traces) -> None:
    # A deletion writes one more history row, which needs its version number free.
    Person.history.filter(id__in=traces.ids).delete()
    Person.objects.filter(id__in=traces.ids).delete()
    Person.history.filter(id__in=traces.ids).delete()
    Person.history.filter(merged_into__in=traces.ids).update(merged_into=None)
    Event.objects.filter(kind=Event.Kind.PERSON, key__in=[str(id) for id in traces.ids]).delete()
