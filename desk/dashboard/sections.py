"""Each department's part of the dashboard: its cards, goals and tasks."""

from dataclasses import dataclass, field
from datetime import timedelta

from django.db.models import Count, F, Window
from django.db.models.functions import RowNumber
from django.utils import timezone
from django.utils.text import Truncator

from desk.dashboard.cards import Card, cards_for
from desk.dashboard.services import arrangement, shown_cards
from dossier.reading import live_files
from dossier.starter import PROMPTS
from office.models import Company, Department, Event, Task
from office.task_threads import threads_of
from office.tasks import Status, find_tasks, status_of

TASKS_SHOWN = 3
LATELY = timedelta(days=7)
GOAL_LINES = 8
GOALS_LENGTH = 600


@dataclass
class Section:
    department: Department
    cards: list[Card] = field(default_factory=list)
    # Markdown.
    goals: str = ""
    tasks: list[tuple[Task, Status]] = field(default_factory=list)
    task_count: int = 0

    @property
    def goals_path(self) -> str:
        return f"departments/{self.department.id}/goals.md"

    @property
    def has_plans(self) -> bool:
        return bool(self.goals or self.tasks)


def sections_of(company: Company, period: str) -> list[Section]:
    arranged = arrangement()
    sections = {each.id: Section(each) for each in [*arranged, *Department.objects.order_by("name")]}
    for card in cards_for(shown_cards(arranged), company, period):
        sections[card.module.department_id].cards.append(card)
    by_path = {section.goals_path: section for section in sections.values()}
    for key, body in live_files().filter(key__in=by_path).values_list("key", "body"):
        by_path[key].goals = _first_goals(body)
    tasks = find_tasks().filter(done_at=None, department__in=sections)
    for task in tasks.annotate(
        rank=Window(RowNumber(), partition_by="department", order_by=F("id").desc()),
        among=Window(Count("id"), partition_by="department"),
    ).filter(rank__lte=TASKS_SHOWN):
        sections[task.department_id].tasks.append((task, status_of(task)))
        sections[task.department_id].task_count = task.among
    return list(sections.values())


def lately_finished() -> list[tuple[Task, Event | None]]:
    """Each with its closing note."""
    tasks = list(find_tasks().filter(done_at__gte=timezone.now() - LATELY).order_by("-done_at")[:TASKS_SHOWN])
    threads = threads_of(tasks)
    return [(task, threads[task.id].closing_note(task)) for task in tasks]


def _first_goals(body: str) -> str:
    """Without headings, or the starter file's questions that are still unanswered."""
    lines = [
        line
        for line in body.splitlines()
        if not line.startswith("#") and not any(prompt in line for prompt in PROMPTS)
    ]
    lines = "\n".join(lines).strip().splitlines()
    text = "\n".join(lines[:GOAL_LINES]) + (" …" if lines[GOAL_LINES:] else "")
    return Truncator(text).chars(GOALS_LENGTH)
