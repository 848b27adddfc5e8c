"""Codes noted beside what they open, without the word "code": "Portail : 4471A", "6204 opens the gate"."""

import re
from collections.abc import Iterator

from office.guard import values
from office.guard.codes import CODED_LOCKS, OTHER_CODE, UNLOCKING
from office.guard.findings import Hit
from office.guard.labels import ABOUT
from office.guard.mentions import ends_clause
from office.guard.text import Text

# Figures are rarer than doors, so the search starts from them.
_FIGURES = re.compile(r"[0-9](?:[\dA-DX-Z#*-]{2,11}+|(?: \d){3,7}+)(?![\w/])")
# Only a place may stand between a lock and its code: "gate takings" and "portail gris" are other subjects.
_NAMED = re.compile(
    rf"""(?<![a-z])
    (?: (?P<coded> {CODED_LOCKS} )
      | (?P<counted> coffre | (?<!gas[ ])safe | immeuble | interphone | intercom )
      | portail | portillon | (?<!to[ ])gate | (?P<room> (?<!a[ ])porte | (?<!to[ ])(?<!on[ ]the[ ])door ) )
    (?P<place> [ ](?:d[eu]s?[ ]|d'|for[ ]|on[ ]|at[ ]|by[ ]|to[ ]the[ ]|of[ ])[a-z' -]{{1,40}}?
      | [ ](?:arriere|avant|principale?|cochere|rue|cour|entree|entry
          |jardin|garage|velos?|bureau|boutique|atelier) )?
    (?P<tie> "?[ ]?[:=]
      | [ ](?:-|->|is(?:[ ]now|[ ]still)?|c'est(?:[ ]le)?|(?:is[ ])?set[ ]to|(?:est[ ])?reglee?[ ]sur) )?
    ,?[ ]["`(]?$""",
    re.VERBOSE,
)
# A door is also made, measured and sold, and an alarm wakes the baker.
_TRADE = re.compile(
    r"""(?<![a-z])(?:
      prix|price[sd]?|co[su]te?s?|devis|quote[sd]?|ht|ttc|vat|total|cash|especes|cheques?|stock|vendus?|sold
    |pose\w*|fitt\w+|install\w*|model\w*|serie|serial|numero|number|fault|defaut|panne
    |hauteur|largeur|height|width|wide|high
    )(?![a-z])""",
    re.VERBOSE,
)
_PRICE_OR_HOUR = re.compile(r"[1-9]\d*(?:[059]0|9[59])|0[3-9][0-5][05]")
_DATE_OR_RANGE = re.compile(r"[0-3]?\d-(?:0?\d|1[0-2])-\d\d|\d+-\d+")
_OPENS = re.compile(" (?:opens|unlocks|disarms|ouvre|deverrouille|desarme) ")
_START_OF_CLAUSE = re.compile(r'(?:^\W*|[,:] |"|\ble |\bcode )$')
_ROOM = re.compile(r"[A-D]\d{3}|\d{3}[A-D]")


def find_codes_of_locks(text: Text) -> Iterator[Hit]:
    for figures in _FIGURES.finditer(text.plain):
        start, end = figures.span()
        keys = text.plain[max(0, start - 2) : start]
        start -= len(keys) - len(keys.rstrip("ABCD#*"))
        code = text.plain[start:end]
        if not values.looks_like_pin(code) or values.is_year(code) or _ROOM.fullmatch(code):
            continue
        lead, rest = text.sentence_before(start), text.sentence_after(end)
        is_code = _opens_something(lead, rest) or (ends_clause(text, end) and _follows_its_lock(lead, code))
        if is_code and not _TRADE.search(f"{lead} {rest}"):
            yield Hit(start, "pin", code)


def _opens_something(lead: str, rest: str) -> bool:
    return bool(_OPENS.match(rest) and UNLOCKING.match(rest, 1) and _START_OF_CLAUSE.search(lead))


def _follows_its_lock(lead: str, code: str) -> bool:
    lock = _NAMED.search(lead)
    if not lock or _DATE_OR_RANGE.fullmatch(code) or _PRICE_OR_HOUR.fullmatch(code):
        return False
    if ABOUT.search(lock["place"] or "") or OTHER_CODE.search(lead, max(0, lock.start() - 10)):
        return False
    if not code.isdigit():
        return bool(lock["tie"] or not lock["room"] or code[-1] in "#*")
    if lock["coded"]:
        return bool(lock["tie"] or not lock["place"] or code[0] == "0")
    # A safe holds a sum of money, a building has an age, and a door has a round size.
    could_be_a_quantity = len(code) < 6 and (lock["counted"] or code[-1] in "05")
    is_a_field = '"' in lock[0]  # in a record, "gate" is a number or a count
    return bool(lock["tie"]) and not (could_be_a_quantity or is_a_field)
