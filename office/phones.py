"""Phone numbers as people type them."""

import re

import phonenumbers

_TYPED_NUMBER = re.compile(r"\(?\+?[\d\s./()\-\u2010-\u2015\u2212]{6,40}")
_INVISIBLE = re.compile("[\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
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


def parse_phone(text: str, region: str) -> str | None:
    """Return the E.164 form of one number, or None. A national number is read as `region` dials it.

    Only the length is judged: the library calls the ranges reserved for fiction invalid,
    and lags behind newly opened ones.
    """
    typed = _EXTENSION.sub("", _INVISIBLE.sub("", text).strip()).strip(", ").removeprefix("tel:")
    if not _TYPED_NUMBER.fullmatch(typed):
        return None
    dialled = re.sub(r"^00", "+", re.sub(r"[^\d+]", "", typed))
    code, plain_form = _PLAIN_FORMS.get(region, ("", None))
    if plain_form and (national := plain_form.fullmatch(dialled)):
        return code + national[1]
    try:
        number = phonenumbers.parse(dialled, region.upper())
    except phonenumbers.NumberParseException:
        return None
    if phonenumbers.is_possible_number_with_reason(number) != phonenumbers.ValidationResult.IS_POSSIBLE:
        return None
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
