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
_KIND = (
    r"(?: ?+\b(?:\d+|pro|perso|professionnel(?:le)?|personnel(?:le)?|principale?|secondaire|autre|bureau"
    r"|domicile|travail|societe|voiture|home|work|business|company|primary|main|other|personal|office|car|radio"
    r"|adresses?|address(?:es)?|numeros?|numbers?|no|n|num|de|du|d|value)\b ?+)*"
)
# Headers as `plain_words` gives them. The first match wins.
_FIELD_BY_HEADER = {
    # What Google and Outlook say about the next column: "* Home", "SMTP".
    r"(?:e mail|phone|address|website|organization) \d+ (?:type|label)": "ignore",
    r"e mail (?:\d )?(?:type|display name)": "ignore",
    r"(?:type|nom complet) de (?:l adresse de )?messagerie(?: \d)?": "ignore",
    r"id": "id",
    r"version": "version",
    r"first ?name|given name|forename|prenoms?": "first_name",
    r"middle name|additional name|deuxieme prenom": "middle_name",
    r"last ?name|family name|surname|nom de famille": "last_name",
    r"noms?|names?|full ?name|display name|contact name|nom (?:complet|du contact|du client)"
    r"|nom (?:et )?prenom|prenom (?:et )?nom|(?:customer|client) name": "name",
    rf"{_KIND}{_EMAIL}{_KIND}": "email",
    rf"{_KIND}{_PHONE}(?: {_PHONE})?{_KIND}|pager|callback|isdn|rnis|radiotelephone": "phone",
    r"organi[sz]ations?(?: (?:1 )?name)?|company(?: name)?|societe|entreprise|raison sociale|structure"
    r"|nom de (?:la societe|l entreprise)|employer|employeur": "organisation",
    r"tags?|labels?|etiquettes?|libelles|groupe?s?|group membership|categor(?:y|ies?)|mots cles": "tags",
    r"notes?|comments?|commentaires?|remarques?|remarks?|observations?": "notes",
}
_HEADER_PATTERNS = [(re.compile(pattern), field) for pattern, field in _FIELD_BY_HEADER.items()]
_VAGUE_NAME = re.compile(r"contacts?|clients?|customers?|personnes?|person|membres?|members?|adherents?")
_MAX_HEADER = 80


def field_named(header: str) -> str | None:
    """The field that a header names beyond doubt."""
    if len(header) > _MAX_HEADER:
        return None
    words = plain_words(header)
    return next((field for pattern, field in _HEADER_PATTERNS if pattern.fullmatch(words)), None)


def guess_mapping(
    headers: Sequence[str], samples: Sequence[list[str]], *, has_header: bool, region: str
) -> list[str]:
    """A key of FIELD_LABELS for each column. `samples` holds some filled cells of each."""
    named = [field_named(header) if has_header else None for header in headers]
    if not {"id", "version"} <= set(named):  # another program's identifiers mean nothing here
        named = [None if field in {"id", "version"} else field for field in named]
    mapping = [
        field or _field_by_content(plain_words(header), sample, named, region)
        for field, header, sample in zip(named, headers, samples, strict=True)
    ]
    if "first_name" in mapping and "last_name" not in mapping:  # "Nom" beside "Prénom"
        mapping = [
            "last_name" if field == "name" and plain_words(header) in {"nom", "noms"} else field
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
    may_be_email = "email" not in named or re.search(rf"\b{_EMAIL}\b", words)
    if may_be_email and _most([bool(re.search(r"\w@[\w-]+\.\w", text)) for text in sample]):
        return "email"
    hinted = re.search(rf"\b{_PHONE}\b", words)
    is_bare_list = not any(named)
    dialled = [
        bool((hinted or text[0] in "+0(" or is_bare_list) and parse_phone(text, region)) for text in sample
    ]
    may_be_phone = hinted or is_bare_list or ("phone" not in named and "contact" in words)
    return "phone" if may_be_phone and _most(dialled) else "extra"


def _most(verdicts: list[bool]) -> bool:
    return bool(verdicts) and 2 * sum(verdicts) >= len(verdicts)
