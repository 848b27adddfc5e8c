"""Everything an operator sets comes from the environment; docs/operating.md lists the variables."""

from classeur.settings.admin import *  # noqa: F403
from classeur.settings.core import *  # noqa: F403
from classeur.settings.mail import *  # noqa: F403
from classeur.settings.oauth import *  # noqa: F403
from classeur.settings.signin import *  # noqa: F403
