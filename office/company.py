"""The company's settings, as `company.json` last gave them."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from office.models import Company
from office.prepared import Prepared
from office.refusals import Refusal

COMPANY_ID = 1


@Prepared
def _the_company() -> QuerySet[Company]:
    return Company.objects.filter(pk=COMPANY_ID)


def find_company() -> Company | None:
    return _the_company.first()


def current_company() -> Company:
    company = find_company()
    if company is None:
        raise not_set_up()
    return company


def not_set_up() -> Refusal:
    return Refusal("unavailable", _("There is no company here yet. Run “classeur serve” or “classeur init”."))


@contextmanager
def company_locale(company: Company) -> Iterator[None]:
    with translation.override(company.language), timezone.override(company.timezone):
        yield
