"""Removing a department that is left with no file."""

from django.utils.translation import gettext as _

from dossier.reading import files_below
from office.activity import grouped_events
from office.actors import require_owner
from office.department_changes import set_department_removed
from office.departments import get_department
from office.models import Actor, Department
from office.refusals import Refusal
from office.tasks import find_tasks, set_task_removed
from office.transactions import writing


def is_emptied(department: Department) -> bool:
    return not (
        files_below(f"departments/{department.id}").exists()
        or department.modules.filter(removed=False).exists()
        or find_tasks(department=department.id).filter(done_at=None).exists()
    )


def remove_department(*, actor: Actor, id: str) -> None:
    """Its finished tasks go with it."""
    require_owner(actor)
    with writing(), grouped_events():
        department = get_department(id)
        if not is_emptied(department):
            raise Refusal("forbidden", _("This department still holds files, modules or tasks."))
        finished = list(find_tasks(department=department.id))
        set_department_removed(actor, department.id, True)
        for task in finished:
            set_task_removed(actor=actor, id=task.id, removed=True)
