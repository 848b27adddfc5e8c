"""An agent asks the owner. The question's task waits, out of everyone's reach, until the answer opens it."""

from collections.abc import Sequence
from datetime import timedelta
from textwrap import shorten

from django.db.models import CharField, Q, QuerySet
from django.db.models.functions import Cast
from django.utils import timezone
from django.utils.translation import gettext as _

from office.actors import require_department, require_owner, require_scope
from office.departments import department_ids, get_department
from office.models import Actor, Event, Task
from office.models.actors import Scope
from office.refusals import Refusal, invalid_argument
from office.screening import screen_secrets
from office.task_threads import thread_of, threads_of
from office.tasks import (
    TITLE_LIMIT,
    Status,
    checked_text,
    find_tasks,
    get_task,
    log_task_event,
    require_available,
    set_status,
    status_of,
)
from office.transactions import writing

MOST_CHOICES = 8
CHOICE_LIMIT = 200
MOST_WAITING = 50
STILL_NEWS = timedelta(days=7)
USUAL_DEPARTMENT = "operations"


def waiting_tasks() -> QuerySet[Task]:
    """The longest waiting first."""
    return find_tasks(status=Status.WAITING).order_by("waiting_since", "id")


def questions_of(tasks: Sequence[Task]) -> list[tuple[Task, Event]]:
    threads = threads_of(tasks)
    return [(task, asked) for task in tasks if (asked := threads[task.id].last(Event.Action.ASKED))]


def questions_asked_by(actor: Actor) -> tuple[list[Task], list[Task]]:
    """The answered, then the waiting. An answer stays news for a week after another finishes its task."""
    is_current = Q(done_at=None) | Q(done_at__gte=timezone.now() - STILL_NEWS)
    current = find_tasks().filter(is_current).order_by().values(key=Cast("id", CharField()))
    steps = (Event.Action.ASKED, Event.Action.COMPLETED)
    events = Event.objects.filter(kind=Event.Kind.TASK, key__in=current, action__in=steps)
    # The actor is tested here, or the database would walk all that it ever did by that index.
    rows = events.values_list("id", "action", "key", "actor")
    own = sorted((id, action, key) for id, action, key, by in rows if by == actor.id)
    asked = [key for _id, action, key in own if action == Event.Action.ASKED][-2 * MOST_WAITING :]
    if not asked:
        return [], []
    finished_itself = {key for _id, action, key in own if action == Event.Action.COMPLETED}
    tasks = list(find_tasks().filter(id__in=set(asked) - finished_itself))
    threads = threads_of(tasks)
    answers = {task: answer.id for task in tasks if (answer := threads[task.id].last(Event.Action.ANSWERED))}
    answered = sorted((task for task in answers if not task.waiting_since), key=lambda task: -answers[task])
    return answered, [task for task in tasks if task.waiting_since]


def ask_owner(
    *, actor: Actor, question: str, task: str | int = "", department: str = "", choices: Sequence[str] = ()
) -> Task:
    """Asking again what still waits gives the same task, and the owner hears of it once."""
    require_scope(actor, Scope.RECORDS)
    question, choices = checked_text("question", question).strip(), _checked_choices(choices)
    department = get_department(department).id if department else ""
    screen_secrets(actor=actor, place=department, parts={"question": question, "choices": "\n".join(choices)})
    with writing():
        named = get_task(actor, task) if task else None
        if named and department and named.department_id != department:
            message = _("This task belongs to the department “%(department)s”. Leave department out.")
            home = {"department": named.department_id}
            raise Refusal("department_mismatch", message % home, **home)
        own = [pair for pair in questions_of(list(waiting_tasks())) if pair[1].actor_id == actor.id]
        for waiting, asked in own:
            is_in_place = waiting == named if named else department in ("", waiting.department_id)
            if is_in_place and asked.note.casefold().split() == question.casefold().split():
                require_department(actor, waiting.department_id)
                if asked.details["choices"] != choices:
                    log_task_event(actor, waiting, Event.Action.ASKED, question, choices=choices)
                return waiting
        if len(own) >= MOST_WAITING:
            message = _("%(limit)d of your questions are waiting. Let the owner answer some first.")
            raise Refusal("limit_reached", message % {"limit": MOST_WAITING}, limit=MOST_WAITING)
        asked_on = named or _new_task(actor, question, department or _default_department(actor))
        require_available(actor, asked_on)
        set_status(asked_on, Status.WAITING)
        log_task_event(actor, asked_on, Event.Action.ASKED, question, choices=choices)
    return asked_on


def answer_question(*, actor: Actor, id: str | int, answer: str, seen: int | None = None) -> Task:
    """`seen` is the id of the question that was shown, so that an answer never lands on another."""
    require_owner(actor)
    screen_secrets(actor=actor, place="", parts={"answer": checked_text("answer", answer)})
    with writing():
        task = get_task(actor, id)
        if (status := status_of(task)) != Status.WAITING:
            raise Refusal("already_decided", _("This task is not waiting for an answer."), status=status)
        asked = thread_of(task).last(Event.Action.ASKED)
        if seen is not None and asked and asked.id != seen:
            raise Refusal("stale_version", _("The question has changed. Read it again before you answer."))
        set_status(task, Status.OPEN)
        log_task_event(actor, task, Event.Action.ANSWERED, answer)
    return task


def _checked_choices(choices: Sequence[str]) -> list[str]:
    if len(choices) > MOST_CHOICES:
        raise invalid_argument("choices", _("Offer at most %(limit)d choices.") % {"limit": MOST_CHOICES})
    lines = (" ".join(checked_text("choices", choice, CHOICE_LIMIT).split()) for choice in choices)
    return list(dict.fromkeys(lines))


def _default_department(actor: Actor) -> str:
    """A question reaches the owner wherever it is filed, and the answer says where that is."""
    own = sorted(filter(actor.works_in, department_ids()))
    if not own:
        raise Refusal("department_required", _("A question needs a department, and you work in none."))
    return USUAL_DEPARTMENT if USUAL_DEPARTMENT in own else own[0]


def _new_task(actor: Actor, question: str, department: str) -> Task:
    require_department(actor, department)
    # Cut between words: an erasure would not recognise half a name or half an address.
    title = shorten(question, TITLE_LIMIT, placeholder=" …", break_long_words=False, break_on_hyphens=False)
    task = Task.objects.create(department=get_department(department), title=title, created_by=actor)
    log_task_event(actor, task, Event.Action.CREATED)
    return task
