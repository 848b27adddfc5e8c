from django.db.models import Case, Q, When
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from api import briefing_size
from approvals.models import Proposal
from approvals.operations import without_bodies
from dossier.models import File
from dossier.paths import ROOT_FILES, is_essential, is_skill
from dossier.reading import files_below, live_files
from office.catalogue.answers import ActorSerializer, AnswerSerializer
from office.catalogue.arguments import Arguments, Text
from office.catalogue.operation import Answer, Operation, register
from office.departments import get_department
from office.models import Actor, Department
from office.questions import questions_asked_by
from office.tasks import Status, find_tasks, tasks_as_json
from records.fields import modules_as_json
from sites.services import sites_as_json

LATEST_DECISIONS = 10
LATEST_NOTES = 3
# More of anything than this could never fit, so no more is loaded.
MOST_OF_A_KIND = 400
PROPOSAL_FIELDS = (
    "id",
    "kind",
    "status",
    "stale",
    "path",
    "note",
    "reply",
    "edited",
    "applied_version",
    "url",
)


class BriefingArguments(Arguments):
    department = Text(required=False, help_text=_("Adds this department’s page and goals."))


class SourceSerializer(AnswerSerializer):
    path = serializers.CharField()
    essential = serializers.BooleanField()
    updated_by = ActorSerializer()


class BriefedFileSerializer(SourceSerializer):
    version = serializers.IntegerField()
    body = serializers.CharField()


class SkillSerializer(SourceSerializer):
    name = serializers.CharField()
    description = serializers.CharField()


class DepartmentSerializer(AnswerSerializer):
    id = serializers.CharField()
    name = serializers.CharField()


def objects() -> serializers.ListField:
    return serializers.ListField(child=serializers.DictField())


class BriefingSerializer(AnswerSerializer):
    today = serializers.DateField()
    files = BriefedFileSerializer(many=True)
    departments = DepartmentSerializer(many=True)
    skills = SkillSerializer(many=True)
    modules = objects()
    sites = objects()
    tasks = objects()
    proposals = objects()
    omitted = serializers.ListField(child=serializers.CharField())


def briefing(actor: Actor, department: str = "") -> Answer:
    own_department = actor.departments[0] if actor.departments and len(actor.departments) == 1 else ""
    department = get_department(department).id if department else ""
    files, unread = _files(department or own_department)
    whole: briefing_size.Briefing = {
        "files": files,
        "proposals": _proposals(actor),
        "tasks": _tasks(actor, department),
        "departments": list(Department.objects.values("id", "name")[:MOST_OF_A_KIND]),
        "skills": _skills(),
        "modules": modules_as_json(),
        "sites": sites_as_json(),
    }
    return {"today": timezone.localdate().isoformat(), **briefing_size.fitted(whole, unread=unread)}


def _files(department: str) -> tuple[list[Answer], list[str]]:
    first = [path.lower() for path in ROOT_FILES]
    last = [f"departments/{department}/{name}" for name in ("page.md", "goals.md")]
    rules = list(files_below("rules").values_list("key", flat=True)[:MOST_OF_A_KIND])
    keys = [*first, *rules, *last]
    spellings = dict(live_files().filter(key__in=keys).values_list("key", "path"))
    short = live_files().filter(key__in=keys, length__lte=briefing_size.LIMIT)
    loaded = {
        file.path: {**_source(file), "version": file.version, "body": file.body}
        for file in short.select_related("updated_by")
    }
    paths = [spellings[key] for key in keys if key in spellings]
    return [loaded[path] for path in paths if path in loaded], [path for path in paths if path not in loaded]


def _skills() -> list[Answer]:
    skills = files_below("skills").filter(key__endswith="/skill.md").select_related("updated_by")
    return [
        {"name": file.path.split("/")[1], "description": file.description, **_source(file)}
        for file in skills.defer("body")[:MOST_OF_A_KIND]
        if is_skill(file.path)
    ]


def _source(file: File) -> Answer:
    """Lets an agent tell what the owner approved from what another agent wrote."""
    return {"path": file.path, "essential": is_essential(file.path), "updated_by": file.updated_by.as_json()}


def _tasks(actor: Actor, department: str) -> list[Answer]:
    """Those that it holds, the owner's answers, those that it could claim, then its unanswered questions."""
    held = find_tasks(status=Status.HELD).filter(held_by=actor)
    within_reach = Q() if actor.departments is None else Q(department__in=actor.departments)
    free = find_tasks(department=department, status=Status.OPEN).filter(within_reach)
    is_due = Q(due__lte=timezone.localdate())
    free = free.order_by(Case(When(is_due, then="due")).asc(nulls_last=True), "id")
    answered, waiting = questions_asked_by(actor)
    tasks = dict.fromkeys([*held[:MOST_OF_A_KIND], *answered, *free[:MOST_OF_A_KIND], *waiting])
    return tasks_as_json(list(tasks), most_notes=LATEST_NOTES)


def _proposals(actor: Actor) -> list[Answer]:
    """The owner's answers come first: they are news, and the end of a list may be cut."""
    own = Proposal.objects.filter(proposed_by=actor).select_related("proposed_by").defer("text")
    decided = own.filter(decided_by__kind=Actor.Kind.OWNER).order_by("-decided_at")[:LATEST_DECISIONS]
    pending = own.filter(status=Proposal.Status.PENDING).order_by("-id")
    proposals = without_bodies([*decided, *pending])
    return [{name: proposal[name] for name in PROPOSAL_FIELDS if name in proposal} for proposal in proposals]


register(
    Operation(
        name="briefing",
        method="GET",
        route="/briefing",
        description=_(
            "Call this first. Gives the company’s direction and rules, its departments, skills, modules and "
            "sites, your tasks, and the owner’s answers to your proposals. What did not fit is named in "
            "omitted: read or list it."
        ),
        arguments=BriefingArguments,
        answer=BriefingSerializer,
        handler=briefing,
    ),
    order=10,
)
