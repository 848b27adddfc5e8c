"""Picks phone numbers out of runs of figures, which may also hold dates, times and postcodes."""

import re
from collections.abc import Iterator

from office.guard.cues import follows_phone_word, is_form_hint
from office.guard.dialling import Figures, is_series, read_after_plus, read_without_plus
from office.guard.findings import Hit
from office.guard.text import Text

Groups = list[re.Match[str]]

_FEWEST_DIGITS, _MOST_DIGITS = 8, 19
_RUN = re.compile(r"[0-9](?:[ ./()·_-]{0,3}+[0-9]){7,}")
_GROUP = re.compile(r"[0-9]+")
_DATE_OR_HOURS = re.compile(
    r"""(?<![0-9./+-])(?:
        [0-3]?\d(?P<mark>[./-])[0-3]?\d(?P=mark)(?:19|20)\d\d | (?:19|20)\d\d[./-][01]\d[./-][0-3]\d
        | (?<!\d[ ]\d\d[ ])[0-3]\d/[01]\d(?:/\d\d)?(?=[ ]) | (?<=[ ])[0-3]\d/[01]\d(?:/\d\d)?$
        | [0-2]\d[.]?[0-5][05][ ]?-[ ]?[0-2]\d[.]?[0-5][05](?=[ ]?/|$)
    )(?![0-9]|[.-][0-9])""",
    re.VERBOSE,
)
_PLUS = re.compile(r"(?:(?<![\w+\]])|tel|sms)\+[ (]?$")
_GLUED_BEFORE = re.compile(
    r"""(?: [a-z\d\#$€£](?<!tel) | \w_ | \d[.-] | \b0, | [ (:-]\.  # in a name or a longer number
          | \b[a-z]{2}\d\d[ ](?:[a-z]{4}[ ])?             # an IBAN
          | (?<![a-z]{3})[a-z]-(?<!tel-)                # FA-0412000587
    )$""",
    re.VERBOSE,
)
_GLUED_AFTER = re.compile(
    r"""[a-wyz]\w?\b | [a-f\d]{3} | (?!\.0\b)[._-]\d | -[a-f\d]{4} | [,.]\d\d?[ ]?\$
    | [ ]?(?:[$£%]|(?:f[ ]?cfa|cfa|xof|eur|euros?|usd|chf|mad|dhs?|dirhams?|francs?)\b)
    | [ ]?(?:°|(?:[kcm]m|[km]g|[cm]l|kwh|db|px|litres|metres|grammes|degres|unite?s)\b)
    | [ ](?:janvier|fevrier|mars|avril|mai|juin|juillet|aout|(?:septem|octo|novem|decem)bre)\b""",
    re.VERBOSE,
)
_EUROS = re.compile(r"(?:[,.]\d\d?)?[ ]?€")
_PLACEHOLDER = re.compile(
    r"1234567|2345678|98765432|102030405|611223344|(\d)\1{6}$|(\d\d)\2{3}$|^\+1(?:555|[01])"
)

# Enough in a form's hint. Elsewhere, these could be someone's.
_SAMPLE = re.compile(r"(?:123456|01020304|10203040|0000)$")


def find_phones(text: Text, region: str) -> Iterator[Hit]:
    for run in _RUN.finditer(text.plain):
        start = run.start()
        for part in re.finditer(r"[0-9][^#]{6,}[0-9]", _without_dates(text, run)):
            groups = list(_GROUP.finditer(text.plain, start + part.start(), start + part.end()))
            if not _is_long_series(text, groups):
                yield from _numbers_among(text, groups, region)


def _is_long_series(text: Text, groups: Groups) -> bool:
    """More figures than a number has, some of which would read as one."""
    start = groups[0].start()
    if len(groups) <= 5 or _PLUS.search(text.before(start, 12)) or follows_phone_word(text, start):
        return False
    return is_series([group[0] for group in groups])


def _without_dates(text: Text, run: re.Match[str]) -> str:
    """Blank with "#" the dates in a run, and the halves of times (14h30, 14:30) at its ends."""
    figures = _DATE_OR_HOURS.sub(lambda date: "#" * len(date[0]), run[0])
    figures = re.sub(r"(?<=\d{8})\.0$", "", figures)  # a spreadsheet took the number for a quantity
    if re.match(r":\d|h\b|h\d", text.folded[run.end() : run.end() + 2]):
        figures = re.sub(r"[ ]\d\d?$", "", figures)
    if re.fullmatch(r"\d[:h]", text.before(run.start(), 2)):
        figures = re.sub(r"^\d\d[ ]", "###", figures)
    return figures


def _numbers_among(text: Text, groups: Groups, region: str) -> Iterator[Hit]:
    """Read numbers one after the other. One stray figure may stand beside them; more make a table."""
    index, strays = 0, 0
    while index < len(groups) and strays <= 1:
        if found := _number_at(text, groups, index, region):
            number, after = found
            is_sample = _SAMPLE.search(number) and is_form_hint(text, groups[index].start())
            if not (is_sample or _PLACEHOLDER.search(number)):
                yield _hit(text, groups[index].start(), groups[after - 1].end(), number)
            index, strays = after, 0
        else:
            index += 1
            strays = 0 if _is_set_apart(groups, index) else strays + 1


def _hit(text: Text, start: int, end: int, number: str) -> Hit:
    """Takes in the plus and the opening bracket, which are part of the number as it is typed."""
    opening = r"(?:\(?\+[ ]?|\+?[ ]?\()$" if ")" in text.plain[start:end] else r"\+[ ]?$"
    lead = re.search(opening, text.before(start, 3))
    return Hit(start - len(lead[0].lstrip()) if lead else start, "phone", number, end)


def _number_at(text: Text, groups: Groups, index: int, region: str) -> tuple[str, int] | None:
    """Return the longest number that starts at a group, and the index of the group after it."""
    start = groups[index].start()
    before = text.before(start, 12)
    has_plus = _PLUS.search(before)
    if not has_plus and _GLUED_BEFORE.search(before):
        return None
    for after in reversed(_possible_ends(text, groups, index)):
        typed = text.plain[start : groups[after - 1].end()]
        figures = Figures(start, typed, [group[0] for group in groups[index:after]])
        if number := read_after_plus(text, figures) if has_plus else read_without_plus(text, figures, region):
            return number, after
    return None


def _possible_ends(text: Text, groups: Groups, index: int) -> list[int]:
    ends, length = [], 0
    for after, group in enumerate(groups[index : index + _MOST_DIGITS], index + 1):
        length += len(group[0])
        if not _FEWEST_DIGITS <= length <= _MOST_DIGITS:
            continue
        is_glued = _GLUED_AFTER.match(text.folded, group.end()) or _EUROS.match(text.plain, group.end())
        if not is_glued and not _is_amid_a_table(text, groups, index, after):
            ends.append(after)
    return ends


def _is_amid_a_table(text: Text, groups: Groups, index: int, after: int) -> bool:
    """Whether two or more groups follow that are not another number of the same shape."""
    if len(groups) - after < 2 or _is_set_apart(groups, after) or text.plain[groups[after - 1].end()] == "/":
        return False
    size = after - index
    is_list = (len(groups) - after) % size == 0 and len(groups) <= 6 * size
    first, second = groups[index][0], groups[after][0]
    return not (is_list and len(first) == len(second) and (first[0] == "0") == (second[0] == "0"))


def _is_set_apart(groups: Groups, index: int) -> bool:
    return index < len(groups) and groups[index].start() - groups[index - 1].end() > 1
