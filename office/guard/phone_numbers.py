"""Phone numbers, told from the other figures of a business by their grouping and the words before them."""

import re
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

import phonenumbers

from office.guard.findings import Hit
from office.guard.text import Text
from office.phones import parse_phone


class Plan(NamedTuple):
    """How a region's numbers are written at home: their digits, and the sizes of their usual groups."""

    digits: re.Pattern[str]
    groups: re.Pattern[str]


def _plan(digits: str, groups: str) -> Plan:
    return Plan(re.compile(digits), re.compile(groups))


_NORTH_AMERICA = _plan(r"1?[2-9]\d\d[2-9]\d{6}", "1?(?:334|37)")
_PLANS = {
    "FR": _plan(r"0[1-9]\d{8}", "[1-4][1-4]{2,9}|28|46"),
    "BE": _plan(r"04[5-9]\d{7}|0[1-9]\d{7}", "[2-4][2-4]{2,4}|46|27|36"),
    "CH": _plan(r"0[2-9]\d{8}", "[2-4][2-4]{2,4}|37"),
    "GB": _plan(r"0[1-3578]\d{9}|0[18]\d{8}", "[3-6][2-4]{2,3}|56|55|47|38|65|46"),
    "MA": _plan(r"0[5-8]\d{8}", "[2-4][2-4]{2,4}|46|28"),
    "SN": _plan(r"(?:7[015-8]|3[03])\d{7}", "2322|234|27|2223|2232|3222"),
    "US": _NORTH_AMERICA,
    "CA": _NORTH_AMERICA,
}
_SHORTEST, _LONGEST = 8, 19

