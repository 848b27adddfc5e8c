"""Destroys one value wherever it stands, and keeps the text round it. The value stays in memory."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from desk.leaks.value import Value
from office.activity import grouped_events, log_event
from office.actors import require_owner
from office.jobs.models import Job
from office.jobs.running import JobKind, register, start_job, stop_jobs_that_hold
from office.jobs.steps import write_in_turns
from office.models import Actor, Event
from office.refusals import Refusal
from office.registry.places import Place
from office.registry.redacting import redacted, texts_in
from office.registry.searching import Row, rows_passing
from office.registry.subjects import Target
from office.registry.text import Holds, text_tables
from office.wiping import drop_passing_copies, try_to_finish_wiping, wiping

# A round also finds what was copied during the one before, and what a forgotten name had kept in place.
MOST_ROUNDS = 3


@dataclass
class Holder(Place):
    # A few words round the mark, if the value can be destroyed here.
    excerpt: str = ""
    # Why all or part of it stays.
    reason: str = ""
    loses_name: bool = False


@dataclass(frozen=True)
class Purge:
    purged: list[Holder]
    left: list[Holder]
    # False while the database's files may keep a copy, which `office.wiping` will see to.
    is_finished: bool


def find_value(*, actor: Actor, value: str) -> list[Holder]:
    require_owner(actor)
    return _holders(Value(value))


def purge_value(*, actor: Actor, value: str, job: Job | None = None) -> Purge:
    """What is `left` comes from a last search, never from what was meant to happen."""
    require_owner(actor)
    sought = Value(value)
    # First, or an import could write it back behind the last search.
    stop_jobs_that_hold(sought.is_in)
    purged: dict[str, Holder] = {}
    holders = _holders(sought)
    with grouped_events():
        for _round in range(MOST_ROUNDS):
            if not (due := [holder for holder in holders if holder.excerpt]):
                break
            count = sum(holder.steps + 1 for holder in due)
            write_in_turns(job, _destroy(actor, sought, due), count=count, turn=wiping)
            purged |= {holder.id: holder for holder in due}
            holders = _holders(sought)
    for holder in holders:
        holder.reason = holder.reason or _("It was written here again meanwhile. Purge it once more.")
    drop_passing_copies(sought)
    # Even if no row holds it, the database's files may, from a row that was deleted.
    with wiping():
        pass
    return Purge(list(purged.values()), holders, try_to_finish_wiping())


def start_purge(*, actor: Actor, value: str) -> Job:
    require_owner(actor)
    Value(value)
    return start_job(actor=actor, kind=PURGE, secret=value)


def _work(job: Job) -> dict[str, Any]:
    if job.secret is None:
        message = _(
            "This purge was interrupted, and the value may still be in some places. "
            "Classeur never keeps it: type it again under “Purge a value”, on the Guard page."
        )
        raise Refusal("not_found", message)
    purge = purge_value(actor=job.actor, value=job.secret, job=job)
    sought = Value(job.secret)
    # A department's row is known by its name.
    left = [
        ([row for row in each.whereabouts if not sought.spans(row[1])], each.reason) for each in purge.left
    ]
    return {"purged": len(purge.purged), "left": left}


PURGE = register(JobKind("purge_value", gettext_lazy("Purge a value"), _work, "admin:value_purged"))


def _destroy(actor: Actor, sought: Value, holders: list[Holder]) -> Iterator[None]:
    for holder in holders:
        if holder.subject:
            log_event(actor, Event.Action.PURGED, holder.kind, holder.key)
        yield from holder.rewrite(lambda row: _changes(row, sought), actor, _("A value was purged"))
        if holder.loses_name:
            holder.lose_name()
        yield


def _changes(row: Row, sought: Value) -> dict[str, Any]:
    new = {name: redacted(row.table.fields[name], value, sought) for name, value in row.values.items()}
    return {name: value for name, value in new.items() if value != row.values[name]}


def _holders(sought: Value) -> list[Holder]:
    holders: dict[Target, Holder] = {}
    for table in text_tables():
        for row in rows_passing(sought.sieve, table):
            changes = _changes(row, sought)
            reason = _why_it_stays(row, changes, sought)
            if not (changes or reason):
                continue
            holder = holders.setdefault(row.target, Holder(*row.target))
            holder.rows.append((table, row.pk))
            holder.reason = holder.reason or reason
            if changes and not holder.excerpt:
                texts = texts_in([row.values[name] for name in changes])
                holder.excerpt = sought.excerpt(next(filter(sought.spans, texts), "")) or sought.mark
    for holder in holders.values():
        if sought.spans(holder.key) and holder.subject:
            if holder.subject.can_lose_name():
                holder.loses_name, holder.reason = True, ""
                holder.excerpt = holder.excerpt or sought.text(holder.key)
            else:
                holder.reason = str(holder.subject.name_stays or holder.reason)
    return list(holders.values())


def _why_it_stays(row: Row, changes: dict[str, Any], sought: Value) -> str:
    for name, value in (row.values | changes).items():
        holds = row.table.fields[name]
        if sought.is_in(value):
            if holds is Holds.BYTES:
                return _("It is inside an image, a font or a PDF, which can’t be rewritten.")
            return _("It is part of a name or an address that other things depend on.")
        if holds is not Holds.BYTES and sought.is_in_pieces(value):
            return _("It seems to be here in pieces, or written another way. Purge it as it is written here.")
    return ""
