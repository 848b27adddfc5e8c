"""Regular expressions for a name, a contact or a day as people write them, on folded text."""

import re
from datetime import date

import phonenumbers
from django.utils.dates import MONTHS

from office.languages import in_every_language
from office.phones import FRENCH_CODES, french_digits
from office.text import fold
from people.lookup import words_of

_START, _END = r"(?<![^\W_])", r"(?![^\W_])"
_TITLES = ("m", "mr", "mme", "mlle", "mrs", "ms", "miss", "dr", "me", "monsieur", "madame", "mademoiselle")
_TITLE = rf"(?:{'|'.join(_TITLES)})\.? "
_BETWEEN_DIGITS = r"[\s.()/\-\u2010-\u2015]{0,3}"


def is_full_name(name: str) -> bool:
    """Two words at least, titles and initials aside."""
    words = [word for word in words_of(name) if len(word) > 1 and word not in _TITLES]
    return len(words) > 1


def name_pattern(name: str) -> str:
    """Whole words, family name first or last, also as in “marie-dupont-2027”, but not “Anne-Marie Dupont”."""
    words = [re.escape(word) for word in words_of(name)]
    orders = [words[turn:] + words[:turn] for turn in range(len(words))]
    spaced = "|".join(r"[\s,.'’_-]{1,4}".join(order) for order in orders)
    joined = "|".join(r"[._+-]?".join(order) for order in orders)
    return rf"{_START}(?:(?<![^\W\d_]-)(?:{spaced})(?!-[^\W\d_])|{joined}){_END}"


def short_name_pattern(name: str) -> str:
    """“Mme Dupont” or “M. Dupont” for Marie Dupont, which might be someone else."""
    words = [re.escape(word) for word in words_of(name)]
    endings = [r"[\s'’-]".join(words[start:]) for start in range(1, len(words))] or words
    return rf"{_START}(?:{_TITLE}|{words[0][0]}\. ?)(?:{'|'.join(endings)}){_END}"


def email_pattern(email: str, *, whole: bool = True) -> str:
    """Unless `whole`, it may end a longer word, as in “order-ann@example.com” or “jo-ann@example.com”."""
    before = r"(?<![^\W\d_][._+-])" if whole else ""
    return rf"{before}{_START}{re.escape(fold(email))}(?!\.?[^\W_])"


def phone_pattern(phone: str) -> str:
    """With its country code, its national prefix or neither, and any separators."""
    number = phonenumbers.parse(phone)
    code = number.country_code or 0
    trunk = phonenumbers.ndd_prefix_for_region(phonenumbers.region_code_for_country_code(code), True) or ""
    spellings = {phonenumbers.national_significant_number(number)}
    codes = str(code)
    if french := french_digits(phone):  # an overseas number is often written after +33
        spellings.add(french)
        codes = "|".join(FRENCH_CODES)
    digits = "|".join(map(_BETWEEN_DIGITS.join, sorted(spellings)))
    international = rf"(?:\+|00 ?)?(?:{codes}){_BETWEEN_DIGITS}"
    return rf"(?<!\d)(?:{international})?(?:{trunk}{_BETWEEN_DIGITS})?(?:{digits})(?!\d)"


def words_pattern(text: str) -> str:
    """Whole words, with any signs between them."""
    return _START + r"[\W_]+".join(map(re.escape, words_of(text))) + _END


def day_pattern(day: date) -> str:
    """As “1984-02-29”, “29/2/1984”, “29 février 1984” or “February 29th, 1984”."""
    months = [f"0?{day.month}", *map(fold, in_every_language(MONTHS[day.month]))]
    month, number = f"(?:{'|'.join(months)})", f"0?{day.day}(?:er|st|nd|rd|th)?"
    written = rf"(?:{number}\W+{month}|{month}\W+{number})\W+{day.year}"
    return rf"(?<!\d)(?:{day.isoformat()}|{written})(?!\d)"


def phone_hint(phone: str) -> str:
    return _BETWEEN_DIGITS.join(phone[-6:])
