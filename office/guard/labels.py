"""The words, in French and English, that announce a secret."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from office.guard.codes import CODED_LOCKS, OTHER_CODE, unlocks
from office.guard.links import is_media_parameter, is_part_of_an_address
from office.guard.text import Text

# Every label starts with one of these. Plain letters keep the search through the whole text fast.
_STEM = re.compile(
    r"""a(?:pi|cc(?:es|ount)|uth|larm|ntivol) | b(?:earer|asic|oit)
    | c(?:o(?:d|mb[io]|mpte|nne[cx]|ffre)|v[vc]|rypto|le(?![ar])|red|adenas)
    | digi | identifiant | jeton | key | lo(?:g.?in|ck.?box) | m(?:ot?s?.?(?:de|2)|dp|\.d\.p|emorable) | nip
    | p(?:a(?:s[sw]|dl)|/?w|s[ksw]|hrase|in|uk) | reponse | s(?:ec(?:ret|urity)|eed|ess|ig(?:=|n.in))
    | token | w(?:i.?fi|lan|pa)""",
    re.VERBOSE,
)
_LABEL = re.compile(
    rf"""(?:
      (?P<recovery_code>
          codes?[ _](?:de[ _])?(?:secours|recuperation|sauvegarde|restauration)
        | (?:cle|phrase)[ ]de[ ]recuperation | seed[ ](?:phrase|words)
        | (?:(?<=recovery[ _-])|(?<=recovery)|(?<=backup[ _-])|(?<=backup)|(?<=2fa[ ]))codes?
        | (?<=recovery[ _-])(?:key|phrase) )
    | (?P<passphrase> pass[ _-]?phrase | phrase[ _](?:de[ _]passe|secrete) )
    | (?P<password>
          pa?s*(?:[ ](?=word))?w(?:or[dt]|r?o?d)s? | p(?:ass|s|/)?w | mdp | m\.d\.p\.?
        | mot?s?[ _-]?(?:de|2)[ _-]?pas(?:s+e?|e)s? | psk
        | (?:security|secret)[ ]answer | memorable[ ]word | reponse[ ](?:a[ ]la[ ]question[ ])?secrete
        | (?:cle|code)[ _](?:du[ ])?(?:wi-?fi|wpa2?|wep|(?:de[ ]securite[ ])?reseau)
        | (?:(?<=wifi[ _])|(?<=wi-fi[ ])|(?<=wpa[ _])|(?<=wpa2[ ])|(?<=network[ ]))(?:key|code) )
    | (?P<login> log[ -]?ins? | identifiants? | cred(?:ential)?s )
    | (?P<access> access? )
    | (?P<wifi> wi[ -]?fi | wlan | wpa[23]? )
    | (?P<account> compte | account | connexion | sign[ -]in | connecte(?:r|-toi|z-vous) )
    | (?P<lock> {CODED_LOCKS} )
    | (?P<card_code> cv[vc]2? | cryptogramme | code[ ]de[ ]securite | (?<=security[ ])code )
    | (?P<pin> pin(?:[ _]?code)? | nip | puk | digi[ -]?codes? | passcode
        | codes?[ _](?:secret|confidentiel|personnel|pin|(?:d'|d_)?acces|de[ ]connexion) )
    | (?P<short_password> passe? )
    | (?P<code> codes? | combinaison | combination | combo )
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

# After these words comes a fact about the secret rather than the secret.
ABOUT = re.compile(
    r"""(?<![a-z])(?:names?|nom|ids?|length|longueur|min|max|minimum|maximum|count|limit|budget|usage|expir\w*
    |ttl|hash\w*|hache\w*|url|uri|link|lien|path|file|fichier|hint|policy|politique|rules?|regles?|manager
    |gestionnaire|field|champ|label|format|pattern|regex|version|prefix|ref|reference|ticket|commit|checksum
    |fingerprint|empreinte|publique|public|publiable|publishable|idempotence|primaire|stored|kept|saved|usb
    |stocke\w*|range\w*|conserve\w*|error|erreur|date|page|strength|location|vault|sku|order|commande|facture
    |invoice|user(?:name)?|utilisateur|identifiant|ssid|provider|method|selector|class|icon|colou?r|width
    |fault|article|extension|size|review|sha256)(?![a-z])""",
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
        label.family == "code" and unlocks(text, label.start, label.end)
    )
    return label if is_another else label._replace(family="wifi_code")


def _is_name_of_a_field(text: Text, label: Label) -> bool:
    """In data and code, a bare "key" identifies a row."""
    is_bare = not re.search(r"[\w?&][ _-]?$", text.before(label.start, 6).removesuffix("data-"))
    return is_bare and text.folded.startswith(('key"', "key'", "key:", "key=", "key |", 'cle"'), label.start)


def _is_meant(text: Text, label: Label) -> bool:
    match label.family:
        case "code":
            return unlocks(text, label.start, label.end)
        case "key" if _is_name_of_a_field(text, label) or text.plain.startswith(("--", " BLOCK"), label.end):
            return False
        case "key" | "api_key":
            return not _NOT_SECRET_KEY.search(text.before(label.start, 22))
        case "pin":
            is_in_capitals = text.plain[label.start + 1].isupper()
            return is_in_capitals or not _PIN_AS_A_WORD.match(text.folded, label.start + len("pin"))
        case "password" if text.folded[label.start : label.end] in ("pw", "p/w"):
            return not re.search(r"\d ?$", text.before(label.start, 2))  # a rent, per week
        case "short_password":
            return not _PASS_AS_A_WORD.search(text.before(label.start, 9))
        case "basic":
            return "authorization" in text.before(label.start, 24)
    return True
