"""What a spreadsheet does to a cell that nobody touched, when it opens a CSV file and saves it again."""

import math
import re
from datetime import date

from office.tables.cells import Cell, Verbatim, cell_text, plain_words
from office.tables.columns import Value, read_boolean
from office.tables.dates import month_named, read_date, read_time
from office.tables.numbers import SHORTENED, read_number

# 3-4, 1/2, 2026-03, 1.2.10 or MARCH1.
_TAKEN_FOR_A_DATE = re.compile(
    r"\d{1,4}(?:[-/.]\d{1,4}){1,2}|[^\W\d]{3,9}\.?[- ]?\d{1,4}|\d\d?[- ][^\W\d]{3,9}"
)
_WITH_A_MONTHS_NAME = re.compile(r"\d\d?-[^\W\d]{3,9}\.?|[^\W\d]{3,9}\.?-\d\d")
_CODE = re.compile(r"\+?\d+(?:[eE]\d{1,2})?")
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_MINUTES = len("2027-01-31T14:30")
_DIGITS_KEPT = 15
_CHARACTERS_SHOWN = 10


def is_respelled(cell: Cell, typed: Value, original: Value) -> bool:
    """Whether the cell, which its column reads as `typed`, is what a spreadsheet makes of `original`."""
    text = cell_text(cell)
    if isinstance(cell, Verbatim) or not text or original is None:
        return False
    if isinstance(original, bool):
        return read_boolean(text) is original
    if not isinstance(original, str):
        return _is_rounded(text, original)
    if original.lower() in ("true", "false", "vrai", "faux"):
        return read_boolean(text) is read_boolean(original) and (isinstance(cell, bool) or text.isupper())
    if clock := read_time(original):
        return read_time(text) == clock
    if _ISO_DAY.match(original):
        return _is_same_moment(str(typed), original)
    if (full := read_date(original, day_first=True)) and original[-4:].isdecimal():
        return text != original and typed == full
    if type(cell) in (int, float) and _is_stored_as(float(text), original):
        return True
    return _is_same_number(text, original) or _became_a_date(cell, original)


def _is_stored_as(number: float, original: str) -> bool:
    """A workbook holds 10% as 0.1, and 1e5 as 100000."""
    if original.endswith("%") and (percent := read_number(original[:-1].strip())):
        return any(math.isclose(each, 100 * number) for each in percent.by_decimal_mark.values())
    return bool(_CODE.fullmatch(original)) and not original.isdecimal() and float(original) == number


def _is_rounded(text: str, number: float) -> bool:
    """A spreadsheet saves a number as it shows it, in about eleven characters."""
    # It keeps fifteen digits, so 0.30000000000000004 is 0.3.
    if isinstance(number, float) and text.replace(",", ".") == f"{number:.{_DIGITS_KEPT}g}":
        return True
    is_short = bool(SHORTENED.fullmatch(text))
    if not is_short and len(text) < _CHARACTERS_SHOWN:
        return False
    try:
        shown = float(text.replace(",", "."))
    except ValueError:
        return False
    decimals = len(text.replace(",", ".").partition(".")[2])
    if is_short:
        return math.isclose(shown, number, rel_tol=5e-3 if decimals <= len("00E+00") else 5e-6)
    if decimals:
        return shown == round(number, decimals)
    digits = str(number)
    return len(digits) > _DIGITS_KEPT and text == digits[:_DIGITS_KEPT].ljust(len(digits), "0")


def _is_same_moment(moment: str, original: str) -> bool:
    """Seconds are not shown, and so not saved. Midnight may go too."""
    original = original.replace(" ", "T")
    if not _ISO_DAY.fullmatch(original) and moment[_MINUTES:].rstrip("Z") in ("", ":00"):
        return moment[:_MINUTES] in (original[:_MINUTES], original[:_MINUTES].removesuffix("T00:00"))
    return moment.removesuffix("Z") == original


def _is_same_number(text: str, original: str) -> bool:
    if _CODE.fullmatch(original) and len(original) < 100:
        digits = original.lstrip("+0") or "0"
        return text == digits or (
            (not text.isdecimal() or len(text) > _DIGITS_KEPT) and _is_cut(text, original)
        )
    if original.endswith("%") != text.endswith("%"):
        return False
    before, after = (read_number(each.removesuffix("%").strip()) for each in (original, text))
    # LibreOffice drops the currency's sign of “12 €”.
    if not (before and after) or (after.sign and after.sign != before.sign):
        return False
    # Plain decimals lose their last zeros, and never gain any.
    could_be = bool(before.sign) or original.endswith("%") or len(text) <= len(original)
    is_equal = not set(before.by_decimal_mark.values()).isdisjoint(after.by_decimal_mark.values())
    return could_be and is_equal


def _is_cut(text: str, code: str) -> bool:
    return _is_rounded(text, int(code) if code.lstrip("+").isdecimal() else float(code))


def _became_a_date(cell: Cell, original: str) -> bool:
    text = cell_text(cell)
    if not _TAKEN_FOR_A_DATE.fullmatch(original) or not (parts := _parts(original)):
        return False
    if _WITH_A_MONTHS_NAME.fullmatch(text):
        return parts == _parts(text)
    day = read_date(text, day_first=True) or read_date(text, day_first=False)
    if day is None:
        return False
    found = date.fromisoformat(day[:10])
    whole = sorted([found.day, found.month, found.year % 100])
    return parts in (whole, sorted([found.day, found.month]), sorted([found.month, found.year % 100]))


def _parts(text: str) -> list[int]:
    """The numbers in a date, in no order. Empty if it has a word that names no month."""
    parts = [int(word) % 100 if word.isdecimal() else month_named(word) for word in plain_words(text).split()]
    return [] if None in parts else sorted(part for part in parts if part is not None)
