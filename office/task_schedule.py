"""When a task is due, and when it comes round again. Days are the company's."""

from calendar import monthrange
from datetime import date, timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from office.models import Task
from office.refusals import invalid_argument

YEARS = range(2000, 2200)


def set_schedule(task: Task, due: date | None, repeat: str) -> None:
    """A task that repeats and names no day starts today."""
    if repeat and repeat not in Task.Repeat.values:
        raise invalid_argument("repeat", _("A task repeats by day, week or month."))
    if due and due.year not in YEARS:
        message = _("Choose a day between the years %(first)d and %(last)d.")
        raise invalid_argument("due", message % {"first": YEARS[0], "last": YEARS[-1]})
    if repeat and not due:
        due = timezone.localdate()
    if due != task.due:
        task.day_of_month = due.day if due else None
    task.due, task.repeat = due, repeat


def next_due(task: Task) -> date:
    """Its first turn after both its due day and today: finishing late piles nothing up and shifts nothing."""
    today = timezone.localdate()
    due = task.due or today
    after = max(due, today)
    if task.repeat == Task.Repeat.DAY:
        return after + timedelta(days=1)
    if task.repeat == Task.Repeat.WEEK:
        return after + timedelta(days=7 - (after - due).days % 7)
    day = task.day_of_month or due.day
    this_month = _in_month_of(after, day)
    return this_month if this_month > after else _in_month_of(after.replace(day=1) + timedelta(days=31), day)


def _in_month_of(other: date, day: int) -> date:
    return other.replace(day=min(day, monthrange(other.year, other.month)[1]))
