from typing import Any

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from office import tasks
from office.catalogue.answers import ActorSerializer, AnswerSerializer, Paged, WarningSerializer
from office.catalogue.arguments import Arguments, Text, cursor_field
from office.catalogue.operation import Answer, Created, Operation, register
from office.models import Actor
from office.models.actors import Scope
from office.paging import newest_first
from office.screening import contact_warnings

PAGE_SIZE = 50


class ListTasksArguments(Arguments):
    department = Text(required=False)
    status = serializers.ChoiceField(tasks.Status.values, required=False)
    cursor = cursor_field()


class CreateTaskArguments(Arguments):
    department = Text(help_text=_("An id from briefing’s departments."))
    title = Text()
    details = Text(required=False, help_text=_("What “finished” means."))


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


class TaskSerializer(AnswerSerializer):
    id = serializers.CharField()
    department = serializers.CharField()
    title = serializers.CharField()
    details = serializers.CharField()
    status = serializers.CharField()
    held_by = ActorSerializer(allow_null=True)
    held_until = serializers.DateTimeField(allow_null=True)
    warnings = WarningSerializer(many=True, required=False)


class TasksSerializer(Paged):
    tasks = TaskSerializer(many=True)


def list_tasks(actor: Actor, cursor: str = "", **filters: str) -> Answer:
    page, next_cursor = newest_first(tasks.find_tasks(**filters), cursor=cursor, size=PAGE_SIZE)
    return {"tasks": [tasks.task_as_json(task) for task in page], "next_cursor": next_cursor}


def create_task(actor: Actor, **arguments: Any) -> Answer:
    task = tasks.create_task(actor=actor, **arguments)
    return Created(tasks.task_as_json(task), warnings=contact_warnings(task.title, task.details))


def claim_task(actor: Actor, **arguments: Any) -> Answer:
    return tasks.task_as_json(tasks.claim_task(actor=actor, **arguments))


def release_task(actor: Actor, **arguments: Any) -> Answer:
    task = tasks.release_task(actor=actor, **arguments)
    return {**tasks.task_as_json(task), "warnings": contact_warnings(arguments.get("note", ""))}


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
    order=60,
)
