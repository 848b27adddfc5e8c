"""Codes with no label at all, in a sentence that says how to get in: "tapez 4471", "opens with 4471"."""

import re
from collections.abc import Iterator

from office.guard import values
from office.guard.codes import CODED_LOCKS, OPENING, OTHER_CODE, UNLOCKING
from office.guard.findings import Hit
from office.guard.text import Text

# Figures are rarer than verbs, so the search starts from them.
_FIGURES = re.compile(r"[0-9](?:[ .A-D-]?\d){2,}+")
_VERB = re.compile(
    r"""(?: (?P<colon>(?=:)) | \b(?:
          tap(?:e[rsz]?|ant) | compos(?:e[rsz]?|ant) | saisi(?:r|ssez|ssant) | entrez | faites
        | typ(?:e|ing) | enter(?:ing)? | press(?:ing)? | (?:key|punch)(?:ing)?[ ]in
        | (?P<vague> us(?:e|ing) | put(?:[ ]in)? | dial | try
            | utilise[rsz]? | fai(?:re|s|sant) | met(?:s|tre|tez) )
        | (?: open | unlock | disarm | turn(?=.{1,16}off) | let(?=[ ]yourself)
            | ouvr | deverrouill | desarm | desactiv | coup(?=e[ ]avec) )
          [a-z]{0,4} (?:[ ][a-z']{1,12}){0,3}? [ ](?:with|using|avec) ) )
    (?=[ :]\D{0,24}$)""",
    re.VERBOSE,
)
_VALUE = re.compile(
    r"""(?:[ :]{1,3}(?:le|the|code|simplement|juste?|ensuite|alors)\b){0,3} [ :«"`']{1,5}
    (?P<value> \d{1,4}(?:[ ]\d{1,4}){1,3}\b | [^\s"`»']{3,39}[^\s"`»'.,;)] )""",
    re.VERBOSE,
)
_AFTER_A_CODE = re.compile(
    r"""[ »"`']{0,3}(?: [\n.,;!(|<+] | $ | (?:puis|et|then|and|after|apres|si|if|quand|when)\b
        | (?P<place> (?:sur|au|a|pour|avant|on|at|to|before|from)\b ) )""",
    re.VERBOSE,
)
# Other things that one types.
_DATA_ENTRY = re.compile(
    r"""\b(?:recherche\w*|search|champ|field|case|cell(?:ule)?|colonne|column|montant|amount|prix|price
    |quantit\w+|compte|account|joindre|appel\w*|call|poste|extension|standard|solde|panier|cart)s?\b|\d,\d\d""",
    re.VERBOSE,
)
# "Type" and "enter" give an order only at the start of a clause: not in "door type 2040".
_EVERYDAY_VERB = re.compile("type|enter")
_START_OF_CLAUSE = re.compile(r"""(?:^\W*|[,.:;"]|\b(?:then|and|just|to|you|please|simply))[ ]*$""")
_ON_A_LOCK = re.compile(rf"[ ](?:sur|on|into)[ ](?:le|the)[ ](?:{CODED_LOCKS}|clavier|digicode)", re.VERBOSE)
_ANY_ENTRY = re.compile("saisi|entre|enter|type|compos|fai")


def find_typed_codes(text: Text) -> Iterator[Hit]:
    for figures in _FIGURES.finditer(text.plain):
        for verb in _VERB.finditer(text.folded, max(0, figures.start() - 70), figures.start()):
            if typed := _VALUE.match(text.plain, verb.end()):
                yield from _code(text, verb, typed)


def _code(text: Text, instruction: re.Match[str], typed: re.Match[str]) -> Iterator[Hit]:
    verb, value = instruction[0], typed["value"]
    is_pin = values.looks_like_pin(value)
    if not is_pin and not values.is_word_and_figures(value):
        return
    lead, rest = text.sentence_before(instruction.start()), text.sentence_after(typed.end())
    sentence = f"{lead} {rest}"
    follows = _AFTER_A_CODE.match(text.folded, typed.end())
    if not follows or _DATA_ENTRY.search(sentence) or OTHER_CODE.search(sentence):
        return
    if _EVERYDAY_VERB.fullmatch(verb) and not _START_OF_CLAUSE.search(lead):
        return
    if instruction.lastgroup and not _says_how_to_unlock(instruction.lastgroup, lead, rest, value):
        return
    opens_something = bool(
        instruction.lastgroup or OPENING.search(sentence) or re.search("lock|let |verrouill|arm", verb)
    )
    if is_pin:
        # With nothing to open, it could be a year, a menu's number or an operator's "#123#".
        is_plain_code = not (follows["place"] or values.is_year(value) or value[0] in "#*")
        if opens_something or (is_plain_code and not _ANY_ENTRY.match(verb)):
            yield Hit(typed.start("value"), "pin", value)
    elif opens_something:
        yield Hit(typed.start("value"), "password", value)


def _says_how_to_unlock(opener: str, lead: str, rest: str, value: str) -> bool:
    """A colon, "use" or "faire" could bring any figure, so the sentence must be about unlocking."""
    if values.is_year(value) or value.endswith("00"):
        return False
    if opener == "colon":
        return bool(re.search(r"\b(?:to|pour) ", lead) and UNLOCKING.search(lead))
    return bool(UNLOCKING.search(f"{lead} {rest}") or _ON_A_LOCK.match(rest))
