"""The words for what locks, and whether a "code" is one that unlocks rather than a postcode or a discount."""

import re

from office.guard.text import Text

# What has a code by its nature, and so may stand for it.
CODED_LOCKS = r"""
      alarme? | cadenas | coffre-fort | boit(?:e|ier)[ ]a[ ]cle[fs]* | key(?:pad|[ ]?safe|[ ]?box)
    | lock[ ]?box | padlock | antivol | (?:(?<=bike[ ])|(?<=the[ ]))lock
"""
_LOCKS = r"""
      portes?|portail|portillon|alarme?|coffre|cadenas|interphone|immeuble|grille|rideau|serrure|clavier
    |garage|(?:boit(?:e|ier)|armoire)[ ]a[ ]cle[fs]*|entree|ouverture|(?:de)?verrouillage|desarmement
    |(?:la|ma|sa)[ ]carte|carte[ ](?:bleue|bancaire|sim)|cb|tpe
    |(?:du|le)[ ](?:local|telephone|portable|depot|parking|hall|casier)|la[ ](?:caisse|tablette|reserve|cave)
    |doors?|gate|safe|(?:pad|un)?lock(?:er|box)?|key[ ]?(?:pad|box|safe)|entry|entrance|access|security
    |building|intercom|disarm|voicemail|shutter|shed|barrier|(?:cash|key)[ ](?:box|tin|drawer|cabinet)
    |the[ ](?:till|tablet|stockroom|storeroom|office)|ipad|iphone|laptop|ordi(?:nateur)?|sim|repondeur
    |antivol|boitier|boite[ ]aux[ ]lettres|badgeuse|acces|buzzer
    |carte[ ](?:essence|carburant|gazole)|(?:fuel|debit|credit)[ ]card
"""
# "Code" alone says nothing: something that locks must be near.
LOCK = re.compile(rf"(?<![a-z])(?: {_LOCKS} | saisir|saisissez|tape[rz]|compose[rz] )(?![a-z])", re.VERBOSE)
OPENING = re.compile(
    rf"""(?<![a-z])(?: {_LOCKS} | digicode | r?entrer | ouvrir | acceder | deverrouiller
    | (?:se|vous)[ ]connecter | (?:get|log|sign)[ ]in | to[ ](?:open|enter) )(?![a-z])""",
    re.VERBOSE,
)
UNLOCKING = re.compile(
    rf"""(?<![a-z])(?:
      (?: open | unlock | (?:dis|des)?arm | (?:un)?set | (?:turn|switch)[ ]off
        | ouvr | (?:de)?verrouill | (?:des)?activ | coup | arret | etein | enlev | mett )
      [a-z]{{0,3}} (?:[ ][a-z]{{1,8}}){{0,2}}? [ ](?:l')?(?:{_LOCKS})
    | to[ ](?:get[ ]in|disarm) | pour[ ](?:r?entrer|desarmer|deverrouiller) | alarm[ ]off
    | (?:{_LOCKS})[ ]s'ouvre
    )(?![a-z])""",
    re.VERBOSE,
)
OTHER_CODE = re.compile(
    r"""(?<![a-z])(?:
      postal|promo\w*|reduc\w*|remise|cadeau|fidelite|parrain\w*|client|article|produit|barres?|ape|naf|insee
    |douan\w+|couleur|ral|erreur|source|guichet|code[ ]banque|comptable|tarif\w*|ref(?:erence)?s?
    |post|zip|discount|coupon|gift|product|item|error|status|colou?r|area|country|sort|tax|hs|qr|sku|early
    |asset|inventory|inventaire|catalogue|fault|(?<!par[ ])defaut|booking|paint|dress|gamme|porte-cle[fs]*
    )(?![a-z])""",
    re.VERBOSE,
)

_THE_CODE = re.compile(r"\b(?:the|le)(?: new| nouveau)? $")
_GIVEN_OR_ASKED = re.compile(
    r" (?:is|est|c'?est|c) (?:le )?\d[\dA-D#*]*+(?! (?:lines|lignes))|(?: stp| svp| please)?[ ?]*\n"
)
_KEYS_OF_A_DOOR = re.compile(r"[ :]{1,3}(?:\d{2,3}[AB]\d{2}|\d{4,6}#)(?![\w-])")
_FIGURES = re.compile(r"(?: \d)?[ :]{1,3}(?P<code>[\dA-D#*]{4,8})(?!\w)")
_ADDRESS = re.compile(r"\b(?:etage|escalier|bat(?:iment)?|rue|avenue|impasse|floor|flat)\b")
_QUALIFIED = re.compile(r", [a-z]+ $")
_USER_NAME = re.compile(r"(?:identifiant|login)[ :]+\S+ ?[,/-] $")
# These name a secret only right beside the word: "admin code", but not "admin fee code".
_PRIVILEGE = r"""\b(?:
    admin|manager|supervis(?:eu|o)r|override|parental|annulation|2fa|verification|(?:photo)?copi(?:er|eu\w+)
)\b"""
_PRIVILEGE_BEFORE = re.compile(rf"{_PRIVILEGE}[ ]$", re.VERBOSE)
_PRIVILEGE_AFTER = re.compile(
    rf"(?:[ ](?:de|du|pour|for|la|le|the)){{0,2}}[ ](?:l')?{_PRIVILEGE}", re.VERBOSE
)
_PADLOCK = re.compile("cadenas|padlock|comb[io]")


def unlocks(text: Text, start: int, end: int) -> bool:
    """Judge the word "code", or a word for it, that stands between two positions."""
    before = text.before(start, 45)
    after = re.split(r"[\n:=.,]", text.folded[end : end + 45], maxsplit=1)[0]
    if OTHER_CODE.search(f"{before[-14:]} {after[:20]}"):
        return False
    return bool(
        LOCK.search(f"{before} {after}")
        or _PRIVILEGE_BEFORE.search(before)
        or _PRIVILEGE_AFTER.match(after)
        or (_THE_CODE.search(before) and _GIVEN_OR_ASKED.match(text.plain, end))
        or _KEYS_OF_A_DOOR.match(text.plain, end)
        or _ends_an_address_or_login(text, before, end)
    )


def _ends_an_address_or_login(text: Text, before: str, end: int) -> bool:
    if not (figures := _FIGURES.match(text.plain, end)):
        return False
    is_in_an_address = _ADDRESS.search(before + text.sentence_after(end)) and not _QUALIFIED.search(before)
    is_postcode = len(figures["code"]) == 5 and figures["code"].isdigit()
    return bool(_USER_NAME.search(before) or (is_in_an_address and not is_postcode))


def is_of_a_padlock(text: Text, start: int, end: int) -> bool:
    return bool(_PADLOCK.search(text.folded, max(0, start - 10), end + 12))
