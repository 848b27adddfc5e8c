"""A department comes with its first file, and goes once it holds nothing. These run inside `writing()`."""

from office.activity import log_event
from office.models import Actor, Department, Event


def name_department(actor: Actor, id: str, name: str) -> None:
    """Makes it, if need be."""
    if not Department.objects.filter(id=id).update(name=name):
        Department(id=id, name=name).save()
        _log(actor, id, Event.Action.CREATED)


def set_department_removed(actor: Actor, id: str, removed: bool) -> None:
    if Department.including_removed.filter(id=id, removed=not removed).update(removed=removed):
        _log(actor, id, Event.Action.DELETED if removed else Event.Action.RESTORED)


def _log(actor: Actor, id: str, action: str) -> None:
    log_event(actor, action, Event.Kind.DEPARTMENT, id, department=id)