_RUN = re.compile(r"[0-9](?:[ ./()·-]{0,3}+[0-9]){7,}")
_DATE_OR_TIME = re.compile(
    r"""(?<![0-9./+-])(?:
        [0-3]?\d(?P<mark>[./-])[0-3]?\d(?P=mark)(?:19|20)\d\d | (?:19|20)\d\d[./-][01]\d[./-][0-3]\d
        | \d\d/\d\d(?:/\d\d)?(?=[ ]) | [0-2]\d[.]?[0-5][05][ ]?-[ ]?[0-2]\d[.]?[0-5][05](?=[ ]?/|$)
    )(?![0-9]|[.-][0-9])""",
    re.VERBOSE,
)
_GROUP = re.compile(r"[0-9]+")
_CUE = re.compile(
    r"""(?<![a-z])(?:
        (?P<phone> tel|tels|(?:tele|cell)?phone[sd]?|phonenumber|telephoner|portable|port|mobile?|mob|cell|cellulaire|gsm
            |natel|fixe|fax|r?appel\w*|joindre|joignable|call\w*|ring|rang|dial|text|texto|sms|whatsapp|wa\.me|reach\w*
            |contact\w*|ligne|landline|msisdn|wave|orange[ ]money )
      | (?P<other> commande|cde|order|factures?|invoice|devis|quote|ref|reference|siret|siren|rcs|tva|vat|btw|bce|kbo|be
            |entreprise|enterprise|company|iban|rib|compte|account|acct|colis|parcel|suivi|tracking|isbn|ean|gtin|upc|sku
            |lot|serie|serial|contrat|contract|police|policy|dossier|ticket|code|id|ids|ninea|ice|neq|ein|utr|nhs|duns
            |transaction|paiement|payment|cheque|article|licen[cs]e|version|matricule|douan\w+|hs|ads|timestamp|po|bon
            |(?:n.|no|numero)[ ](?:de[ ])?client|customer[ ](?:no|number)|abonne|adherent|tirage|tailles?|sizes?|semaines? )
    )(?![a-z])""",
    re.VERBOSE,
)
_DRAWING = re.compile(r"""\b(?:d|points|viewbox|values|transform)=["'][^"']*$""")
_AMOUNT = re.compile(
    r"[,.]\d\d?[ ]?[€$]|[ ]?(?:[€$£%]|(?:f[ ]?cfa|cfa|xof|eur|euros?|usd|chf|mad|dhs?|dirhams?|francs?|f|km|kg)\b)",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(
    r"1234567|2345678|98765432|0?102030405|(\d)\1{6}$|(\d\d)\2{3}$|^\+1(?:555|[01])|611223344"
)


class Cue(Enum):
    PHONE = "phone"
    OTHER = "other"
    NONE = None


def find_phones(text: Text, region: str) -> Iterator[Hit]:
    for run in _RUN.finditer(text.plain):
        start, end = run.span()
        # Dates and times are blanked first, since a number often stands right beside one.
        figures = _DATE_OR_TIME.sub(lambda date: "#" * len(date[0]), run[0])
        if re.match(r"(?::\d|h\b|h\d)", text.folded[end : end + 2]):
            figures = re.sub(r"[ ]\d\d?$", "", figures)
        if re.search(r"\d[:h]$", text.before(start, 2)):
            figures = re.sub(r"^\d\d[ ]", "###", figures)
        for part in re.finditer(r"[0-9][^#]{6,}[0-9]", figures):
            groups = list(_GROUP.finditer(text.plain, start + part.start(), start + part.end()))
            yield from _numbers_among(text, groups, region)


def _numbers_among(text: Text, groups: list[re.Match[str]], region: str) -> Iterator[Hit]:
    """Read numbers one after the other. One stray figure may stand beside them; more make a table."""
    index, strays = 0, 0
    while index < len(groups) and strays <= 1:
        if found := _number_at(text, groups, index, region):
            number, after = found
            if not _PLACEHOLDER.search(number):
                yield Hit(groups[index].start(), "phone", number)
            index, strays = after, 0
        else:
            index += 1
            is_set_apart = index < len(groups) and groups[index].start() - groups[index - 1].end() > 1
            strays = 0 if is_set_apart else strays + 1


def _number_at(text: Text, groups: list[re.Match[str]], index: int, region: str) -> tuple[str, int] | None:
    """Return the number that starts at a group, and the index of the group after it."""
    start = groups[index].start()
    before = text.before(start, 8)
    has_plus = bool(re.search(r"(?<![\w+])\+[ (]?$|(?:tel|sms)\+$", before))
    if not has_plus and re.search(
        r"[a-z\d_#$€£]$(?<!tel)|\d[.-]$|\b[a-z]{2}\d\d $|[a-z]-$(?<!tel-)|(?<!\d\d)\d,$", before
    ):
        return None
    if index == 1 and not has_plus and re.search(r"[a-z]$", text.before(groups[0].start(), 1)):
        return None
    digits, readings = "", []
    for after, group in enumerate(groups[index : index + _LONGEST], index + 1):
        digits += group[0]
        if len(digits) > _LONGEST:
            break
        if len(digits) >= _SHORTEST and _ends_cleanly(text, groups, after):
            readings.append((digits, after))
    for digits, after in reversed(readings):
        if number := _read(text, groups[index:after], "+" + digits if has_plus else digits, region):
            return number, after
    return None


def _ends_cleanly(text: Text, groups: list[re.Match[str]], after: int) -> bool:
    end = groups[after - 1].end()
    if _AMOUNT.match(text.plain, end) or re.match(
        r"[a-wyz]\w?\b|[a-f\d]{3}|[.-]\d|-[a-f\d]{4}", text.folded[end : end + 5]
    ):
        return False
    # Two more groups of figures are a table, unless they are set apart or start the next number.
    rest = groups[after : after + 2]
    return (
        len(rest) < 2 or rest[0].start() - end > 1 or text.plain[end] == "/" or _starts_alike(groups, after)
    )


def _starts_alike(groups: list[re.Match[str]], after: int) -> bool:
    return len(groups) == 2 * after and groups[after][0][0] == groups[0][0][0] or len(groups[after][0]) > 4


def _read(text: Text, groups: list[re.Match[str]], digits: str, region: str) -> str | None:
    start = groups[0].start()
    typed = text.plain[start : groups[-1].end()]
    if digits.startswith("+"):
        return None if re.fullmatch(r"\d{1,3}\.\d{4,7}", typed) else _international(digits)
    if re.match(r"00[1-9]|011[2-9]" if _PLANS.get(region) is _NORTH_AMERICA else "00[1-9]", digits):
        is_dialled = len(digits) > 11 and (
            len(groups) > 2 or digits[2:4] in ("33", "32", "41", "44", "21", "22")
        )
        cue = _cue(text, start)
        if cue is Cue.PHONE or (is_dialled and cue is Cue.NONE):
            return _international("+" + digits[2 if digits[1] == "0" else 3 :])
        return None
    if _is_national(digits, region):
        cue = _cue(text, start)
        if cue is Cue.PHONE or (cue is Cue.NONE and _has_usual_form(groups, typed, region)):
            return parse_phone(digits, region)
    elif len(digits) > 10 and digits[0] != "0" and _is_just_after_phone_word(text, start):
        return _international("+" + digits)
    return None


def _international(dialled: str) -> str | None:
    number = parse_phone(dialled, "ZZ")
    # Where lengths vary, a short number must be in a real range: "+49 120 000" is a gain in a report.
    if number and (len(number) > 11 or phonenumbers.is_valid_number(phonenumbers.parse(number))):
        return number
    return None


def _is_national(digits: str, region: str) -> bool:
    if plan := _PLANS.get(region):
        return bool(plan.digits.fullmatch(digits))
    number = parse_phone(digits, region)
    return bool(number and phonenumbers.is_valid_number(phonenumbers.parse(number)))


def _has_usual_form(groups: list[re.Match[str]], typed: str, region: str) -> bool:
    """Whether the number needs no word to announce it. A leading zero tells it from an amount."""
    if len(groups) == 1:
        return typed[0] == "0"
    gaps = [gap.strip() for gap in re.findall(r"\D+", typed) if ")" not in gap and "(" not in gap]
    is_company_number = re.fullmatch(r"0\d{3}\.\d{3}\.\d{3}", typed)
    if len(set(gaps[1:])) > 1 or is_company_number:
        return False
    sizes = "".join(str(len(group[0])) for group in groups)
    if plan := _PLANS.get(region):
        return bool(plan.groups.fullmatch(sizes))
    return typed[0] == "0" or not re.fullmatch("[123]3+", sizes)


def _cue(text: Text, start: int) -> Cue:
    """What the nearest telling word says of the figures: on their line, or at the head of their column."""
    if _DRAWING.search(text.before(start, 200)):
        return Cue.OTHER
    before = text.before(start, 40)
    cues = list(_CUE.finditer(before))
    # "Commande de Nora, 06…" names no order number: a word for another number must come right before.
    if cues and (cues[-1]["phone"] or re.fullmatch(_FILLER, before[cues[-1].end() :])):
        return Cue(cues[-1].lastgroup)
    found = {cue.lastgroup for cue in _CUE.finditer(text.heading_above(start))}
    return Cue.PHONE if "phone" in found else Cue.OTHER if found else Cue.NONE


_FILLER = re.compile(
    r"(?:[\s:=#\"'`._/-]|n[°o]|num\w*|nr|est|is|client|fournisseur|bancaire|belge|interne|intracom\w*|du colis|d'\w+)*+"
)


def _is_just_after_phone_word(text: Text, start: int) -> bool:
    """Links and exports give the country code without its plus: wa.me/33639981122."""
    cues = list(_CUE.finditer(before := text.before(start, 24)))
    return bool(cues and cues[-1]["phone"] and _FILLER.fullmatch(before, cues[-1].end()))
