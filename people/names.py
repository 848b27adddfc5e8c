"""How close two names are.

`names_agree` makes two entries one person if they share a phone, and `is_variant` if they share an e-mail
address. `look_alike` is looser, as it only asks someone to compare them.
"""

import re
from collections.abc import Callable
from difflib import SequenceMatcher

from office.text import fold
from people.lookup import name_key, words_of

ALIKE = 0.85
_TITLES = {"mr", "mme", "mlle", "mrs", "ms", "miss", "madame", "mademoiselle", "monsieur"}
_FEMININE_ENDINGS = ("ine", "ina", "ane", "nne", "lle", "tte", "ie", "ise")
_SAME_SOUNDS = str.maketrans("ykz", "ics", "h")
# A last “e” that is doubled tells Renée from René.
_DOUBLED_OR_SILENT = re.compile(r"(?!ee$)([a-z])(?=\1)|(?<=[nru])[dtx]$")
_COMPOUND = re.compile(r"\b(\w+)-(\w+)")


def names_agree(one: str, other: str) -> bool:
    return not one or not other or name_key(one) == name_key(other)


def is_variant(one: str, other: str) -> bool:
    """Another spelling, an initial or a word more, but not Jean and Jeanne, who may be a couple."""
    if names_agree(one, other) or "".join(words_of(one)) == "".join(words_of(other)):
        return True
    if _is_half_of_a_first_name(one, other) or _is_half_of_a_first_name(other, one):
        return False
    return _pair_up(words_of(one), words_of(other), _is_same_word)


def is_respelled(name: str, *, as_name: str) -> bool:
    """Another spelling, or a second surname. “M. Roux” and “Marie Roux” may be two, so neither respells."""
    if names_agree(name, as_name) or not is_variant(name, as_name):
        return False
    words, others = words_of(name), words_of(as_name)
    if len(words) == len(others):
        return _pair_up(words, others, _is_spelled_alike)
    return "".join(words) == "".join(others) or (len(words) > 1 and others[:-1] == words)


def look_alike(one: str, other: str) -> bool:
    """A slip of the pen, a pet name or a new surname, but not two members of one family."""
    words, others = words_of(one), words_of(other)
    if not (words and others) or is_variant(one, other) or _pair_up(words, others, _one_starts_the_other):
        return True
    # A surname that comes first is written in capitals, or before a comma.
    surname_first = any(name.split()[0].isupper() or "," in name for name in (one, other))
    if words[0] == others[0] and not surname_first:
        return True
    if set(words) & set(others) and _pair_up(words, others, lambda word, mate: word[0] == mate[0]):
        return True
    return SequenceMatcher(None, name_key(one), name_key(other)).ratio() >= ALIKE


def _pair_up(words: list[str], others: list[str], match: Callable[[str, str], bool]) -> bool:
    """Whether each word of the shorter name has a mate of its own in the longer."""
    shorter, longer = sorted([words, others], key=len)
    free = [word for word in longer if word not in shorter]
    for word in shorter:
        if word not in longer:
            if (mate := next((other for other in free if match(word, other)), None)) is None:
                return False
            free.remove(mate)
    return bool(shorter)


def _is_same_word(one: str, other: str) -> bool:
    if not (one + other).isalpha():
        return False
    return _is_short_for(one, other) or _is_short_for(other, one) or _is_spelled_alike(one, other)


def _is_spelled_alike(one: str, other: str) -> bool:
    if _sound(one) == _sound(other):
        return True
    # Endings tell a man's name from a woman's, and one letter tells short names apart: Aline, Alice.
    if one[0] != other[0] or one[-2:] != other[-2:]:
        return False
    return min(len(one), len(other)) > 6 and SequenceMatcher(None, one, other).ratio() >= ALIKE


def _is_short_for(short: str, whole: str) -> bool:
    if short == whole or not whole.startswith(short) or whole in _TITLES:
        return False
    return len(short) == 1 or (len(whole) - len(short) > 2 and not whole.endswith(_FEMININE_ENDINGS))


def _one_starts_the_other(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one)


def _sound(word: str) -> str:
    return _DOUBLED_OR_SILENT.sub("", word.replace("ph", "f").translate(_SAME_SOUNDS))


def _is_half_of_a_first_name(name: str, other: str) -> bool:
    """Marie is not Jean-Marie."""
    compound, words = _COMPOUND.match(fold(other)), words_of(name)
    if not compound or compound[2] not in words:
        return False
    return not any(_is_same_word(word, compound[1]) for word in words if word != compound[2])
