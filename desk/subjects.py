from desk.dashboard.models import CardSettings, StoredFigures
from desk.notices.models import Destination
from desk.signin.models import PasswordLink
from office.registry.text import Holds, declare_text, exempt

declare_text(CardSettings, fields=Holds.CONTENT, statuses=Holds.CONTENT)
declare_text(StoredFigures, figures=Holds.DERIVED)
declare_text(Destination, address=Holds.CONTENT, warned_modules=Holds.IDENTIFIER)
exempt(StoredFigures, "basis", reason="a hash")
exempt(Destination, "service", reason="Apprise's name for it")
exempt(PasswordLink, "token_digest", "password_digest", reason="hashes")
