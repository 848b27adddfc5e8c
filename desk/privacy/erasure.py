"""Erasing a person for good. It rewrites history, and nothing undoes it.

Others go on writing meanwhile. The person's own entry goes last, so one cut short can be done again.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any
from uuid import UUID

from django.db.models import Max
from django.utils.translation import gettext as _

from desk.privacy.mentions import Mention, erased_from, find_mentions
from desk.privacy.quotes import Quotes, places_that_quote
from desk.privacy.record_fields import ChosenFields
from desk.privacy.traces import Traces
from office.activity import log_event
from office.actors import require_owner
from office.jobs.running import stop_jobs_that_hold
from office.models import Actor, Event
from office.registry.places import Changes
from office.registry.searching import Row
from office.registry.subjects import subjects
from office.transactions import in_turns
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


def erase_person(
    *,
    actor: Actor,
    id: str | UUID,
    base_version: int,
    also: Collection[str] = (),
    fields: Collection[str] = (),
) -> Erasure:
    """`also` holds the ids of the doubtful mentions to erase too, and `fields` choices of `field_groups`."""
    require_owner(actor)
    check_version(get_person(id, or_deleted=True), base_version)
    ticked_values: set[str] = set()
    named_in: set[str] = set()
    while True:
        attempt = Attempt(actor, Traces(get_person(id, or_deleted=True)), also, fields)
        ticked_values |= attempt.chosen.values
        # First, or an import could write them back behind the last search.
        stop_jobs_that_hold(attempt.traces.possible.is_in)
        attempt.rewrite_mentions()
        named_in |= attempt.found.keys()
        if attempt.finish():
            break
    drop_passing_copies(attempt.traces.possible)
    quoting = places_that_quote(Quotes(ticked_values), naming_them=named_in)
    left = {mention.id: mention for mention in [*attempt.left(), *quoting]}
    return Erasure(list(left.values()), try_to_finish_wiping())


class Attempt:
    """Goes by the person's details as they were when it began."""

    def __init__(self, actor: Actor, traces: Traces, also: Collection[str], fields: Collection[str]) -> None:
        self.actor, self.traces, self.also, self.fields = actor, traces, also, fields
        self.chosen = ChosenFields(fields, traces)
        self.found: dict[str, Mention] = {}
        self.read_up_to = _last_event()
        self.has_lost_names = False

    def rewrite_mentions(self) -> None:
        mentions = find_mentions(self.traces)
        while True:
            self.found |= {mention.id: mention for mention in mentions}
            # The others wait for the last turn: they include visitors' suggestions, which are traces too.
            in_turns(self._rewrite([each for each in mentions if each.kind in subjects()]), turn=wiping)
            if _last_event() - self.read_up_to <= _FEW_EVENTS:
                return
            mentions = self._mentions_since()

    def finish(self) -> bool:
        """False if the person has changed, or if a name that was lost kept addresses in place."""
        with wiping():
            if self.has_lost_names or not self.traces.are_current():
                return False
            mentions = self._mentions_since()
            self.found = {mention.id: mention for mention in mentions} | self.found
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

    def _mentions_since(self) -> list[Mention]:
        since, self.read_up_to = self.read_up_to, _last_event()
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


def _last_event() -> int:
    return int(Event.objects.aggregate(last=Max("id", default=0))["last"])


def _delete_rows(traces: Traces) -> None:
    # A deletion writes one more history row, which needs its version number free.
    Person.history.filter(id__in=traces.ids).delete()
    Person.objects.filter(id__in=traces.ids).delete()
    Person.history.filter(id__in=traces.ids).delete()
    Person.history.filter(merged_into__in=traces.ids).update(merged_into=None)
    Event.objects.filter(kind=Event.Kind.PERSON, key__in=[str(id) for id in traces.ids]).delete()
