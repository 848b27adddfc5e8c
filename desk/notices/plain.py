"""Makes other people's words inert in a notice, whichever service shows it."""

import re
import unicodedata

LONGEST = 80
# Punctuation that some service reads as markup, a mention or a link. An underscore inside a word is none.
_ACTIVE = re.compile(r"[!#$%&*:<=>@\[\\\]^`{|}~]|(?<![^\W_])_|_(?![^\W_])")
_FULL_WIDTH = ord("＠") - ord("@")


def plain(text: str, longest: int = LONGEST) -> str:
    """One short line, with look-alikes in place of the characters that act."""
    line = "".join(c for c in " ".join(text.split()) if not unicodedata.category(c).startswith("C"))
    if len(line) > longest:
        line = line[: longest - 1] + "…"
    return _ACTIVE.sub(lambda match: chr(ord(match[0]) + _FULL_WIDTH), line)
