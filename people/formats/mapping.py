"""Guess which field of a person each column holds, from its header and then from its cells."""

import re
from collections.abc import Sequence

from django.utils.translation import gettext_lazy as _

from office.phones import parse_phone
from office.tables.cells import plain_words

FIELD_LABELS = {
    "name": _("Full name"),
    "first_name": _("First name"),
    "middle_name": _("Middle name"),
    "last_name": _("Last name"),
    "email": _("E-mail"),
    "phone": _("Phone"),
    "organisation": _("Organisation"),
    "tags": _("Tags"),
    "notes": _("Notes"),
    "extra": _("Notes, with the column’s name"),
    "id": _("Identifier in Classeur"),
    "version": _("Version in Classeur"),
    "ignore": _("Do not import"),
}

_EMAIL = r"(?:e ?mails?|mails?|courriels?|mel|messagerie|adresse electronique)"
_PHONE = r"(?:tel|tels|telephones?|phones?|mobiles?|portables?|gsm|natel|cell|cellulaire|fixe|fax|telecopie)"
# Such a column may as well say whether someone agreed to get messages.
_PHONE_HINT = re.compile(rf"\b(?:{_PHONE}|sms|whatsapp|landline|text reminder)\b")
_KIND = (
    r"(?: ?+\b(?:\d+|pro|perso|professionnel(?:le)?|personnel(?:le)?|principale?|secondaire|autre|bureau"
    r"|domicile|travail|societe|voiture|home|work|business|company|primary|secondary|main|other|personal|office|car|radio"
    r"|adresses?|address(?:es)?|numeros?|numbers?|no|n|num|de|du|d|value)\b ?+)*"
)
# Headers as `plain_words` gives them. The first match wins.
_FIELD_BY_HEADER = {
    # What Google and Outlook say about the next column: "* Home", "SMTP".
    r"(?:e mail|phone|address|website|organization) \d+ (?:type|label)": "ignore",
    r"e mail (?:\d )?(?:type|display name)": "ignore",
    r"(?:type|nom complet) de (?:l adresse de )?messagerie(?: \d)?": "ignore",
    # Google's link to a picture, and what Mailchimp knows of a subscriber's computer.
    r"photo|member rating|(?:optin|confirm) ip|gmtoff|dstoff|last changed|leid|euid": "ignore",
    r"id": "id",
    r"version": "version",
    r"first ?name|fname|given name|forename|prenoms?": "first_name",
    r"middle name|additional name|deuxieme prenom": "middle_name",
    r"last ?name|lname|family name|surname|nom de famille": "last_name",
    r"noms?|names?|full ?name|display name|nom (?:complet|a afficher|affiche)"
    r"|nom (?:et )?prenom|prenom (?:et )?nom": "name",
    rf"{_KIND}{_EMAIL}{_KIND}": "email",
    rf"{_KIND}{_PHONE}(?: {_PHONE})?{_KIND}|pager|callback|isdn|rnis|radiotelephone": "phone",
    r"organi[sz]ations?(?: (?:1 )?name)?|company(?: name)?|societe|entreprise|raison sociale|structure"
    r"|nom de (?:la societe|l entreprise)|employer|employeur": "organisation",
    r"tags?|labels?|etiquettes?|libelles|groupe?s?|group membership|categor(?:y|ies?)|mots cles": "tags",
    r"notes?|comments?|commentaires?|remarques?|remarks?|observations?": "notes",
}
_HEADER_PATTERNS = [(re.compile(pattern), field) for pattern, field in _FIELD_BY_HEADER.items()]
_VAGUE_NAME = re.compile(r"contacts?|clients?|customers?|personnes?|person|membres?|members?|adherents?")
_SURNAME = re.compile(r"noms?(?: (?:adherent|participant|payeur|acheteur|donateur))?")
_MAX_HEADER = 80
# Whose column it is, as in "Nom adhérent" or "Billing Phone". A row is about the first kind that it names.
_ROLES = [
    re.compile(rf"(?:\b(?:du|de la|de l|de|of) )?\b(?:{words})(?: e| s)?\b")
    for words in (
        "adherente?|participante?|membre|member|invitee?|attendee|eleve|student|patiente?|beneficiaire"
        "|abonnee?|subscriber|contact|cliente?|customer|guest|votre|your",
        "payeur|payer|acheteur|buyer|donateur|donor|billing|facturation",
        "shipping|livraison|destinataire|recipient",
        "tiers|fournisseur|supplier|vendor",
    )
]
_FIRM = len(_ROLES) - 1
_SOMEONE_ELSE = re.compile(r"\b(?:urgence|emergency|assistante?|manager|conjointe?|spouse|parrain)\b")
_NAMES = {"name", "first_name", "middle_name", "last_name"}
# Dolibarr ends each header with the name of its own field: "Téléphone (s.phone)".
_TECHNICAL_NAME = re.compile(r"\(\w+\.\w+\)\s*$")
_CAMEL_HUMP = re.compile("(?<=[a-z])(?=[A-Z])")
_WRITTEN_AS_A_PHONE = re.compile(r"\+[\d ().-]+|0\d(?:[ .]\d\d){4}")


