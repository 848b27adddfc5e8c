"""What one company lets through."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self
from urllib.parse import urlsplit

from office.guard.emails import find_emails
from office.guard.findings import Finding
from office.guard.phone_numbers import find_phones
from office.guard.text import Text
from office.phones import parse_phone

# Strangers have addresses at these names too, under many endings (yahoo.fr, yahoo.co.uk).
_SHARED_HOST = re.compile(
    r"""(?:^|\.)(?:
        gmail|googlemail|google|outlook|hotmail|live|msn|yahoo|ymail|aol|icloud|me|mac|proton|protonmail|pm
        |gmx|mail|zoho|yandex|fastmail|tutanota|orange|wanadoo|free|sfr|neuf|bbox|laposte|numericable
        |skynet|proximus|telenet|voo|bluewin|sunrise|videotron|sympatico|bell|rogers|shaw|telus|menara
        |btinternet|sky|virginmedia|talktalk|comcast|verizon|att|facebook|fb|instagram|linkedin|twitter|x
        |tiktok|youtube|pinterest|whatsapp|wa|linktr|etsy|ebay|amazon|airbnb|booking|tripadvisor|yelp
        |doctolib|planity|malt|leboncoin|pagesjaunes|calendly|github|medium|substack|notion|canva|carrd
        |wix|wixsite|wordpress|blogspot|weebly|squarespace|myshopify|jimdo|jimdofree|jimdosite|webflow
        |webnode|e-monsite|over-blog|netlify|vercel|sumupstore|godaddysites
    )\.(?:com?\.)?[a-z]+$""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Policy:
    """The company's own details."""

    region: str = "FR"
    emails: frozenset[str] = frozenset()
    phones: frozenset[str] = frozenset()
    domains: frozenset[str] = frozenset()

    @classmethod
    def for_company(cls, *, region: str | None, website: str | None, contacts: Iterable[str]) -> Self:
        """Build a policy from details as people type them, such as "Accountant: 01 99 00 12 34"."""
        region = (region or cls.region).upper()
        contacts = list(contacts)
        # The detectors read them, so that whatever a contact would be refused for is what it allows.
        text = Text("".join(f"Contact: {contact}\n" for contact in contacts))
        phones = {hit.value for hit in find_phones(text, region)}
        return cls(
            region=region,
            emails=frozenset(hit.value for hit in find_emails(text)),
            phones=frozenset(
                phones.union(filter(None, (parse_phone(contact, region) for contact in contacts)))
            ),
            domains=_own_domains(website or ""),
        )

    def lets_through(self, finding: Finding) -> bool:
        if finding.kind == "email":
            host = "." + finding.value.rpartition("@")[2]
            return finding.value in self.emails or any(host.endswith(f".{own}") for own in self.domains)
        return finding.kind == "phone" and finding.value in self.phones


def _own_domains(website: str) -> frozenset[str]:
    website = website.strip()
    try:
        host = urlsplit(website if "//" in website else f"//{website}").hostname or ""
    except ValueError:
        return frozenset()
    host = host.removeprefix("www.").rstrip(".")
    is_public_suffix = re.fullmatch(r"(?:(?:com?|org|net|gouv|asso)\.)?[^.]*", host)
    return frozenset() if is_public_suffix or _SHARED_HOST.search(host) else frozenset({host})
