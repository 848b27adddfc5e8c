"""What the list holds on a person, and the checks that it passes from every door."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from office.phones import parse_phone
from office.refusals import invalid_argument
from office.text import is_storable
from people.addresses import normalise_email
from people.lookup import tag_key

NAME_LIMIT = 200
TAG_LIMIT = 100
NOTES_LIMIT = 20_000
LIST_LIMIT = 50
# No workbook can hold these, and a terminal would obey them.
_CONTROLS = re.compile(r"[\x01-\x08\x0b\x0c\x0e-\x1f]")

LABELS = {
    "name": gettext_lazy("Name"),
    "emails": gettext_lazy("E-mail addresses"),
    "phones": gettext_lazy("Phone numbers"),
    "organisation": gettext_lazy("Organisation"),
    "tags": gettext_lazy("Tags"),
    "notes": gettext_lazy("Notes"),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Details:
    name: str = ""
    emails: list[str] = field(default_factory=list)
    phones: list[str] = field(default_factory=list)
    organisation: str = ""
    tags: list[str] = field(default_factory=list)
    notes: str = ""

    @classmethod
    def of(cls, source: Any) -> "Details":
        """From a person, a row of their history or a row of a file."""
        return cls(**{name: getattr(source, name) for name in LABELS})

    def as_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in LABELS}

    def labelled(self) -> dict[str, Any]:
        return {str(LABELS[name]): value for name, value in self.as_dict().items() if value}

    def facts(self) -> set[tuple[str, str]]:
        """Each value and each line of the notes, with its field."""
        return {
            (name, fact)
            for name, value in self.as_dict().items()
            for fact in (value.split("\n") if isinstance(value, str) else value)
            if fact
        }

    def for_the_guard(self) -> dict[str, str]:
        """Phones are left out: once checked, they are a few digits."""
        texts = {"name": self.name, "organisation": self.organisation, "notes": self.notes}
        return {**texts, "emails": "\n".join(self.emails), "tags": "\n".join(self.tags)}

    def plus(self, other: "Details") -> "Details":
        """These details, with their blanks filled and their lists and notes lengthened by the other's."""
        known = {line.strip() for line in self.notes.split("\n")} - {""}
        news = "\n".join(line for line in other.notes.split("\n") if line.strip() not in known).strip("\n")
        return Details(
            name=self.name or other.name,
            emails=list(dict.fromkeys(self.emails + other.emails)),
            phones=list(dict.fromkeys(self.phones + other.phones)),
            organisation=self.organisation or other.organisation,
            tags=_distinct_tags(self.tags + other.tags),
            notes=f"{self.notes}\n{news}".strip() if news.strip() else self.notes,
        )


def tidied(typed: Details, *, region: str) -> Details:
    """Each value in its one stored spelling. A refusal never quotes a value, which might be a secret."""
    phones = [parse_phone(phone, region) for phone in typed.phones if phone.strip()]
    emails = [normalise_email(email) for email in typed.emails if email.strip()]
    if None in emails:
        message = _("E-mail address no. %(place)d is not valid. Write each like name@example.com.")
        raise invalid_argument("emails", message % {"place": emails.index(None) + 1})
    if None in phones:
        message = _(
            "Phone number no. %(place)d is not valid. Start a foreign one with + and its country code."
        )
        raise invalid_argument("phones", message % {"place": phones.index(None) + 1})
    return Details(
        name=_one_line(typed.name),
        emails=list(dict.fromkeys(filter(None, emails))),
        phones=list(dict.fromkeys(filter(None, phones))),
        organisation=_one_line(typed.organisation),
        tags=_distinct_tags(filter(None, map(_one_line, typed.tags))),
        notes=_CONTROLS.sub(" ", typed.notes).replace("\r\n", "\n").replace("\r", "\n").strip(),
    )


def check_sizes(details: Details) -> None:
    _check_texts("name", [details.name], NAME_LIMIT)
    _check_texts("organisation", [details.organisation], NAME_LIMIT)
    _check_texts("tags", details.tags, TAG_LIMIT)
    _check_texts("notes", [details.notes], NOTES_LIMIT)
    for name in ("emails", "phones", "tags"):
        if len(getattr(details, name)) > LIST_LIMIT:
            message = _("“%(field)s” holds at most %(limit)d values.")
            raise invalid_argument(name, message % {"field": LABELS[name], "limit": LIST_LIMIT})


def check_whole(details: Details) -> None:
    """For details that are about to be a person's."""
    check_sizes(details)
    if not (details.name or details.emails or details.phones):
        raise invalid_argument("name", _("Give at least a name, an e-mail address or a phone number."))


def _check_texts(name: str, texts: Sequence[str], limit: int) -> None:
    for text in texts:
        if len(text) > limit:
            message = _("“%(field)s” holds at most %(limit)d characters.")
            raise invalid_argument(name, message % {"field": LABELS[name], "limit": limit})
        if not is_storable(text):
            message = _("“%(field)s” holds a character that cannot be stored. Type it again.")
            raise invalid_argument(name, message % {"field": LABELS[name]})


def _one_line(text: str) -> str:
    return " ".join(_CONTROLS.sub(" ", unicodedata.normalize("NFC", text)).split())


def _distinct_tags(tags: Iterable[str]) -> list[str]:
    first_spellings: dict[str, str] = {}
    for tag in tags:
        first_spellings.setdefault(tag_key(tag), tag)
    return list(first_spellings.values())
