from collections.abc import Sequence

from django.utils.translation import gettext as _

from office.models import Department
from office.refusals import Refusal


def department_ids() -> list[str]:
    return list(Department.objects.values_list("id", flat=True))


def get_department(name: str) -> Department:
    department = Department.objects.filter(id=name.strip().lower()).first()
    if department is None:
        known = department_ids()
        message = _("There is no such department. Use one of: %(departments)s.")
        raise Refusal("unknown_department", message % {"departments": ", ".join(known)}, departments=known)
    return department


def granted_departments(names: Sequence[str], held: Sequence[str] | None = None) -> list[str]:
    """The ids to store on an actor. It may keep one that is gone, which an undo can bring back."""
    return sorted({name if name in (held or ()) else get_department(name).id for name in names})
