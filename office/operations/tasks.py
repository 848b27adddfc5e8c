from typing import Any

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from office import questions, tasks
from office.catalogue.answers import ActorSerializer, AnswerSerializer, Paged, WarningSerializer
from office.catalogue.arguments import Arguments, Text, cursor_field
from office.catalogue.operation import Answer, Created, Operation, register
from office.models import Actor, Task
from office.models.actors import Scope
from office.paging import newest_first
from office.screening import contact_warnings

PAGE_SIZE = 50
NOTES_LISTED = 10


class ListTasksArguments(Arguments):
    department = Text(required=False)
    status = serializers.ChoiceField(tasks.Status.values, required=False)
    cursor = cursor_field()


class CreateTaskArguments(Arguments):
    department = Text(help_text=_("An id from briefing’s departments."))
    title = Text()
    details = Text(required=False, help_text=_("What “finished” means."))
    due = serializers.DateField(required=False)
    repeat = serializers.ChoiceField(Task.Repeat.values, required=False)


class ClaimTaskArguments(Arguments):
    id = Text()
    seconds = serializers.IntegerField(
        min_value=1,
        max_value=tasks.LONGEST_HOLD,
        default=tasks.USUAL_HOLD,
        help_text=_("How long to hold it."),
    )


class ReleaseTaskArguments(Arguments):
    id = Text()
    done = serializers.BooleanField(required=False, help_text=_("true if it is finished."))
    note = Text(required=False)


class NoteTaskArguments(Arguments):
    id = Text()
    note = Text()


class AskOwnerArguments(Arguments):
    question = Text()
    task = Text(required=False, help_text=_("A task’s id. Without it, a task is made."))
    department = Text(required=False)
    choices = serializers.ListField(child=Text(), required=False, max_length=questions.MOST_CHOICES)


class TaskNoteSerializer(AnswerSerializer):
    at = serializers.DateTimeField()
    by = ActorSerializer()
    text = serializers.CharField()


class TaskSerializer(AnswerSerializer):
    id = serializers.CharField()
    department = serializers.CharField()
    title = serializers.CharField()
    details = serializers.CharField()
    status = serializers.CharField()
    held_by = ActorSerializer(allow_null=True)
    held_until = serializers.DateTimeField(allow_null=True)
    notes = TaskNoteSerializer(many=True)
    earlier_notes = serializers.IntegerField(required=False)
    due = serializers.DateField(allow_null=True)
    repeat = serializers.CharField(allow_null=True)
    url = serializers.CharField()
    warnings = WarningSerializer(many=True, required=False)


class TasksSerializer(Paged):
    tasks = TaskSerializer(many=True)


def list_tasks(actor: Actor, cursor: str = "", **filters: str) -> Answer:
    page, next_cursor = newest_first(tasks.find_tasks(**filters), cursor=cursor, size=PAGE_SIZE)
    return {"tasks": tasks.tasks_as_json(page, most_notes=NOTES_LISTED), "next_cursor": next_cursor}


def create_task(actor: Actor, **arguments: Any) -> Answer:
    task = tasks.create_task(actor=actor, **arguments)
    return Created(tasks.task_as_json(task), warnings=contact_warnings(task.title, task.details))


def claim_task(actor: Actor, **arguments: Any) -> Answer:
    return tasks.task_as_json(tasks.claim_task(actor=actor, **arguments))


def release_task(actor: Actor, **arguments: Any) -> Answer:
    task = tasks.release_task(actor=actor, **arguments)
    return {**tasks.task_as_json(task), "warnings": contact_warnings(arguments.get("note", ""))}


def note_task(actor: Actor, id: str, note: str) -> Answer:
    task = tasks.note_task(actor=actor, id=id, note=note)
    return {**tasks.task_as_json(task), "warnings": contact_warnings(note)}


def ask_owner(actor: Actor, **arguments: Any) -> Answer:
    task = questions.ask_owner(actor=actor, **arguments)
    warnings = contact_warnings(arguments["question"], *arguments.get("choices", ()))
    return {**tasks.task_as_json(task), "warnings": warnings}


register(
    Operation(
        name="list_tasks",
        method="GET",
        route="/tasks",
        description=_(
            "The departments’ tasks and who holds them, newest first. To find work, ask for the status "
            "open, then claim_task. Look here before create_task."
        ),
        arguments=ListTasksArguments,
        answer=TasksSerializer,
        handler=list_tasks,
    ),
    Operation(
        name="create_task",
        method="POST",
        route="/tasks",
        description=_("Adds a task to a department, for you or another agent to claim."),
        arguments=CreateTaskArguments,
        answer=TaskSerializer,
        handler=create_task,
        scopes=(Scope.RECORDS,),
        creates=True,
    ),
    Operation(
        name="claim_task",
        method="POST",
        route="/tasks/{id}/claim",
        description=_("Holds a task while you work on it. Claim again to renew. On task_held, take another."),
        arguments=ClaimTaskArguments,
        answer=TaskSerializer,
        handler=claim_task,
        scopes=(Scope.RECORDS,),
    ),
    Operation(
        name="release_task",
        method="POST",
        route="/tasks/{id}/release",
        description=_(
            "Lets go of a task that you hold: done, or open again with a note on what remains. On "
            "task_not_held, your hold may have run out: claim it again first."
        ),
        arguments=ReleaseTaskArguments,
        answer=TaskSerializer,
        handler=release_task,
        scopes=(Scope.RECORDS,),
    ),
    Operation(
        name="note_task",
        method="POST",
        route="/tasks/{id}/notes",
        description=_("Adds a note to a task, for the owner and the next agent."),
        arguments=NoteTaskArguments,
        answer=TaskSerializer,
        handler=note_task,
        scopes=(Scope.RECORDS,),
    ),
    Operation(
        name="ask_owner",
        method="POST",
        route="/tasks/ask",
        description=_(
            "Asks the owner. The task waits; the answer becomes its last note, in a later briefing."
        ),
        arguments=AskOwnerArguments,
        answer=TaskSerializer,
        handler=ask_owner,
        scopes=(Scope.RECORDS,),
    ),
    order=60,
)
