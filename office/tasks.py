"""Tasks: one holder at a time. A hold ends by the clock alone, so nothing has to clean up after it."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any

from django.db import models
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from office.activity import NOTE_LIMIT, checked_note, log_event
from office.actors import require_department, require_owner, require_scope
from office.addresses import absolute_url
from office.department_changes import set_department_removed
from office.departments import get_department
from office.models import Actor, Event, Task
from office.models.actors import Scope
from office.paging import parse_id
from office.refusals import Refusal, invalid_argument
from office.screening import screen_secrets
from office.task_schedule import next_due, set_schedule
from office.task_threads import note_as_json, thread_of, threads_of
from office.text import is_storable
from office.transactions import writing

TITLE_LIMIT = 200
DETAILS_LIMIT = 20_000
USUAL_HOLD = 1800
LONGEST_HOLD = 14_400
MOST_NOTES = 200


class Status(models.TextChoices):
    OPEN = "open", pgettext_lazy("task", "To do")
    HELD = "held", pgettext_lazy("task", "In progress")
    WAITING = "waiting", pgettext_lazy("task", "Waiting for an answer")
    DONE = "done", pgettext_lazy("task", "Done")


def status_of(task: Task) -> Status:
    if task.done_at:
        return Status.DONE
    if task.waiting_since:
        return Status.WAITING
    return Status.HELD if task.held_until and task.held_until > timezone.now() else Status.OPEN


def find_tasks(*, department: str = "", status: str = "") -> QuerySet[Task]:
    """Newest first. A repeating task is among the open ones only from its due day."""
    tasks = Task.objects.select_related("held_by", "department").order_by("-id")
    if department:
        tasks = tasks.filter(department=get_department(department))
    held, done = Q(held_until__gt=timezone.now()), Q(done_at__isnull=False)
    waiting, is_offered = Q(waiting_since__isnull=False), Q(repeat="") | Q(due__lte=timezone.localdate())
    conditions = {
        "": Q(),
        Status.OPEN: ~held & ~done & ~waiting & is_offered,
        Status.HELD: held & ~done,
        Status.WAITING: waiting,
        Status.DONE: done,
    }
    return tasks.filter(conditions[status])


def task_held_by(actor: Actor, department: str) -> Task | None:
    return find_tasks(status=Status.HELD).filter(held_by=actor, department_id=department).first()


def create_task(
    *, actor: Actor, department: str, title: str, details: str = "", due: date | None = None, repeat: str = ""
) -> Task:
    require_scope(actor, Scope.RECORDS)
    if not title.strip() or len(title) > TITLE_LIMIT or not is_storable(title):
        message = _("Give the task a title of 1 to %(limit)d characters.")
        raise invalid_argument("title", message % {"limit": TITLE_LIMIT})
    if len(details) > DETAILS_LIMIT or not is_storable(details):
        message = _("A task’s details have at most %(limit)d characters.")
        raise invalid_argument("details", message % {"limit": DETAILS_LIMIT})
    home = get_department(department)
    require_department(actor, home.id)
    screen_secrets(actor=actor, place=home.id, parts={"title": title, "details": details})
    task = Task(department=home, title=title, details=details, created_by=actor)
    set_schedule(task, due, repeat)
    with writing():
        task.save()
        log_task_event(actor, task, Event.Action.CREATED)
    return task


def claim_task(*, actor: Actor, id: str | int, seconds: int = USUAL_HOLD) -> Task:
    """Claiming again renews the hold."""
    if not 1 <= seconds <= LONGEST_HOLD:
        raise invalid_argument(
            "seconds", _("Hold a task for 1 to %(limit)d seconds.") % {"limit": LONGEST_HOLD}
        )
    with writing():
        task = get_task(actor, id)
        require_available(actor, task)
        task.held_by, task.held_until = actor, timezone.now() + timedelta(seconds=seconds)
        task.save()
        log_task_event(actor, task, Event.Action.CLAIMED)
    return task


def release_task(*, actor: Actor, id: str | int, done: bool = False, note: str = "") -> Task:
    """For its holder, or for the owner, who can free, finish or reopen any task."""
    screen_secrets(actor=actor, place="", parts={"note": checked_note(note, required=False)})
    with writing():
        task = get_task(actor, id)
        status = status_of(task)
        if not (actor.is_owner or (status == Status.HELD and task.held_by_id == actor.id)):
            message = _("You don’t hold this task, or your hold has run out. Claim it first.")
            raise Refusal("task_not_held", message, status=status, **hold_as_json(task))
        if status != (wanted := Status.DONE if done else Status.OPEN):
            set_status(task, wanted)
            log_task_event(actor, task, Event.Action.COMPLETED if done else Event.Action.RELEASED, note)
            if done and task.repeat:
                _make_next(actor, task)
        elif note.strip():
            log_task_event(actor, task, Event.Action.NOTED, note)
    return task


def note_task(*, actor: Actor, id: str | int, note: str) -> Task:
    """For anyone who works in its department, whoever holds it and even once it is done."""
    screen_secrets(actor=actor, place="", parts={"note": checked_text("note", note)})
    with writing():
        task = get_task(actor, id)
        if len(thread_of(task)) >= MOST_NOTES:
            message = _("This task already has %(limit)d notes. Go on in a new task.")
            raise Refusal("limit_reached", message % {"limit": MOST_NOTES}, limit=MOST_NOTES)
        log_task_event(actor, task, Event.Action.NOTED, note)
    return task


def reschedule_task(*, actor: Actor, id: str | int, due: date | None, repeat: str) -> Task:
    require_owner(actor)
    with writing():
        task = get_task(actor, id)
        if task.done_at:
            raise Refusal("already_decided", _("This task is done, so its day can no longer change."))
        if (due, repeat) != (task.due, task.repeat):
            set_schedule(task, due, repeat)
            task.save()
            log_task_event(actor, task, Event.Action.CHANGED)
    return task


def set_task_removed(*, actor: Actor, id: int, removed: bool, note: str = "") -> None:
    require_owner(actor)
    with writing():
        if task := Task.including_removed.filter(id=id, removed=not removed).first():
            if not removed:
                set_department_removed(actor, task.department_id, False)
            task.removed = removed
            task.save(update_fields=["removed"])
            log_task_event(actor, task, Event.Action.DELETED if removed else Event.Action.RESTORED, note)


def hold_as_json(task: Task) -> dict[str, Any]:
    if status_of(task) != Status.HELD or not (task.held_by and task.held_until):
        return {"held_by": None, "held_until": None}
    return {"held_by": task.held_by.as_json(), "held_until": f"{task.held_until:%Y-%m-%dT%H:%M:%S.%fZ}"}


def task_as_json(task: Task) -> dict[str, Any]:
    return tasks_as_json([task], most_notes=MOST_NOTES)[0]


def tasks_as_json(tasks: Sequence[Task], *, most_notes: int) -> list[dict[str, Any]]:
    """Each with its latest notes, and the number of `earlier_notes` if there are more."""
    threads = threads_of(tasks)
    return [
        {
            "id": str(task.id),
            "department": task.department_id,
            "title": task.title,
            "details": task.details,
            "status": status_of(task).value,
            **hold_as_json(task),
            "notes": [note_as_json(note) for note in threads[task.id][-most_notes:]],
            **({"earlier_notes": more} if (more := len(threads[task.id][:-most_notes])) else {}),
            "due": task.due.isoformat() if task.due else None,
            "repeat": task.repeat or None,
            "url": absolute_url(task.get_absolute_url()),
        }
        for task in tasks
    ]


def get_task(actor: Actor, id: str | int) -> Task:
    """One that this actor may work on."""
    require_scope(actor, Scope.RECORDS)
    task = find_tasks().filter(id=parse_id(str(id))).first()
    if task is None:
        raise Refusal("not_found", _("There is no such task. List the tasks to find its id."))
    require_department(actor, task.department_id)
    return task


def require_available(actor: Actor, task: Task) -> None:
    status = status_of(task)
    if status == Status.DONE:
        raise Refusal("already_decided", _("This task is already done. Take another."), status=status)
    if status == Status.WAITING:
        message = _("This task is waiting for the owner’s answer. Add to it with note_task, or take another.")
        raise Refusal("task_held", message, status=status, **hold_as_json(task))
    if status == Status.HELD and task.held_by_id != actor.id:
        message = _("Another agent holds this task. Take another, or come back when its hold ends.")
        raise Refusal("task_held", message, status=status, **hold_as_json(task))


def checked_text(name: str, text: str, limit: int = NOTE_LIMIT) -> str:
    if not text.strip() or len(text) > limit or not is_storable(text):
        raise invalid_argument(name, _("Write 1 to %(limit)d characters.") % {"limit": limit})
    return text


def set_status(task: Task, status: Status) -> None:
    """To open, waiting or done, each of which ends a hold. The caller checks, and logs."""
    task.held_by = task.held_until = None
    task.waiting_since = timezone.now() if status == Status.WAITING else None
    task.done_at = timezone.now() if status == Status.DONE else None
    task.save()


def log_task_event(actor: Actor, task: Task, action: str, note: str = "", **details: Any) -> None:
    log_event(
        actor, action, Event.Kind.TASK, task.id, department=task.department_id, note=note, details=details
    )


def _make_next(actor: Actor, task: Task) -> None:
    """Once only, however often the task is reopened and finished. One that an undo removed comes back."""
    made = Task.including_removed.filter(follows=task).first()
    if made and not made.removed:
        return
    following = made or Task(follows=task, created_by_id=task.created_by_id)
    for name in ("department_id", "title", "details", "repeat", "day_of_month"):
        setattr(following, name, getattr(task, name))
    following.due, following.removed = next_due(task), False
    set_status(following, Status.OPEN)
    log_task_event(actor, following, Event.Action.RESTORED if made else Event.Action.CREATED)
