"""Small rules about text that several apps share."""

import re
import unicodedata

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_ACCENTS = re.compile("[\u0300-\u036f]")
# Copying an address or a phone number from another program brings these along.
INVISIBLE_MARKS = re.compile("[\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
# Letters that Unicode does not decompose.
LIGATURES = {"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d"}
_LIGATURE_TABLE = str.maketrans(LIGATURES)


def fold(text: str) -> str:
    """Without case, accents or ligatures: “Sœur Réservée” becomes “soeur reservee”."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", text).casefold()
    plain = _ACCENTS.sub("", decomposed)
    return plain if plain.isascii() else plain.translate(_LIGATURE_TABLE)


def is_storable(text: str) -> bool:
    """PostgreSQL refuses NUL, and UTF-8 has no lone surrogates."""
    return not _UNSTORABLE.search(text)
