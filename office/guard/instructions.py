"""Codes with no label at all, in a sentence that says how to get in: "tapez 4471", "opens with 4471"."""

import re
from collections.abc import Iterator

from office.guard import values
from office.guard.findings import Hit
from office.guard.labels import OPENING, OTHER_CODE
from office.guard.text import Text

# Figures are rarer than verbs, so the search starts from them.
_FIGURES = re.compile(r"\d(?:[ .A-D-]?\d){2,}+")
_VERB = re.compile(
    r"""\b(?: tape[rsz]? | compose[rz]? | saisi(?:r|ssez) | entrez | faites | type | enter | press
        | (?:key|punch)[ ]in
        | (?:open|unlock|disarm|ouvr|deverrouill|desarm|desactiv)[a-z]{0,4} (?:[ ][a-z']{1,12}){0,3}?
          [ ](?:with|using|avec) )
    (?=[ :]\D{0,24}$)""",
    re.VERBOSE,
)
_VALUE = re.compile(
    r"""(?:[ :]{1,3}(?:le|the|code|simplement|juste?|ensuite|alors)\b){0,3} [ :«"`']{1,5}
    (?P<value> \d{1,4}(?:[ ]\d{1,4}){1,3}\b | [^\s"`»']{3,39}[^\s"`»'.,;)] )""",
    re.VERBOSE,
)
_SENTENCE_END = re.compile(r'[.!?](?:\s|$)|\n|",')
_AFTER_A_CODE = re.compile(
    r"""[ »"`']{0,3}(?: [\n.,;!(|<] | $ | (?:puis|et|then|and|after|apres|si|if|quand|when)\b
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
_ANY_ENTRY = re.compile("saisi|entre|enter|type|compos|fai")


def find_typed_codes(text: Text) -> Iterator[Hit]:
    for figures in _FIGURES.finditer(text.plain):
        for verb in _VERB.finditer(text.folded, max(0, figures.start() - 70), figures.start()):
            if typed := _VALUE.match(text.plain, verb.end()):
                yield from _code(text, verb[0], typed)


def _code(text: Text, verb: str, typed: re.Match[str]) -> Iterator[Hit]:
    value = typed["value"]
    lead = _SENTENCE_END.split(text.before(typed.start() - len(verb), 80))[-1]
    rest = _SENTENCE_END.split(text.folded[typed.end() : typed.end() + 80])[0]
    sentence = f"{lead} {rest}"
    follows = _AFTER_A_CODE.match(text.folded, typed.end())
    if not follows or _DATA_ENTRY.search(sentence) or OTHER_CODE.search(sentence):
        return
    if _EVERYDAY_VERB.fullmatch(verb) and not _START_OF_CLAUSE.search(lead):
        return
    opens_something = bool(OPENING.search(sentence) or re.search("lock|verrouill|arm", verb))
    if values.looks_like_pin(value):
        # With nothing to open, it could be a year, a menu's number or an operator's "#123#".
        is_plain_code = not (follows["place"] or values.is_year(value) or value[0] in "#*")
        if opens_something or (is_plain_code and not _ANY_ENTRY.match(verb)):
            yield Hit(typed.start("value"), "pin", value)
    elif opens_something and values.is_word_and_figures(value):
        yield Hit(typed.start("value"), "password", value)
