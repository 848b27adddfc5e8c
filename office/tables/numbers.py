"""Numbers and amounts as French, English and Swiss people write them."""

import re
from dataclasses import dataclass
from decimal import Decimal

from office.tables.regions import Habits

_CURRENCY_BY_SIGN = {
    "€": "EUR", "euro": "EUR", "euros": "EUR", "£": "GBP", "¥": "JPY", "fr.": "CHF", "sfr.": "CHF",
    "us$": "USD", "$us": "USD", "ca$": "CAD", "$ca": "CAD", "c$": "CAD", "a$": "AUD", "fcfa": "XOF",
}  # fmt: skip
_DOLLARS = {"USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN"}
# Not every ISO code: "ALL 12" and "TOP 10" are not amounts.
_CODES = "EUR|USD|GBP|CHF|CAD|AUD|NZD|SGD|HKD|MXN|JPY|CNY|INR|BRL|SEK|NOK|DKK|PLN|CZK|MAD|TND|DZD|XOF|XAF|XPF"
CURRENCY = rf"(?i:euros?|{_CODES}|FCFA|S?Fr\.|(?:US|CA|C|A)\$|\$(?: ?(?:US|CA))?|[€£¥])"

_NUMBER = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<before>{CURRENCY})? ?(?P<inner_sign>-?) ?"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?)(?P<exponent>[eE][-+][0-9]{1,3})?(?:[.,]--?)?"
    rf"(?P<last_sign>-?) ?(?P<after>{CURRENCY})?"
)
_DIGITS_BY_DECIMAL_MARK = {
    mark: re.compile(rf"(0?|[1-9]\d*|[1-9]\d{{0,2}}([ '{group}])\d{{3}}(?:\2\d{{3}})*)(?:[{mark}](\d+))?")
    for mark, group in [(".", ","), (",", ".")]
}
_PLAIN_SIGNS = str.maketrans("\u00a0\u202f\u2009’ʼ−–—０１２３４５６７８９．，－", "   ''---0123456789.,-")
# Other ways to write a sign or the cents, and the usual way for each.
_RESPELLINGS = [
    (re.compile(rf"({CURRENCY})? ?\( ?([^()]+?) ?\) ?({CURRENCY})?"), r"-\1\2\3"),
    (re.compile(r"(.*[.,]\d\d\D*?) ?D[RB]", re.IGNORECASE), r"-\1"),
    (re.compile(r"(.*[.,]\d\d\D*?) ?CR", re.IGNORECASE), r"\1"),
    (re.compile(r"(-?[\d ]*\d) ?€ ?(\d\d)"), r"\1,\2 €"),
]
_IDENTIFIER = re.compile(r"\d{12,}|\+[\d ]{8,}")  # a barcode, a company number, a phone
_MAX_LENGTH = 60
SHORTENED = re.compile(
    r"\d(?:[.,]\d+)?[eE](?:\+0|\+)?\d{1,2}"
)  # 6,4E+08: what a spreadsheet makes of a long code


@dataclass(frozen=True, slots=True)
class Reading:
    """What a text is worth with each decimal mark that fits it: "1,234" has two values, "1,5" has one."""

    by_decimal_mark: dict[str, int | float]
    sign: str
    sign_first: bool

    @property
    def is_ambiguous(self) -> bool:
        return len(set(self.by_decimal_mark.values())) > 1


def read_number(text: str) -> Reading | None:
    """None for what is no number, codes with a leading zero and long identifiers included."""
    if len(text) > _MAX_LENGTH or _IDENTIFIER.fullmatch(text := text.translate(_PLAIN_SIGNS)):
        return None
    if not (match := _NUMBER.fullmatch(text) or _NUMBER.fullmatch(_respelled(text))):
        return None
    sign = match["sign"] + match["inner_sign"] + match["last_sign"]
    if len(sign) > 1:
        return None
    values = {}
    for mark, pattern in _DIGITS_BY_DECIMAL_MARK.items():
        if parts := pattern.fullmatch(match["digits"]):
            whole = parts[1].replace(parts[2], "") if parts[2] else parts[1]
            exact = Decimal(f"{sign}{whole}.{parts[3] or 0}{match['exponent'] or ''}")
            number = float(exact)
            if Decimal(repr(number)) != exact:  # more digits than a JSON number keeps
                return None
            values[mark] = int(number) if number.is_integer() and abs(number) < 1e15 else number
    currency = match["before"] or match["after"] or ""
    return Reading(values, currency, bool(match["before"])) if values else None


def _respelled(text: str) -> str:
    return next((found.expand(usual) for way, usual in _RESPELLINGS if (found := way.fullmatch(text))), "")


def usual_decimal_mark(text: str, reading: Reading, habits: Habits) -> str:
    """The decimal mark to assume for "1,234" or "1.234" when nothing else in its column tells."""
    mark, other = (",", ".") if "," in text else (".", ",")
    is_english_amount = reading.sign_first and mark == ","
    is_foreign_amount = bool(reading.sign) and mark != habits.decimal_mark
    return other if mark == habits.group_mark or is_english_amount or is_foreign_amount else mark


def currency_code(sign: str, habits: Habits) -> str:
    if sign == "$":
        return habits.currency if habits.currency in _DOLLARS else "USD"
    if sign.upper() == "FCFA" and habits.currency == "XAF":
        return "XAF"
    return _CURRENCY_BY_SIGN.get(sign.lower().replace(" ", ""), sign.upper())
