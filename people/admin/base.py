"""What the pages of the people list share."""

from collections.abc import Sequence
from functools import cached_property

from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from office.admin.pages import Crumb, Framed
from office.company import current_company
from office.paging import parse_id
from people.models import Person
from people.queries import get_person


class UnderPeople(Framed):
    staff_allowed = True
    parent = _("People"), "admin:people"

    @cached_property
    def region(self) -> str:
        return current_company().region


class AboutPerson(UnderPeople):
    or_deleted = False

    @cached_property
    def person(self) -> Person:
        return get_person(self.kwargs["id"], or_deleted=self.or_deleted)

    def get_crumbs(self) -> Sequence[Crumb]:
        return [*super().get_crumbs(), (str(self.person), self.person.get_absolute_url())]


def posted_version(request: HttpRequest) -> int:
    """The version that a button's page showed. Without one it is 0, which is stale."""
    return parse_id(request.POST.get("base_version", ""))
