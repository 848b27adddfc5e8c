"""The words, in French and English, that announce a secret."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from office.guard.links import is_media_parameter, is_part_of_an_address
from office.guard.text import Text

# Every label starts with one of these. Plain letters keep the search through the whole text fast.
_STEM = re.compile(
    r"""a(?:pi|cc(?:es|ount)|uth|larm) | b(?:earer|asic)
    | c(?:o(?:d|mbina|mpte|nne[cx]|ffre)|v[vc]|rypto|le(?![ar])|redential|adenas)
    | digicode | identifiant | jeton | key | lo(?:g.?in|ckbox) | m(?:ots?.?de|dp|\.d\.p) | nip
    | p(?:ass|w|sk|hrase|in|uk) | s(?:ecret|eed|ess|ig=) | token | w(?:i.?fi|lan|pa)""",
    re.VERBOSE,
)
_LABEL = re.compile(
    r"""(?:
      (?P<recovery_code>
          codes?[ _](?:de[ _])?(?:secours|recuperation|sauvegarde|restauration)
        | (?:cle|phrase)[ ]de[ ]recuperation | seed[ ](?:phrase|words)
        | (?:(?<=recovery[ _-])|(?<=recovery)|(?<=backup[ _-])|(?<=backup)|(?<=2fa[ ]))codes?
        | (?<=recovery[ _-])(?:key|phrase) )
    | (?P<passphrase> pass[ _-]?phrase | phrase[ _](?:de[ _]passe|secrete) )
    | (?P<password>
          pass(?:wor[dt]|wd)s? | pwd | mdp | m\.d\.p\.? | mots?[ _-]?de[ _-]?passe | psk
        | (?:cle|code)[ _](?:du[ ])?(?:wi-?fi|wpa2?|wep|(?:de[ ]securite[ ])?reseau)
        | (?:(?<=wifi[ _])|(?<=wi-fi[ ])|(?<=wpa[ _])|(?<=wpa2[ ])|(?<=network[ ]))(?:key|code) )
    | (?P<login> log[ -]?ins? | identifiants? | credentials | access? )
    | (?P<wifi> wi[ -]?fi | wlan | wpa[23]? )
    | (?P<account> compte | account | connexion | connecter )
    | (?P<lock> alarme? | cadenas | coffre-fort | key(?:pad|[ ]?safe|[ ]?box) | lockbox )
    | (?P<card_code> cv[vc]2? | cryptogramme | code[ ]de[ ]securite | (?<=security[ ])code )
    | (?P<pin> pin(?:[ _]?code)? | nip | puk | digicodes? | passcode
        | codes?[ _](?:secret|confidentiel|pin|(?:d'|d_)?acces) )
    | (?P<short_password> passe? | pw )
    | (?P<code> codes? | combinaison | combination )
    | (?P<api_key>
          api[ _-]?(?:key|token|secret)s? | secret(?:[ _-]?(?:access[ _-]?)?key)?
        | token | jeton | bearer | (?<=[?&])sig(?==)
        | clef?s?[ _](?:d'|d_)?(?:api|acces|secrete|privee) | (?:(?<=2fa[ ])|(?<=otp[ _]))seed )
    | (?P<key> key | clef? | auth(?:orization)?(?=["']?[ ]?[:=]) | sess(?:ion)?id(?==) )
    | (?P<basic> basic )
    )""",
    re.VERBOSE,
)
_GLUED_PREFIX = re.compile(r"(?:pg|db|user|admin|root|auth|access|client|app|key|door)$")

_LOCKS = r"""
      portes?|portail|portillon|alarme?|coffre|cadenas|interphone|immeuble|grille|rideau|serrure|clavier
    |garage|boit(?:e|ier)[ ]a[ ]cle[fs]*|entree|ouverture|(?:de)?verrouillage|desarmement
    |(?:la|ma|sa)[ ]carte|carte[ ](?:bleue|bancaire|sim)|cb|tpe
    |(?:du|le)[ ](?:local|telephone|portable|depot|parking|hall|casier)|la[ ](?:caisse|tablette|reserve|cave)
    |doors?|gate|safe|(?:pad|un)?lock(?:er|box)?|key[ ]?(?:pad|box|safe)|entry|entrance|access|security
    |building|intercom|disarm|voicemail|shutter
"""
# "Code" alone says nothing: something that locks must be near.
LOCK = re.compile(rf"(?<![a-z])(?: {_LOCKS} | saisir|saisissez|tape[rz]|compose[rz] )(?![a-z])", re.VERBOSE)
OPENING = re.compile(
    rf"""(?<![a-z])(?: {_LOCKS} | digicode | r?entrer | ouvrir | acceder | deverrouiller
    | (?:se|vous)[ ]connecter | (?:get|log|sign)[ ]in | to[ ](?:open|enter) )(?![a-z])""",
    re.VERBOSE,
)
OTHER_CODE = re.compile(
    r"""(?<![a-z])(?:
      postal|promo\w*|reduc\w*|remise|cadeau|fidelite|parrain\w*|client|article|produit|barres?|ape|naf|insee
    |douan\w+|couleur|ral|erreur|source|guichet|code[ ]banque|comptable|tarif\w*|ref(?:erence)?s?
    |post|zip|discount|coupon|gift|product|item|error|status|colou?r|area|country|sort|tax|hs|qr|sku|early
    |booking|paint|dress|gamme|porte-cle[fs]*
    )(?![a-z])""",
    re.VERBOSE,
)
_NOT_SECRET_KEY = re.compile(
    r"""(?:public|publishable|site|anon|page|next|cursor|continuation|sync|csrf|xsrf|idempotency|cache
    |primary|foreign|sort|partition|design|verification|beacon|record|issue|project|object|row|ssh|host|cart
    |tracking|dedup\w*)[\W_]{0,6}(?:api[ _]?)?$""",
    re.VERBOSE,
)
_PASS_AS_A_WORD = re.compile(r"(?:boarding|day|season|ski|guest|event|se|me|my)[ _]$")
WIFI = re.compile(r"wi[ -]?fi|wlan|wpa|ssid|(?:reseau|network) ?:|(?:\bla |live|free|\bb|mdp )box\b")
_PIN_AS_A_WORD = re.compile(
    r"s?[ ](?:the|an?|it|this|that|your|our|to|them|badges?|maritime|massif|\d+[ ]?(?:x|mm))\b"
)


class Label(NamedTuple):
    start: int
    end: int
    family: str  # the name of a group in _LABEL


def find_labels(text: Text) -> Iterator[Label]:
    end = 0
    for stem in _STEM.finditer(text.folded):
        if stem.start() >= end and (match := _LABEL.match(text.folded, stem.start())):
            label = Label(*match.span(), match.lastgroup or "")
            if not _is_whole_word(text, label) or _belongs_to_a_link(text, label):
                continue
            label = _near_wifi(text, label)
            if _is_meant(text, label):
                end = label.end
                yield label


def _is_whole_word(text: Text, label: Label) -> bool:
    """A capital starts a word too, as in smtpPassword."""
    plain, (start, end, _) = text.plain, label
    if plain[end : end + 1].isalpha() and not (plain[end].isupper() and plain[end - 1].islower()):
        return False
    if start == 0 or not plain[start - 1].isalnum():
        return True
    is_camel_case = plain[start].isupper() and plain[start - 1].islower()
    return is_camel_case or bool(_GLUED_PREFIX.search(text.before(start, 6)))


def _belongs_to_a_link(text: Text, label: Label) -> bool:
    return is_part_of_an_address(text, label.start, label.end) or is_media_parameter(text, label.start)


def _near_wifi(text: Text, label: Label) -> Label:
    """Beside the word "wifi" or under it, a password, a code or a key is the network's."""
    if label.family not in ("password", "short_password", "code", "key"):
        return label
    rest_of_line = text.folded[label.end : label.end + 20].partition("\n")[0]
    if not WIFI.search(text.folded, max(0, label.start - 80), label.end + len(rest_of_line)):
        return label
    if label.family == "password":
        return label._replace(family="wifi_password")
    is_another = OTHER_CODE.search(text.before(label.start, 8) + " " + rest_of_line) or (
        label.family == "code" and _opens_a_lock(text, label)
    )
    return label if is_another else label._replace(family="wifi_code")


def _is_name_of_a_field(text: Text, label: Label) -> bool:
    """In data and code, a bare "key" identifies a row."""
    is_bare = not re.search(r"[\w?&][ _-]?$", text.before(label.start, 6).removesuffix("data-"))
    return is_bare and text.folded.startswith(('key"', "key'", "key:", "key=", "key |", 'cle"'), label.start)


def _opens_a_lock(text: Text, label: Label) -> bool:
    before = text.before(label.start, 45)
    after = re.split(r"[\n:=.,]", text.folded[label.end : label.end + 45], maxsplit=1)[0]
    if OTHER_CODE.search(f"{before[-14:]} {after[:20]}"):
        return False
    is_the_code = before.endswith(("the ", "le ")) and re.match(r" (?:is|est) (?:le )?\d", after)
    return bool(is_the_code or LOCK.search(f"{before} {after}"))


def _is_meant(text: Text, label: Label) -> bool:
    match label.family:
        case "code":
            return _opens_a_lock(text, label)
        case "key" if _is_name_of_a_field(text, label) or text.plain.startswith(("--", " BLOCK"), label.end):
            return False
        case "key" | "api_key":
            return not _NOT_SECRET_KEY.search(text.before(label.start, 22))
        case "pin":
            is_in_capitals = text.plain[label.start + 1].isupper()
            return is_in_capitals or not _PIN_AS_A_WORD.match(text.folded, label.start + len("pin"))
        case "short_password":
            return not _PASS_AS_A_WORD.search(text.before(label.start, 9))
        case "basic":
            return "authorization" in text.before(label.start, 24)
    return True
