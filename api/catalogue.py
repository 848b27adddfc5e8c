"""Every operation that an agent can call: the briefing, and those of each app's `operations` module."""

from django.utils.module_loading import autodiscover_modules

from api import briefing  # noqa: F401
from approvals import operations as proposals
from office.catalogue.operation import register, registered

register(*proposals.OPERATIONS, order=40)
autodiscover_modules("operations")
OPERATIONS = registered()
