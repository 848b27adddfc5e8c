"""Tasks: one holder at a time. A hold ends by the clock alone, so nothing has to clean up after it."""

from datetime import timedelta
from typing import Any

from django.db import models
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from office.activity import checked_note, log_event
from office.actors import require_department, require_owner, require_scope
from office.department_changes import set_department_removed
from office.departments import get_department
from office.models import Actor, Event, Task
from office.models.actors import Scope
from office.paging import parse_id
from office.refusals import Refusal, invalid_argument
from office.screening import screen_secrets
from office.text import is_storable
from office.transactions import writing

TITLE_LIMIT = 200
DETAILS_LIMIT = 20_000
USUAL_HOLD = 1800
LONGEST_HOLD = 14_400


class Status(models.TextChoices):
    OPEN = "open", pgettext_lazy("task", "To do")
    HELD = "held", pgettext_lazy("task", "In progress")
    DONE = "done", pgettext_lazy("task", "Done")


def status_of(task: Task) -> Status:
    if task.done_at:
        return Status.DONE
    return Status.HELD if task.held_until and task.held_until > timezone.now() else Status.OPEN


def find_tasks(*, department: str = "", status: str = "") -> QuerySet[Task]:
    """Newest first."""
    tasks = Task.objects.select_related("held_by", "department").order_by("-id")
    if department:
        tasks = tasks.filter(department=get_department(department))
    held, done = Q(held_until__gt=timezone.now()), Q(done_at__isnull=False)
    conditions = {"": Q(), Status.OPEN: ~held & ~done, Status.HELD: held & ~done, Status.DONE: done}
    return tasks.filter(conditions[status])


def task_held_by(actor: Actor, department: str) -> Task | None:
    return find_tasks(status=Status.HELD).filter(held_by=actor, department_id=department).first()


def create_task(*, actor: Actor, department: str, title: str, details: str = "") -> Task:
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
    with writing():
        task = Task.objects.create(department=home, title=title, details=details, created_by=actor)
        _log(actor, task, Event.Action.CREATED)
    return task


def claim_task(*, actor: Actor, id: str | int, seconds: int = USUAL_HOLD) -> Task:
    """Claiming again renews the hold."""
    if not 1 <= seconds <= LONGEST_HOLD:
        raise invalid_argument(
            "seconds", _("Hold a task for 1 to %(limit)d seconds.") % {"limit": LONGEST_HOLD}
        )
    with writing():
        task = _task_to_change(actor, id)
        status = status_of(task)
        if status == Status.DONE:
            raise Refusal("already_decided", _("This task is already done. Take another."), status=status)
        if status == Status.HELD and task.held_by_id != actor.id:
            message = _("Another agent holds this task. Take another, or come back when its hold ends.")
            raise Refusal("task_held", message, **hold_as_json(task))
        task.held_by, task.held_until = actor, timezone.now() + timedelta(seconds=seconds)
        task.save()
        _log(actor, task, Event.Action.CLAIMED)
    return task


def release_task(*, actor: Actor, id: str | int, done: bool = False, note: str = "") -> Task:
    """For its holder, or for the owner, who can free, finish or reopen any task."""
    screen_secrets(actor=actor, place="", parts={"note": checked_note(note, required=False)})
    with writing():
        task = _task_to_change(actor, id)
        status = status_of(task)
        if not (actor.is_owner or (status == Status.HELD and task.held_by_id == actor.id)):
            message = _("You don’t hold this task, or your hold has run out. Claim it first.")
            raise Refusal("task_not_held", message, status=status, **hold_as_json(task))
        if status != (Status.DONE if done else Status.OPEN):
            task.held_by = task.held_until = None
            task.done_at = timezone.now() if done else None
            task.save()
            _log(actor, task, Event.Action.COMPLETED if done else Event.Action.RELEASED, note)
    return task


def set_task_removed(*, actor: Actor, id: int, removed: bool, note: str = "") -> None:
    require_owner(actor)
    with writing():
        if task := Task.including_removed.filter(id=id, removed=not removed).first():
            if not removed:
                set_department_removed(actor, task.department_id, False)
            task.removed = removed
            task.save(update_fields=["removed"])
            _log(actor, task, Event.Action.DELETED if removed else Event.Action.RESTORED, note)


def hold_as_json(task: Task) -> dict[str, Any]:
    if status_of(task) != Status.HELD or not (task.held_by and task.held_until):
        return {"held_by": None, "held_until": None}
    return {"held_by": task.held_by.as_json(), "held_until": f"{task.held_until:%Y-%m-%dT%H:%M:%S.%fZ}"}


def task_as_json(task: Task) -> dict[str, Any]:
    return {
        "id": str(task.id),
        "department": task.department_id,
        "title": task.title,
        "details": task.details,
        "status": status_of(task).value,
        **hold_as_json(task),
    }


def _task_to_change(actor: Actor, id: str | int) -> Task:
    require_scope(actor, Scope.RECORDS)
    task = find_tasks().filter(id=parse_id(str(id))).first()
    if task is None:
        raise Refusal("not_found", _("There is no such task. List the tasks to find its id."))
    require_department(actor, task.department_id)
    return task


def _log(actor: Actor, task: Task, action: str, note: str = "") -> None:
    log_event(actor, action, Event.Kind.TASK, task.id, department=task.department_id, note=note)
