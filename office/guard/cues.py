"""What the words around a run of figures or an address say that it is."""

import re
from enum import Enum

from office.guard.text import Text


class Cue(Enum):
    PHONE = "phone"
    IDENTIFIER = "identifier"
    MEASURE = "measure"
    NONE = "none"


_CUE = re.compile(
    r"""(?<![a-z])(?:
        (?P<phone> tels? | (?:tele|cell)?phone(?:[sdr]|number)? | portable | port | mobile | mob | gsm
            | cell(?:ulaire)? | natel | fixe | fax | ligne | landline | msisdn | r?appel\w* | joindre
            | joignable | call\w* | r[ia]ng | dial | reach\w* | contact\w* | texto? | (?<!\.)txt | ph | sms
            | voicemail | whatsapp | wa\.me | wave | orange[ ]money | (?:son|mon|leur)[ ]n(?:umero|°)
            | (?:her|his|their|my)[ ]number(?:'s)? | number[ ]for[ ](?:her|him) )
      | (?P<identifier>
            # Sales
              commande | cde | order | factures? | invoice | devis | quote | ref | reference | po | contrat
            | contract | police | policy | dossier | case | ticket | abonne | adherent | customer[ ]no
            | n(?:°|o|umero)[ ](?:de[ ])?client | montant | total | amount | q[1-4] | fy\d*
            # Registers and banks
            | siret | siren | rcs | tva | vat | btw | bce | kbo | be | entreprise | enterprise | company
            | ninea | ice | neq | ein | utr | nhs | duns | licen[cs]e | matricule | iban | rib | compte
            | finess | agrement | account | acct | cheque | rum | mandat | transaction | paiement | payment
            # Parcels and goods
            | bl | colis | parcel | suivie? | tracking | bon(?:[ ]de[ ]\w+)? | douan\w+ | hs | dhl | fedex
            | ups | dpd | gls | colissimo | chronopost | awb | isbn | ean | gtin | upc | sku | lot
            | barcode | meter | compteur | confirmation | membership
            | serie | serial | article | part | model | stock | tailles? | sizes? | tirage | semaines?
            # Software
            | version | code | ids? | [a-z]+(?:id|number)(?=") | ads | timestamp | commit )
    )(?![a-z])""",
    re.VERBOSE,
)
_FILLER = re.compile(
    r"""(?: [\s:=\#"'`._/-] | n[°o] | num\w* | nr | est | is | le | d'\w+ | \d[a-z]
          | client | fournisseur | bancaire | interne | intracom\w* )*+""",
    re.VERBOSE,
)
_MEASURE = r"""(?<![a-z])(?:
      mesures? | measure(?:ment)?s? | mensurations? | releves? | readings? | dimensions? | cotes
    | valeurs | values | temperatures? | hauteurs? | largeurs? | longueurs? | profondeurs? | epaisseurs?
    | diametres? | poids | humidit[ey] | [a-z]+metrie
    | heights? | widths? | lengths? | depths? | weights? | volumes? | dos(?:e|age)s? | pressions? | scores?
    | quantit\w+ | effectifs? | tirage | horaires
    | (?:en[ ]|in[ ]|\()(?:[kcm]m|[km]?g|[cm]l|°[cf]?|%|kwh?|ms|min(?:utes)?)
)(?![a-z])"""
_MEASURE_WORD = re.compile(_MEASURE, re.VERBOSE)
# A name or a comma would start another subject: "Mesures chez Nora, 01…".
_MEASURE_LEAD = re.compile(rf"(?i:{_MEASURE}) [a-zà-ÿ ']{{0,25}} [ :=|)\"+]*$", re.VERBOSE)
_WITHOUT_ACCENTS = str.maketrans("éèÉ", "eeE")
_PHONE_HEADING = re.compile(
    r"""(?!.*(?:id\b|code|ventes|sales|total|prix|price))
    .{0,24}? (?<![a-z])
    (?:tels?|(?:tele|cell)?phones?|portable|mobile|gsm|cell|natel|fixe|fax|whatsapp|contact) (?:number)?
    (?![a-z]) .{0,24}""",
    re.VERBOSE,
)
_PERSON = re.compile(
    r"""(?: (?:[a-z,.][ ]|[(-][ ]?) (?!March|April|May|June|July|August|\w+(?:uary|[mo]ber)) [A-Z][a-zà-ÿ]+
          (?: (?:,|[ ](?:-|on|at|au))?[ ] | [ ]\( | \n )
        | \b(?:me|him|her|them)[ ](?:on|at)[ ] )$""",
    re.VERBOSE,
)
_NOUN_FOLLOWS = re.compile(r" [a-z]+s\b")
_FORM_HINT = re.compile(r"""placeholder["']?[ ]?[=:][ {]{0,2}["'`][^"`=>]*$""")
_NUMBERED = re.compile(r"(?:\bn°|\bno\.|\bnr\.?|://\S*[/=]|\[`)[ :]*$")


def cue_before(text: Text, start: int) -> Cue:
    """Read the nearest telling word: on the line, or else at the head of the column."""
    # "Commande de Nora, 06…" gives no order number: the word for an identifier must come right before.
    cue, is_right_before = _last_cue(text.before(start, 40))
    if cue is Cue.PHONE or is_right_before:
        return cue
    heading = text.heading_above(start)
    if above := {word.lastgroup for word in _CUE.finditer(heading)}:
        return Cue.PHONE if "phone" in above else Cue.IDENTIFIER
    lead = text.plain[start - len(text.before(start, 50)) : start].translate(_WITHOUT_ACCENTS)
    is_measure = _MEASURE_WORD.search(heading) or _MEASURE_LEAD.search(lead or text.top_of_list(start))
    return Cue.MEASURE if is_measure else Cue.NONE


def is_under_phone_heading(text: Text, start: int) -> bool:
    """Whether the column is named for phone numbers and nothing else: not "contact_id" or "mobile sales"."""
    return bool(_PHONE_HEADING.fullmatch(text.heading_above(start) or text.top_of_list(start)))


def follows_phone_word(text: Text, start: int) -> bool:
    return _last_cue(text.before(start, 24)) == (Cue.PHONE, True)


def follows_a_person(text: Text, start: int, end: int) -> bool:
    is_counted = _NOUN_FOLLOWS.match(text.plain, end)
    return bool(_PERSON.search(text.plain, max(0, start - 30), start)) and not is_counted


def is_form_hint(text: Text, start: int) -> bool:
    return bool(_FORM_HINT.search(text.before(start, 60)))


def follows_number_sign(text: Text, start: int) -> bool:
    return bool(_NUMBERED.search(text.before(start, 200)))


def _last_cue(before: str) -> tuple[Cue, bool]:
    words = list(_CUE.finditer(before))
    if not words:
        return Cue.NONE, False
    return Cue(words[-1].lastgroup), bool(_FILLER.fullmatch(before, words[-1].end()))
