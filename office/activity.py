"""The log of who did what and why."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any
from uuid import UUID, uuid4

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from office import bulk
from office.models import Actor, Event
from office.refusals import invalid_argument
from office.registry.subjects import subjects
from office.text import is_storable

NOTE_LIMIT = 1000

_batch: ContextVar[list[Event] | None] = ContextVar("batch", default=None)
_group: ContextVar[UUID | None] = ContextVar("group", default=None)


def log_event(actor: Actor, action: str, kind: str, key: object, *, target: str = "", **fields: Any) -> None:
    """Call it in the transaction of the change. `fields` are the event's own: note, version, details…"""
    event = Event(actor=actor, action=action, kind=kind, key=str(key), target=target or str(key), **fields)
    event.group = _group.get()
    if (batch := _batch.get()) is None:
        event.save()
    else:
        batch.append(event)


@contextmanager
def batched_events() -> Iterator[list[Event]]:
    """Stores the events logged inside it together, at its end."""
    events: list[Event] = []
    token = _batch.set(events)
    try:
        yield events
    finally:
        _batch.reset(token)
    bulk.insert(events)


@contextmanager
def grouped_events(group: UUID | None = None) -> Iterator[UUID]:
    """Makes one act of the events logged inside it, over any number of transactions. The outermost wins."""
    group = _group.get() or group or uuid4()
    token = _group.set(group)
    try:
        yield group
    finally:
        _group.reset(token)


def checked_note(note: str, *, required: bool = True) -> str:
    if len(note) > NOTE_LIMIT or not is_storable(note) or (required and not note.strip()):
        message = _("Say why you make this change, in a note of 1 to %(limit)d characters.")
        raise invalid_argument("note", message % {"limit": NOTE_LIMIT})
    return note


def events_for(actor: Actor) -> QuerySet[Event]:
    """What this actor may know of, newest first."""
    hidden = [kind for kind, subject in subjects().items() if not subject.is_visible_to(actor)]
    return Event.objects.select_related("actor").exclude(kind__in=hidden).order_by("-id")
