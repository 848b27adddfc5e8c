"""Decides whether some groups of digits, as they are written, make a phone number."""

import re
from itertools import pairwise
from typing import NamedTuple

import phonenumbers

from office.guard.cues import (
    Cue,
    cue_before,
    follows_a_person,
    follows_number_sign,
    follows_phone_word,
    is_under_phone_heading,
)
from office.guard.text import Text
from office.phones import FRENCH_CODES, french_digits, parse_phone


class Plan(NamedTuple):
    """How a region's numbers are written at home. Sizes "334" stand for 415 555 0132."""

    digits: re.Pattern[str]
    sizes: re.Pattern[str]


class Abroad(NamedTuple):
    """Another region's numbers, and the way of typing them that needs no word such as "tél."."""

    region: str
    digits: re.Pattern[str]
    telling_form: re.Pattern[str]


def _plan(digits: str, sizes: str) -> Plan:
    return Plan(re.compile(digits), re.compile(sizes))


_NORTH_AMERICA = _plan(r"1?[2-9]\d\d[2-9]\d{6}", "1?(?:334|37)")
_FRANCE = _plan(r"0[1-9]\d{8}", "(?!2242|2422)[2-4]{3,5}|28|46|1333|13222|1{10}")
_PLANS = {
    **dict.fromkeys(("FR", "RE", "YT", "GP", "BL", "MF", "GF", "MQ"), _FRANCE),
    "BE": _plan(r"04[5-9]\d{7}|0[1-9]\d{7}", "(?!224)[2-4]{3,5}|46|27|36"),
    "CH": _plan(r"0[2-9]\d{8}", "(?!2242)[2-4]{3,5}|37"),
    "GB": _plan(r"0[1-3578]\d{9}|0[18]\d{8}", "[3-6][2-4]{2,3}|56|55|47|38|65|46"),
    "MA": _plan(r"0[5-8]\d{8}", "(?!2242)[2-4]{3,5}|46|28"),
    "SN": _plan(r"(?:7[015-8]|3[03])\d{7}", "2322|234|27|2223|2232|3222"),
    "US": _NORTH_AMERICA,
    "CA": _NORTH_AMERICA,
}
# Customers from elsewhere give their number as they dial it at home. Helplines are left out.
_ELSEWHERE = (
    Abroad(
        "US",
        re.compile(r"1?(?!8(\d)\1)[2-9]\d\d[2-9]\d{6}"),
        re.compile(r"(?:1[ .-])?\d{3}([.-])\d{3}\1\d{4}"),
    ),
    Abroad("GB", re.compile(r"0[127]\d{9}"), re.compile(r"07\d{9}|0\d{2,4}\)?[ -]\d{3,6}(?:[ -]\d{3,4})?")),
    Abroad("FR", re.compile(r"0[1-7]\d{8}"), re.compile(r"0\d([ .])\d\d(?:\1\d\d){3}")),
    Abroad("BE", re.compile(r"0[1-9]\d{7}"), re.compile(r"0\d\d?/\d{2,3}\.\d\d\.\d\d")),
)
_BRACKETED_AREA_CODE = re.compile(r"[2-9]\d\d\) ?[2-9]\d\d[ .-]\d{4}")
_MOBILE_IN_PAIRS = re.compile(r"0[67](?:[ -]\d\d){4}|0[67](?:\.\d\d){4}")
_PAIRS_AFTER_CODE = re.compile(r"(?:33|21[23]|262|59[046])([ .-])[67](?:\1\d\d){4}")
_BELGIAN_COMPANY_NUMBER = re.compile(r"0\d{3}\.\d{3}\.\d{3}")
_DECIMAL = re.compile(r"\d{1,3}\.\d{4,7}")
_THOUSANDS = re.compile("[123]3+")


class Figures(NamedTuple):
    start: int
    typed: str  # from the first digit to the last
    groups: list[str]

    @property
    def digits(self) -> str:
        return "".join(self.groups)

    @property
    def sizes(self) -> str:
        return "".join(str(len(group)) for group in self.groups)


def read_after_plus(text: Text, figures: Figures) -> str | None:
    if _DECIMAL.fullmatch(figures.typed):
        return None
    digits = figures.digits.removeprefix("00")
    is_grouped_as_phone = len(digits) > 9 and not _THOUSANDS.fullmatch(figures.sizes)
    number = parse_phone(f"+{digits}", "ZZ") if is_grouped_as_phone else _international(digits)
    if number and len(figures.groups) > 3 and cue_before(text, figures.start) is Cue.MEASURE:
        return number if _starts_with_country_code(figures, number) else None
    return number


def read_without_plus(text: Text, figures: Figures, region: str) -> str | None:
    digits = figures.digits
    exit_code = re.match("(?:00|011)(?=[1-9])" if region in ("US", "CA") else "00(?=[1-9])", digits)
    if exit_code and figures.typed.startswith(exit_code[0]):
        number = _international(digits[exit_code.end() :])
        return number if number and _is_dialled_abroad(text, figures, number) else None
    if _BRACKETED_AREA_CODE.fullmatch(figures.typed):
        return parse_phone(digits, "US")
    if _is_national(digits, region):
        return parse_phone(digits, region) if _is_meant_as_phone(text, figures, region) else None
    return _without_prefix(text, figures, region) or _from_elsewhere(text, figures)


