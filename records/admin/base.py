"""What the pages of one module share."""

from functools import cached_property
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext as _

from office.actors import require_department
from office.admin.pages import Crumb, Framed
from records.models import Module
from records.modules import get_module


def modules_crumb() -> Crumb:
    return _("Records"), reverse("admin:modules")


class InModule(Framed):
    """Staff reach only the modules of their own departments."""

    def find_module(self) -> Module:
        return get_module(self.kwargs["name"])

    @cached_property
    def module(self) -> Module:
        module = self.find_module()
        require_department(self.actor, module.department_id)
        return module

    def get_crumbs(self) -> list[Crumb]:
        return [modules_crumb(), (self.module.label, reverse("admin:module", args=[self.module.name]))]

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(module=self.module, **kwargs)
