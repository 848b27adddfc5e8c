"""Modules: finding them, and every change to one."""

import re
from typing import Any

from django.db.models import QuerySet
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from office.activity import log_event
from office.actors import require_department, require_owner
from office.department_changes import set_department_removed
from office.departments import department_ids, get_department
from office.models import Actor, Event
from office.refusals import Refusal, invalid_argument
from office.screening import screen_secrets
from office.text import fold, is_storable
from office.transactions import writing
from records.models import MODULE_CAPACITY, NAME_LIMIT, NEARLY_FULL, Module, new_revision
from records.protection import starts_protected
from records.signals import records_changed

MOST_MODULES = 500

_SETTINGS = {
    "label": "label",
    "department": "department_id",
    "protected": "protected",
    "shape": "shape",
    "owner_keys": "owner_keys",
}
_NAME = re.compile(r"[^\W_][\w-]*")


def module_name(text: str) -> str:
    """The one spelling of a name: “Réservations d’été” is “reservations-d-ete”."""
    name = re.sub(r"[\s'’]+", "-", fold(text).strip())
    if max(len(name), len(text.strip())) > NAME_LIMIT or not _NAME.fullmatch(name):
        message = _("Name the module with 1 to %(limit)d letters, digits and hyphens, such as “payments”.")
        raise invalid_argument("module", message % {"limit": NAME_LIMIT})
    return name


def without_punctuation(typed: str) -> str:
    """What a person calls a module, such as “Quotes & invoices”, as `module_name` accepts it."""
    return " ".join(re.findall(r"[^\W_]+(?:['’-][^\W_]+)*", typed))


def find_module(name: str) -> Module | None:
    return Module.objects.filter(name=module_name(name)).first()


def get_module(name: str, among: QuerySet[Module] | None = None) -> Module:
    modules = Module.objects.all() if among is None else among
    if module := modules.filter(name=module_name(name)).first():
        return module
    raise Refusal(
        "not_found",
        _("There is no such module. A module starts with its first record."),
        modules=list(Module.objects.values_list("name", flat=True)),
    )


def visible_modules(actor: Actor) -> QuerySet[Module]:
    """Departments limit what staff see, but never what agents read."""
    modules = Module.objects.select_related("department")
    if actor.kind == Actor.Kind.STAFF and actor.departments is not None:
        return modules.filter(department__in=actor.departments)
    return modules


def nearly_full_modules() -> QuerySet[Module]:
    return Module.objects.filter(count__gte=NEARLY_FULL, archived=False)


def require_writable(actor: Actor, module: Module) -> None:
    require_department(actor, module.department_id)
    if module.archived:
        raise Refusal("forbidden", _("This module is an archive: its records can be read but not changed."))


def room_in(module: Module) -> int:
    return max(0, MODULE_CAPACITY - module.count)


def require_room(module: Module, wanted: int) -> None:
    if wanted > room_in(module):
        raise module_full(module)


def module_full(module: Module) -> Refusal:
    message = _(
        "A module holds at most %(limit)d records, and this one has %(count)d. "
        "The owner can make room by archiving old records."
    )
    figures = {"limit": MODULE_CAPACITY, "count": module.count}
    return Refusal("module_full", message % figures, module=module.name, **figures)


def module_to_write(*, actor: Actor, name: str, department: str) -> Module:
    """The module for a new record, started if need be. Call it inside `writing()`."""
    module = find_module(name)
    if module is None:
        return start_module(actor=actor, name=name, label=_label_from(name), department=department)
    if department and department.strip().lower() != module.department_id:
        message = _("This module belongs to the department “%(department)s”. Leave the department out.")
        owning = {"department": module.department_id}
        raise Refusal("department_mismatch", message % owning, **owning)
    require_writable(actor, module)
    return module


def start_module(*, actor: Actor, name: str, label: str, department: str) -> Module:
    """Call it inside `writing()`, for a name that is free."""
    if not department:
        known = department_ids()
        message = _("This module is new, so name its department. Use one of: %(departments)s.")
        raise Refusal("department_required", message % {"departments": ", ".join(known)}, departments=known)
    home = get_department(department)
    require_department(actor, home.id)
    require_room_for_a_module()
    name = module_name(name)
    protected = starts_protected(name, label)
    module, _created = Module.including_removed.update_or_create(
        name=name, defaults={"label": label, "department": home, "protected": protected, "removed": False}
    )
    log_module(actor, module, Event.Action.CREATED)
    if module.shape and not module.archives.exists():
        # A removed module had this name, and its fields may have meant something else.
        change_settings(actor, module, shape={}, owner_keys=[])
    return module


