"""Each department with all that belongs to it: its page, goals, modules and tasks."""

from functools import cached_property
from typing import Any

from django.db.models import Count, Q
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils.translation import gettext_lazy as _

from dossier.departments import is_emptied, remove_department
from dossier.reading import files_below, find_file
from office.admin.pages import Action, Page, Text
from office.admin.tasks import with_status
from office.models import Department
from office.tasks import find_tasks
from records.models import Module

TASKS_SHOWN = 10


class DepartmentsPage(Page):
    template_name = "desk/departments/list.html"
    title = _("Departments")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        departments = Department.objects.annotate(
            module_count=Count("modules", filter=Q(modules__removed=False), distinct=True),
            task_count=Count(
                "tasks", filter=Q(tasks__done_at__isnull=True, tasks__removed=False), distinct=True
            ),
        )
        return super().get_context_data(departments=departments.order_by("name"), **kwargs)


class DepartmentPage(Page):
    template_name = "desk/departments/department.html"
    parent = DepartmentsPage.title, "admin:departments"

    @cached_property
    def department(self) -> Department:
        return get_object_or_404(Department, id=self.kwargs["id"])

    def get_title(self) -> str:
        return self.department.name

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        id = self.department.id
        folder = f"departments/{id}"
        roles = files_below(f"{folder}/roles").values_list("path", flat=True)
        return super().get_context_data(
            department=self.department,
            is_emptied=is_emptied(self.department),
            texts=[
                (_("Its page"), find_file(f"{folder}/page.md")),
                (_("Its goals"), find_file(f"{folder}/goals.md")),
            ],
            roles=[(role, role.rpartition("/")[2]) for role in roles],
            modules=Module.objects.filter(department=id).order_by("archived", "name"),
            tasks=with_status(find_tasks(department=id).filter(done_at=None)[:TASKS_SHOWN]),
            **kwargs,
        )


class RemoveDepartment(Action):
    next_page = "admin:departments"

    def perform(self) -> Text:
        remove_department(actor=self.actor, id=self.kwargs["id"])
        return _("The department is removed.")


urlpatterns = [
    path("departments/", DepartmentsPage.as_view(), name="departments"),
    path("departments/<str:id>/", DepartmentPage.as_view(), name="department"),
    path("departments/<str:id>/remove/", RemoveDepartment.as_view(), name="department_remove"),
]
