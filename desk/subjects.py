from django.utils.translation import gettext_lazy as _

from desk.dashboard.models import CardSettings, StoredFigures
from desk.notices.models import Destination
from desk.signin.models import PasswordLink
from office.registry.text import Holds, declare_text, exempt

_HOME = _("Home"), "admin:index"
declare_text(CardSettings, listed_in=_HOME, fields=Holds.CONTENT, statuses=Holds.CONTENT)
declare_text(StoredFigures, listed_in=_HOME, figures=Holds.DISPOSABLE)
declare_text(
    Destination,
    listed_in=(_("Notices"), "admin:notices"),
    address=Holds.IDENTIFIER,
    warned_modules=Holds.IDENTIFIER,
)
exempt(StoredFigures, "basis", reason="a hash")
exempt(Destination, "service", reason="Apprise's name for it")
exempt(PasswordLink, "token_digest", "password_digest", reason="hashes")
