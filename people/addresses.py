"""E-mail addresses: the one spelling under which each is stored."""

import re
import unicodedata

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from office.text import INVISIBLE_MARKS

MAX_EMAIL_LENGTH = 254
_NAMED = re.compile(r"(?P<name>[^<>]*)<(?P<address>[^<>]*)>")


def normalise_email(text: str) -> str | None:
    """The address in lower case, or None if the text is not one address.

    What copying brings along is dropped: spaces round it, "mailto:", and the name in "Ann <ann@example.com>".
    """
    _name, address = split_name(INVISIBLE_MARKS.sub("", text))
    address = unicodedata.normalize("NFC", address).lower().removeprefix("mailto:")
    if len(address) > MAX_EMAIL_LENGTH or '"' in address or "." not in address.rpartition("@")[2]:
        return None
    try:
        validate_email(address)
    except ValidationError:
        return None
    return address


def split_name(text: str) -> tuple[str, str]:
    """The name and the address of "Ann <ann@example.com>". A bare address has the name ""."""
    named = _NAMED.fullmatch(text.strip())
    return (named["name"].strip(" \"'"), named["address"].strip()) if named else ("", text.strip())
