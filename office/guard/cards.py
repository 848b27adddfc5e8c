"""Payment card numbers."""

import re
from collections.abc import Iterator

from office.guard.findings import Hit
from office.guard.text import Text

_CARD = re.compile(
    r"""[2-6](?<![\w./+-].)(?<!\d{4}[ ].)\d{3}
    (?: (?P<gap>[ .-]?)\d{4}(?P=gap)\d{4}(?P=gap)\d{4} | (?<=3[47]\d\d)[ -]?\d{6}[ -]?\d{5} )
    (?!\w|[.-]\d|[ ]\d{3})""",
    re.VERBOSE,
)
_ISSUER = re.compile(r"4|5[1-5]|2(?:2[2-9]|[3-6]|7[0-2])|3[47]|35|6(?:011|[25]|4[4-9])")
_CARD_WORD = re.compile(
    r"\b(?:(?:carte|card|cb|visa|mastercard|amex|american express|pan|cc)(?![a-z])|pa[yi])"
)
_EXPIRY = re.compile(r"\b(?:exp(?:\b|ir)|cv[vc])|(?<![\d/])[01]\d/[23]\d(?![\d/])")
_MADE_UP = re.compile("0{8}|12345678")
_OTHER_NUMBER = re.compile(
    r"""(?<![a-z])(?:commande|order|colis|parcel|suivi|tracking|facture|invoice|ref\w*|id|pixel|imei|iban|compte|account
    |transaction|cadeau|gift|fidelite|loyalty|membre|member\w*|serie|serial|contrat|contract|lot|sim|licen[cs]e)(?![a-z])
    [^\d,.;]{0,14}$|[a-z]{2}\d\d[ ][a-z]{4}[ ]$""",
    re.VERBOSE,
)
_TEST_WORD = re.compile(r"\b(?:test|essai|sandbox|ex[ae]mple|fictive|demo)")
_TEST_CARD = re.compile(r"(?:4242){4}|41{15}|40{5}\d{10}|5{12}4444|378282246310005|5105105105105100")


def find_cards(text: Text) -> Iterator[Hit]:
    for card in _CARD.finditer(text.plain):
        digits = re.sub(r"\D", "", card[0])
        if _ISSUER.match(digits) and _is_meant_as_card(text, card, digits):
            yield Hit(card.start(), "card_number", digits, card.end())


def _is_meant_as_card(text: Text, card: re.Match[str], digits: str) -> bool:
    """Two signs out of four: one number in ten passes the check digit, and a mistyped card fails it."""
    before = text.before(card.start(), 60)
    around = f"{text.heading_above(card.start())} {before} {text.folded[card.end() : card.end() + 30]}"
    if digits == "4242" * 4 or (_TEST_CARD.fullmatch(digits) and _TEST_WORD.search(around)):
        return False
    if _OTHER_NUMBER.search(before):
        return False
    signs = (card[0] != digits, _passes_luhn(digits), _CARD_WORD.search(around), _EXPIRY.search(around))
    return sum(map(bool, signs)) >= 2 and (_passes_luhn(digits) or not _MADE_UP.search(digits))


def _passes_luhn(digits: str) -> bool:
    doubled = (sum(divmod(2 * int(digit), 10)) for digit in digits[-2::-2])
    return (sum(doubled) + sum(map(int, digits[::-2]))) % 10 == 0
