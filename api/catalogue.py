"""Every operation that an agent can call: the briefing, and those of each app's `operations` module."""

from django.utils.module_loading import autodiscover_modules

from api import briefing  # noqa: F401
from office.catalogue.operation import registered

autodiscover_modules("operations")
OPERATIONS = registered()
