"""A task's thread is read from the activity log: its notes, questions and answers are events."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from office.models import Event, Task

_SPOKEN = {
    Event.Action.NOTED,
    Event.Action.ASKED,
    Event.Action.ANSWERED,
    Event.Action.RELEASED,
    Event.Action.COMPLETED,
}


class Thread(list[Event]):
    """Oldest first."""

    def last(self, action: str) -> Event | None:
        return next((note for note in reversed(self) if note.action == action), None)

    def closing_note(self, task: Task) -> Event | None:
        """Not one from before the task was reopened."""
        note = self.last(Event.Action.COMPLETED)
        return note if note and task.done_at and note.at >= task.done_at else None


def is_note(event: Event) -> bool:
    return event.action in _SPOKEN and bool(event.note.strip()) and "withdrawn" not in event.details


def threads_of(tasks: Iterable[Task]) -> defaultdict[int, Thread]:
    """By task. An undo's event names the notes that it has `withdrawn` or `brought_back`."""
    events = Event.objects.filter(
        kind=Event.Kind.TASK,
        key__in=[str(task.id) for task in tasks],
        action__in=[*_SPOKEN, Event.Action.CHANGED],
    )
    notes, withdrawn = [], set[int]()
    for event in events.select_related("actor").order_by("id"):
        withdrawn.update(event.details.get("withdrawn", ()))
        withdrawn.difference_update(event.details.get("brought_back", ()))
        if is_note(event):
            notes.append(event)
    threads = defaultdict[int, Thread](Thread)
    for note in notes:
        if note.id not in withdrawn:
            threads[int(note.key)].append(note)
    return threads


def thread_of(task: Task) -> Thread:
    return threads_of([task])[task.id]


def note_as_json(note: Event) -> dict[str, Any]:
    return {"at": f"{note.at:%Y-%m-%dT%H:%M:%SZ}", "by": note.actor.as_json(), "text": note.note}
