"""Takes back what was done on a task: its status, and the notes and questions in its thread."""

from collections.abc import Sequence
from dataclasses import dataclass

from office.actors import require_owner
from office.models import Actor, Event, Task
from office.task_threads import is_note, thread_of
from office.tasks import Status, get_task, log_task_event, set_status, status_of
from office.transactions import writing

# A hold that has ended is never given back, so a claim counts as open.
STATUS_AFTER: dict[str, Status] = {
    Event.Action.CLAIMED: Status.OPEN,
    Event.Action.RELEASED: Status.OPEN,
    Event.Action.ANSWERED: Status.OPEN,
    Event.Action.ASKED: Status.WAITING,
    Event.Action.COMPLETED: Status.DONE,
}
_ACTION_FOR = {
    Status.OPEN: Event.Action.RELEASED,
    Status.WAITING: Event.Action.ASKED,
    Status.DONE: Event.Action.COMPLETED,
}


@dataclass(frozen=True)
class Progress:
    status: Status
    # The ids of the thread's events, in order.
    notes: tuple[int, ...]


def progress_of(task: Task) -> Progress:
    return Progress(status_of(task), tuple(note.id for note in thread_of(task)))


def notes_without(events: Sequence[Event], notes: Sequence[int]) -> tuple[int, ...]:
    """The thread as it would be had these events not happened."""
    kept = set(notes)
    for event in reversed(events):
        if is_note(event):
            kept.discard(event.id)
        kept.update(event.details.get("withdrawn", ()))
        kept.difference_update(event.details.get("brought_back", ()))
    return tuple(sorted(kept))


def put_back(*, actor: Actor, id: int, wanted: Progress, note: str) -> None:
    """Never makes a repeating task's next turn, which is undone or brought back as a task of its own."""
    require_owner(actor)
    with writing():
        task = get_task(actor, id)
        now, action = progress_of(task), Event.Action.CHANGED
        if wanted.status not in (now.status, Status.HELD):
            set_status(task, wanted.status)
            action = _ACTION_FOR[wanted.status]
        withdrawn, brought_back = set(now.notes) - set(wanted.notes), set(wanted.notes) - set(now.notes)
        log_task_event(
            actor, task, action, note, withdrawn=sorted(withdrawn), brought_back=sorted(brought_back)
        )