def require_room_for_a_module() -> None:
    if Module.objects.count() >= MOST_MODULES:
        message = _("There are already %(limit)d modules. Use one of them, or have an empty one removed.")
        raise Refusal("limit_reached", message % {"limit": MOST_MODULES}, limit=MOST_MODULES)


def create_module(*, actor: Actor, label: str, department: str, protected: bool = False) -> Module:
    require_owner(actor)
    label = checked_label(actor, label)
    name = without_punctuation(label)
    with writing():
        if find_module(name):
            raise invalid_argument("label", _("A module already has this name. Choose another."))
        module = start_module(actor=actor, name=name, label=label, department=department)
        module.protected |= protected
        module.save(update_fields=["protected"])
    return module


def update_module(
    *,
    actor: Actor,
    name: str,
    label: str | None = None,
    department: str | None = None,
    protected: bool | None = None,
) -> Module:
    require_owner(actor)
    label = label if label is None else checked_label(actor, label)
    department = department if department is None else get_department(department).id
    with writing():
        module = get_module(name)
        change_settings(actor, module, label=label, department=department, protected=protected)
    return module


def restore_settings(*, actor: Actor, name: str, settings: dict[str, Any], base_version: int) -> None:
    require_owner(actor)
    with writing():
        module = get_module(name)
        if module.version != base_version:
            raise Refusal(
                "stale_version", _("This module has changed since."), current_version=module.version
            )
        get_department(settings["department"])
        change_settings(actor, module, **settings)


def change_settings(actor: Actor, module: Module, **wanted: Any) -> None:
    """Call it inside `writing()`, with checked values. None leaves a setting as it is."""
    before = _settings(module)
    after = before | {name: value for name, value in wanted.items() if value is not None}
    if after != before:
        for name, field in _SETTINGS.items():
            setattr(module, field, after[name])
        module.version += 1
        module.save()
        log_module(actor, module, Event.Action.CHANGED, version=module.version, before=before, after=after)


def settings_at(module: Module, version: int) -> dict[str, Any]:
    if version == module.version:
        return _settings(module)
    return dict(
        Event.objects.get(kind=Event.Kind.MODULE, key=module.name, version=version + 1).details["before"]
    )


def remove_module(*, actor: Actor, name: str) -> None:
    require_owner(actor)
    with writing():
        module = get_module(name)
        if module.count:
            raise Refusal(
                "forbidden", _("This module still holds records. Only an empty one can be removed.")
            )
        module.removed = True
        module.save(update_fields=["removed"])
        log_module(actor, module, Event.Action.DELETED)


def bring_back_module(actor: Actor, module: Module) -> None:
    """Call it inside `writing()`."""
    if module.removed:
        require_room_for_a_module()
        set_department_removed(actor, module.department_id, False)
        module.removed = False
        module.save(update_fields=["removed"])
        log_module(actor, module, Event.Action.RESTORED)


def mark_changed(module: Module, *, written: int = 1) -> None:
    """Must follow every change to a module's records, in its transaction."""
    module.count = module.live_records().count()
    module.revision = new_revision()
    module.save(update_fields=["count", "revision"])
    records_changed.send(Module, module=module, written=written)


def log_module(
    actor: Actor, module: Module, action: str, *, version: int | None = None, **details: Any
) -> None:
    about: dict[str, Any] = {"version": version, "department": module.department_id, "details": details}
    log_event(actor, action, Event.Kind.MODULE, module.name, **about)


def _settings(module: Module) -> dict[str, Any]:
    return {name: getattr(module, field) for name, field in _SETTINGS.items()}


def _label_from(name: str) -> str:
    return str(capfirst(name.strip().replace("_", " ")))


def checked_label(actor: Actor, label: str) -> str:
    label = label.strip()
    if not 0 < len(label) <= NAME_LIMIT or not is_storable(label):
        message = _("Give the module a name of 1 to %(limit)d characters.")
        raise invalid_argument("label", message % {"limit": NAME_LIMIT})
    screen_secrets(actor=actor, place="", parts={"label": label})
    return label