def _from_elsewhere(text: Text, figures: Figures) -> str | None:
    abroad = next((each for each in _ELSEWHERE if each.digits.fullmatch(figures.digits)), None)
    if not abroad or not _is_meant_as_foreign_phone(text, figures, abroad):
        return None
    number = parse_phone(figures.digits, abroad.region)
    # With no leading zero to go by, the area code must exist.
    return number if number and (figures.digits[0] == "0" or _is_assigned(number)) else None


def _is_meant_as_foreign_phone(text: Text, figures: Figures, abroad: Abroad) -> bool:
    start, is_grouped = figures.start, len(figures.groups) > 1
    if is_grouped and not _has_usual_groups(figures, abroad.region):
        return False
    if follows_phone_word(text, start) or is_under_phone_heading(text, start):
        return True
    is_someones = is_grouped and follows_a_person(text, start, start + len(figures.typed))
    is_telling = is_someones or bool(abroad.telling_form.fullmatch(figures.typed))
    return is_telling and _is_meant_as_phone(text, figures, abroad.region)


def _is_dialled_abroad(text: Text, figures: Figures, number: str) -> bool:
    cue = cue_before(text, figures.start)
    # No reference sets a country's code apart, and then has a number of that country.
    if cue is Cue.PHONE or (cue is not Cue.MEASURE and _starts_with_country_code(figures, number)):
        return True
    is_long = len(figures.digits) > 11 and "00000" not in figures.digits
    return cue is Cue.NONE and is_long and not follows_number_sign(text, figures.start)


def _starts_with_country_code(figures: Figures, number: str) -> bool:
    first = next(group for group in figures.groups if group != "00")
    codes = map(int, FRENCH_CODES) if french_digits(number) else [phonenumbers.parse(number).country_code]
    return " " in figures.typed and int(first) in codes


def _international(digits: str) -> str | None:
    number = parse_phone(f"+{digits}", "ZZ")
    # Where lengths vary, a short number must be in a real range: "+49 120 000" is a gain in a report.
    return number if number and (len(number) > 11 or _is_assigned(number)) else None


def _is_assigned(number: str) -> bool:
    return phonenumbers.is_valid_number(phonenumbers.parse(number))


def _is_national(digits: str, region: str) -> bool:
    if plan := _PLANS.get(region):
        return bool(plan.digits.fullmatch(digits))
    number = parse_phone(digits, region)
    return bool(number and _is_assigned(number))


def _is_meant_as_phone(text: Text, figures: Figures, region: str) -> bool:
    cue = cue_before(text, figures.start)
    if cue is Cue.PHONE:
        return True
    if _MOBILE_IN_PAIRS.fullmatch(figures.typed):
        return not (cue is Cue.MEASURE and _steps_are_within(20, figures.groups))
    if cue is not Cue.NONE or is_series(figures.groups):
        return False
    if len(figures.groups) > 1:
        are_round = all(group.endswith("0") and group[0] != "0" for group in figures.groups)  # 250 300 4500
        return not are_round and _has_usual_groups(figures, region)
    # A leading zero tells unbroken digits from an amount or a timestamp. Senegal has none to go by.
    is_no_amount = figures.typed[0] == "0" or (region == "SN" and not figures.typed.endswith("0"))
    return is_no_amount and not follows_number_sign(text, figures.start)


def is_series(groups: list[str]) -> bool:
    """Measurements, sizes or weeks: figures that vary little or by equal steps, or many that go one way."""
    if len(groups) < 5 or len({len(group) for group in groups}) > 1 or len(groups[0]) == 1:
        return False
    steps = {int(later) - int(earlier) for earlier, later in pairwise(groups)}
    goes_one_way = len(groups) > 5 and (min(steps) > 0 or max(steps) <= 0)
    return len(steps) == 1 or goes_one_way or _steps_are_within(7, groups)


def _steps_are_within(limit: int, groups: list[str]) -> bool:
    return all(abs(int(later) - int(earlier)) <= limit for earlier, later in pairwise(groups))


def _has_usual_groups(figures: Figures, region: str) -> bool:
    gaps = [gap.strip() for gap in re.findall(r"\D+", figures.typed) if ")" not in gap and "(" not in gap]
    if len(set(gaps[1:])) > 1 or _BELGIAN_COMPANY_NUMBER.fullmatch(figures.typed):
        return False
    if plan := _PLANS.get(region):
        return bool(plan.sizes.fullmatch(figures.sizes))
    return figures.typed[0] == "0" or not _THOUSANDS.fullmatch(figures.sizes)


def _without_prefix(text: Text, figures: Figures, region: str) -> str | None:
    """Links and spreadsheets drop the plus or the zero: wa.me/33639981247, "Mobile: 639981247"."""
    digits = figures.digits
    if digits[0] == "0":
        return None
    is_named = follows_phone_word(text, figures.start) or is_under_phone_heading(text, figures.start)
    if is_named and _is_national(f"0{digits}", region):
        return parse_phone(f"0{digits}", region)
    if len(digits) <= 10 or not (is_named or _is_french_style(text, figures)):
        return None
    return _international(digits)


def _is_french_style(text: Text, figures: Figures) -> bool:
    """33 6 39 98 12 47. With no word to say so, only the codes of the countries that write it this way."""
    return (
        bool(_PAIRS_AFTER_CODE.fullmatch(figures.typed))
        and cue_before(text, figures.start) is not Cue.MEASURE
    )
