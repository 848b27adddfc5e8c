"""A value to purge, in each way that a stored text may spell it."""

import html
import json
import re
import unicodedata
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from django.utils.translation import gettext as _

from office.refusals import invalid_argument
from office.registry.redacting import Redactor, texts_in, words_round
from office.registry.repeating import vowels_in
from office.registry.searching import Sieve
from office.text import fold, is_storable

SHORTEST, LONGEST = 4, 5000
# With fewer letters and digits, ordinary words would pass for the value in pieces.
_SHORTEST_IN_PIECES = 8
_HINT_LENGTH = 12
_SPACE = r"(?:\s|%20|\+|\\[nrt]|&nbsp;)+"
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


class Value(Redactor):
    """Matches it in any case, also where JSON, HTML, Markdown or an address escapes it."""

    def __init__(self, typed: str) -> None:
        typed = unicodedata.normalize("NFC", typed.strip())
        self.mark = _("[purged]")
        if not (SHORTEST <= len(typed) <= LONGEST and is_storable(typed)):
            message = _("Give the value itself, in %(least)d to %(most)d characters.")
            raise invalid_argument("value", message % {"least": SHORTEST, "most": LONGEST})
        pattern = _pattern(typed, str)
        # A code such as 4821 is not in the invoice number 148210.
        self._pattern = re.compile(
            rf"(?<!\d){pattern}(?!\d)" if typed.isdecimal() else pattern, re.IGNORECASE
        )
        if self.spans(self.mark):
            raise invalid_argument("value", _("This is the mark that a purge leaves. Give the value itself."))
        # Without its first zeros, a phone number is also seen behind a country code.
        letters = _letters(typed).lstrip("0")
        self._letters = letters if len(letters) >= _SHORTEST_IN_PIECES else ""
        # Wherever it is cut in two, one of its ends is whole.
        length = min(len(letters) // 2, _HINT_LENGTH)
        ends = [letters[:length], letters[-length:]] if self._letters else []
        hints = [_pattern(typed, fold), *(r"[\W_]*".join(end) for end in ends)]
        # The hints repeat only spaces and signs, and look at nothing round them.
        self.sieve = Sieve([re.compile(hint) for hint in hints], most_vowels=vowels_in("".join(hints)))

    def spans(self, text: str) -> list[tuple[int, int]]:
        spans = [match.span() for match in self._pattern.finditer(text)]
        # A random id that happens to hold it must still find its row.
        return [] if spans and _UUID.fullmatch(text) and spans != [(0, len(text))] else spans

    def field_name(self, name: str) -> str:
        """Code looks fields up by plain words, such as “amount” or “edits”, so those stay."""
        return name if re.fullmatch("[a-z_]+", name) else self.text(name)

    def is_in_pieces(self, value: Any) -> bool:
        """Whether its letters and digits follow each other, across spaces, signs, lines or fields."""
        return bool(self._letters) and self._letters in _letters("".join(texts_in(value, with_names=False)))

    def excerpt(self, text: str) -> str:
        """As it will read afterwards, so that nothing shows the value."""
        start, _end = next(iter(self.spans(text)), (0, 0))
        return words_round(self.text(text), start, start + len(self.mark))


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", fold(text))


def _pattern(typed: str, spell: Callable[[str], str]) -> str:
    return _SPACE.join("".join(_character(each, spell) for each in word) for word in typed.split())


def _character(character: str, spell: Callable[[str], str]) -> str:
    if character.isascii() and character.isalnum():
        return spell(character)
    code = ord(character)
    spellings = {
        character,
        unicodedata.normalize("NFD", character),
        json.dumps(character)[1:-1],
        f"\\u{code:04x}",
        f"\\{character}",
        quote(character, safe=""),
        html.escape(character),
        f"&#{code};",
        f"&#x{code:x};",
    }
    longest_first = sorted(map(spell, spellings), key=lambda spelling: (-len(spelling), spelling))
    return f"(?:{'|'.join(map(re.escape, longest_first))})"