def field_named(header: str) -> str | None:
    """The field that a header names beyond doubt."""
    return _read_header(header)[0]


def is_seldom_called(header: str) -> bool:
    return bool(re.search(r"\b(?:fax|telecopie|pager)\b", plain_words(header)))


def _read_header(header: str) -> tuple[str | None, int]:
    """Its field, and the rank in _ROLES of the person whom it is about."""
    if len(header) > _MAX_HEADER:
        return None, 0
    header = _TECHNICAL_NAME.sub("", header)
    for words in dict.fromkeys([plain_words(header), plain_words(_CAMEL_HUMP.sub(" ", header))]):
        if field := _field_of(words):
            return field, 0
        for rank, role in enumerate(_ROLES):
            field = _field_of(" ".join(role.sub("", words).split()))
            if field in {*_NAMES, "email", "phone", "organisation"}:
                return field, rank
    return None, 0


def _field_of(words: str) -> str | None:
    return next((field for pattern, field in _HEADER_PATTERNS if pattern.fullmatch(words)), None)


def _named_fields(headers: Sequence[str], samples: Sequence[list[str]]) -> list[str | None]:
    """A payer's name, address or phone is the person's only where the file gives no other."""
    read = list(map(_read_header, headers))
    named = [field for field, _rank in read]
    for fields in (_NAMES, {"email"}, {"phone"}, {"organisation"}):
        ranks = {index: read[index][1] for index, field in enumerate(named) if field in fields}
        nearest = min((rank for index, rank in ranks.items() if samples[index]), default=_FIRM)
        for index, rank in ranks.items():
            if rank > nearest:
                named[index] = "organisation" if (named[index], rank) == ("name", _FIRM) else "extra"
    return named


def guess_mapping(
    headers: Sequence[str], samples: Sequence[list[str]], *, has_header: bool, region: str
) -> list[str]:
    """A key of FIELD_LABELS for each column. `samples` holds some filled cells of each."""
    named: list[str | None] = _named_fields(headers, samples) if has_header else [None] * len(headers)
    if not {"id", "version"} <= set(named):  # another program's identifiers mean nothing here
        named = [None if field in {"id", "version"} else field for field in named]
    mapping = [
        field or _field_by_content(plain_words(header), sample, named, region)
        for field, header, sample in zip(named, headers, samples, strict=True)
    ]
    if "first_name" in mapping and "last_name" not in mapping:  # "Nom" beside "Prénom"
        mapping = [
            "last_name" if field == "name" and _SURNAME.fullmatch(plain_words(header)) else field
            for field, header in zip(mapping, headers, strict=True)
        ]
    if not {"name", "first_name", "last_name"} & set(mapping):
        for index, (header, sample) in enumerate(zip(headers, samples, strict=True)):
            could_be_name = _VAGUE_NAME.fullmatch(plain_words(header)) or not has_header
            if mapping[index] == "extra" and could_be_name and _most([text[0].isalpha() for text in sample]):
                mapping[index] = "name"
                break
    return mapping


def _field_by_content(words: str, sample: list[str], named: list[str | None], region: str) -> str:
    """Where a field has its column already, a second one (a sponsor's address) needs a header that hints."""
    if _SOMEONE_ELSE.search(words):
        return "extra"
    may_be_email = "email" not in named or re.search(rf"\b{_EMAIL}\b", words)
    if may_be_email and _most([bool(re.search(r"\w@[\w-]+\.\w", text)) for text in sample]):
        return "email"
    hinted = _PHONE_HINT.search(words)
    is_bare_list = not any(named)
    dialled = [
        bool((hinted or text[0] in "+0(" or is_bare_list) and parse_phone(text, region))
        or bool(hinted and len(text) > 10 and parse_phone(f"+{text}", region))
        for text in sample
    ]
    looks_the_part = "contact" in words or all(map(_WRITTEN_AS_A_PHONE.fullmatch, sample))
    may_be_phone = hinted or is_bare_list or ("phone" not in named and looks_the_part)
    return "phone" if may_be_phone and _most(dialled) else "extra"


def _most(verdicts: list[bool]) -> bool:
    return bool(verdicts) and 2 * sum(verdicts) >= len(verdicts)
