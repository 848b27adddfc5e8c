"""Runs the detectors over a text and applies the company's policy to what they find."""

from collections.abc import Iterable, Iterator
from itertools import chain

from office.guard.cards import find_cards
from office.guard.drawings import outside_drawings
from office.guard.emails import find_emails
from office.guard.findings import Finding, Hit
from office.guard.instructions import find_typed_codes
from office.guard.keys import find_credentials, find_keys, find_private_keys
from office.guard.labelled import find_labelled_secrets
from office.guard.locks import find_codes_of_locks
from office.guard.logins import find_bare_logins
from office.guard.phone_numbers import find_phones
from office.guard.policy import Policy
from office.guard.text import Text

# The most precise first: where two detectors find the same thing, the first one names it.
_SECRET_DETECTORS = (
    find_private_keys,
    find_keys,
    find_credentials,
    find_cards,
    find_labelled_secrets,
    find_bare_logins,
    find_typed_codes,
    find_codes_of_locks,
)


def scan(text: str, policy: Policy) -> list[Finding]:
    """Return the secrets and contacts in `text` that `policy` does not let through, by line."""
    return list(dict.fromkeys(occurrences(text, policy)))


def scan_secrets(text: str, policy: Policy) -> list[Finding]:
    """Return the secrets in `text` that `policy` does not let through, by line."""
    readable = Text(text)
    return list(dict.fromkeys(_findings(readable, _secrets(readable), policy)))


def occurrences(text: str, policy: Policy) -> Iterator[Finding]:
    """As `scan`, but a value that stands twice on a line comes twice."""
    readable = Text(text)
    hits = chain(_secrets(readable), find_emails(readable), find_phones(readable, policy.region))
    return _findings(readable, hits, policy)


def _secrets(text: Text) -> list[Hit]:
    return [hit for detector in _SECRET_DETECTORS for hit in detector(text)]


def _findings(text: Text, hits: Iterable[Hit], policy: Policy) -> Iterator[Finding]:
    line, position, covered = 1, 0, 0
    for hit in outside_drawings(text, sorted(hits, key=lambda hit: hit.start)):
        line += text.line_feeds(position, hit.start)
        position = hit.start
        # One value is reported once, so that the owner has one thing to mark as not a secret.
        if hit.start + len(hit.value) // 2 < covered and hit.kind != "phone":
            continue
        finding = Finding(line, hit.kind, hit.value, text.original, text.origin(hit.start, hit.end))
        if finding.is_secret and text.plain.startswith(hit.value, hit.start):
            covered = hit.end
        if not policy.lets_through(finding):
            yield finding
