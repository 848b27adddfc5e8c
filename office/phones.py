"""Phone numbers as people type them."""

import re

import phonenumbers

from office.text import INVISIBLE_MARKS

_TYPED_NUMBER = re.compile(r"\(?\+?[\d\s./()\-\u2010-\u2015\u2212]{6,40}")
_EXTENSION = re.compile(r"(?:x|ext\.?|poste|#) ?\d{1,6}$", re.IGNORECASE)
# Calling code, and the national forms that the library would only prefix with it, at ten times the cost.
_PLAIN_FORMS = {
    "FR": ("+33", re.compile(r"(?:0|\+33)([1-9][0-9]{8})")),
    "BE": ("+32", re.compile(r"(?:0|\+32)([1-9][0-9]{7,8})")),
    "CH": ("+41", re.compile(r"(?:0|\+41)([1-9][0-9]{8})")),
    "GB": ("+44", re.compile(r"(?:0|\+44)([2-9][0-9]{9})")),
    "MA": ("+212", re.compile(r"(?:0|\+212)([5-8][0-9]{8})")),
    "SN": ("+221", re.compile(r"(?:\+221)?([37][0-9]{8})")),
    **dict.fromkeys(("US", "CA"), ("+1", re.compile(r"(?:\+?1)?([2-9][0-9]{9})"))),
}
# France and its overseas territories dial each other's ten digits, whose start gives the calling code.
# The first match wins. 06 39 98 is kept for fiction, and is not Mayotte's.
_FRENCH_RANGES = {
    "262": re.compile(r"26[239]|268[89]|69[23]|639(?!98)|7092|7093[5-9]|9(?:39|47)[89]|976[239]"),
    "590": re.compile(r"590|5987|69[01]|7090|9(?:39|47)5|976[018]"),
    "594": re.compile(r"594|5988|694|7093|9(?:39|47)6|976[45]"),
    "596": re.compile(r"596|5989|69[67]|7091|9(?:39|47)7|976[67]"),
    "508": re.compile(r"508|708[45]"),
    "33": re.compile(r"[1-69]|7[3-9]"),
}
FRENCH_CODES = tuple(_FRENCH_RANGES)
# Saint-Pierre's calling code is also the start of its nine digits.
_FRENCH_NUMBER = re.compile(rf"\+(?:{'|'.join(FRENCH_CODES)})([0-9]{{9}})|\+(508[0-9]{{6}})")


def french_digits(phone: str) -> str | None:
    """What follows the 0 when France, overseas included, dials this E.164 number. None for a foreign one."""
    number = _FRENCH_NUMBER.fullmatch(phone)
    return number[1] or number[2] if number else None


def with_its_own_code(phone: str) -> str:
    """+262692123456 for +33692123456, which reaches nobody. Any other text comes back as it is."""
    if digits := french_digits(phone):
        for code, ranges in _FRENCH_RANGES.items():
            if ranges.match(digits):
                return f"+{code}{digits.removeprefix('508')}"
    return phone


def parse_phone(text: str, region: str) -> str | None:
    """Return the E.164 form of one number, or None. A national number is read as `region` dials it.

    Only the length is judged: the library calls the ranges reserved for fiction invalid,
    and lags behind newly opened ones.
    """
    typed = _EXTENSION.sub("", INVISIBLE_MARKS.sub("", text).strip()).strip(", ").removeprefix("tel:")
    if not _TYPED_NUMBER.fullmatch(typed):
        return None
    dialled = re.sub(r"^00", "+", re.sub(r"[^\d+]", "", typed))
    code, plain_form = _PLAIN_FORMS.get(region, ("", None))
    if plain_form and (national := plain_form.fullmatch(dialled)):
        return with_its_own_code(code + national[1])
    try:
        number = phonenumbers.parse(dialled, region.upper())
    except phonenumbers.NumberParseException:
        return None
    if phonenumbers.is_possible_number_with_reason(number) != phonenumbers.ValidationResult.IS_POSSIBLE:
        return None
    return with_its_own_code(phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164))
