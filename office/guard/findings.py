"""What the guard reports."""

import hashlib
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from django.utils.translation import gettext_lazy as _

from office.guard.excerpts import Excerpt, excerpt_of
from office.guard.rewriting import Span

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

CONTACT_KINDS = frozenset({"email", "phone"})

KIND_LABELS: dict[str, "StrOrPromise"] = {
    "email": _("an e-mail address"),
    "phone": _("a phone number"),
    "api_key": _("an API key"),
    "private_key": _("a private key"),
    "jwt": _("a sign-in token"),
    "url_credentials": _("a link that holds a password or key"),
    "password": _("a password"),
    "pin": _("a PIN or door code"),
    "recovery_code": _("a recovery code"),
    "card_number": _("a payment card number"),
    "classeur_token": _("a Classeur token"),
}


@dataclass(frozen=True)
class Finding:
    """One secret or contact. `value` must reach no answer, log or history: keep its fingerprint."""

    line: int
    kind: str
    value: str = field(repr=False)
    # The text that was scanned, and where the value is typed in it.
    text: str = field(default="", repr=False, compare=False)
    span: Span = field(default=(0, 0), compare=False)

    @property
    def excerpt(self) -> Excerpt:
        """The value in its sentence. It is as confidential as the value."""
        return excerpt_of(self.text, *self.span)

    @property
    def is_secret(self) -> bool:
        return self.kind not in CONTACT_KINDS

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.value.encode(errors="surrogatepass")).hexdigest()


class Hit(NamedTuple):
    """A detector's match, by its position in the plain text, before the policy has had its say."""

    start: int
    kind: str
    value: str
    typed_end: int | None = None  # where the value was not typed as it is reported

    @property
    def end(self) -> int:
        return self.typed_end or self.start + len(self.value)
