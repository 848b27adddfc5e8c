"""What a column's name says of its cells, where they could be read in two ways."""

import re

from office.tables.cells import plain_words

_CAMEL_HUMP = re.compile("(?<=[a-z])(?=[A-Z])")
_PHONE = re.compile(
    r"(?:(?:numero|no|n) (?:de )?)?(?:tel|telephone|phone|mobile|portable|gsm|fax)\b.*|.* phone"
)
_CODE = re.compile(r"\b(?:code|codes|cp|npa|zip|postcode|postal|siret|siren|iban|ean|isbn|sku)\b")
_REFERENCE = re.compile(r"^n\b|\b(?:no|nr|num|numero|nummer|number|ref|reference|id|version|lot)\b(?! of)")
_DATE = re.compile(r"\b(?:date\w*|\w*datum|fecha|dt|jour|day|echeance)\b|^data$|(?:ecriture|piece)date")
_MONEY = re.compile(
    r"\b(?:amount|montant|total|somme|price|prix|tarif|cost|cout|debit|credit|solde|balance|brut|gross|net"
    r"|ttc|ht|tva|vat|fees?|frais|betrag|importe|importo|bedrag)\b"
)
_ZONE = re.compile(r"(?<![a-z])(?:utc|gmt)(?: ?([-+])(\d\d?)(?::?(\d\d))?)?(?![a-z])", re.IGNORECASE)


def names_phones(header: str) -> bool:
    return bool(_PHONE.fullmatch(plain_words(header)))


def names_codes(header: str) -> bool:
    return bool(_CODE.search(plain_words(header)))


def names_references(header: str) -> bool:
    return bool(_REFERENCE.search(_words(header))) and not names_money(header)


def names_dates(header: str) -> bool:
    return bool(_DATE.search(_words(header)))


def names_money(header: str) -> bool:
    return bool(_MONEY.search(_words(header))) and not names_dates(header)


def zone_named(header: str) -> str:
    """The ISO ending for the times of “Created (UTC)” or “Time GMT+2”. Empty where no zone is named."""
    if not (zone := _ZONE.search(header)):
        return ""
    return f"{zone[1]}{int(zone[2]):02}:{zone[3] or '00'}" if zone[1] and int(zone[2]) < 15 else "Z"


def _words(header: str) -> str:
    return plain_words(_CAMEL_HUMP.sub(" ", header))
