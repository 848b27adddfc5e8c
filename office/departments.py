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
