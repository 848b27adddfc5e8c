"""What a status says of a record's money, in French and English.

A status is understood only when each of its words is. Any other is asked about, so these lists need not grow.
"""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import Any

from office.text import fold
from records.shapes.survey import LONGEST_TEXT, words_of


class Meaning(Enum):
    SETTLED = auto()
    OWED = auto()
    DRAFT = auto()
    CALLED_OFF = auto()
    REFUNDED = auto()


# The status of a record that has an amount, and nothing in the field that would say how it was paid.
NO_PAYMENT = "no payment noted"

_AGREEMENT = re.compile(r"(?<=e)e?s?$")
_REFUNDED = re.compile("refund(?:ed)?|rembourse(?:ment)?")
_ABOUT_A_REFUND = re.compile("refund|rembours")
_CALLED_OFF = re.compile(
    "fail(?:ed|ure)?|cancel(?:ed|ation)?|declined|denied|refused|rejected|void(?:ed)?|expired|abandoned"
    "|reverted|echec|echoue|annul(?:e|ation)|refuse?|rejete|expire|abandonne"
)
_PAID = re.compile("paid|paye|regle|encaisse|settled|received|recue?")
_DONE = re.compile(
    "ok|succeeded|success(?:ful)?|completed?|done|confirmed|attended|captured|delivered|shipped|active"
    "|arrived?|checked|accepted|executed|cleared|venue?|reussie?|termine|effectue|valide|confirme|honore"
    "|presente?|livre|expedie|acquitte|actif|accepte|execute"
)
_ATTENDED = re.compile("attended|arrived?|checked|presente?|honore|venue?")
_OWED = re.compile("unpaid|pending|due?|overdue|late|awaiting|impaye|attente|retard|payer|regler|encaisser")
_PART = re.compile("deposit|acompte|arrhe|reste|restant")
_PAYMENT = re.compile(f"payment|paiement|reglement|{_PAID.pattern}")
_PAID_OR_OWED = re.compile(f"verse|{_PAID.pattern}|{_OWED.pattern}")
_HOW = {
    "mode",
    "moyen",
    "method",
    "type",
    "par",
    "by",
    "via",
    "with",
    "status",
    "statut",
    "etat",
    "est",
    "is",
}
_BESIDE_A_PAYMENT = {"amount", "montant", "total", "balance", "solde", "ttc", "eur", "a", "de", "l", "deja"}
_UN = re.compile("^(?:un|im)")
_DRAFT = re.compile("draft|brouillon")
_NOT = {"not", "no", "non", "pas"}
# “Partly refunded” and “cancellation requested” still stand.
_RESERVATION = re.compile("part(?:ly|ial|ially|iel|ielle|iellement)|requested|demande")
_FILLERS = {"payment", "paiement", "order", "commande", "en", "de", "a", "past", "fully", "in", "full"}
_ANSWERS = {
    **dict.fromkeys(("true", "yes", "oui", "1", "x"), Meaning.SETTLED),
    **dict.fromkeys(("false", "no", "non", "0"), Meaning.OWED),
}


def status_text(value: Any) -> str:
    return "" if value is None else str(value)[:LONGEST_TEXT].strip()


def folded_status(value: Any) -> str:
    """Without case or accents. Empty for no status."""
    return fold(status_text(value))


@lru_cache(maxsize=4096)
def status_key(status: str) -> str:
    """The same for “Annulé” and “annulées”."""
    return " ".join(_stems(fold(status))) or status


def asks_if_paid(name: str) -> bool:
    """A field such as “paid” or “Réglé ?”."""
    stems = [stem for stem in _stems(name) if stem not in ("is", "est")]
    return len(stems) == 1 and bool(_PAID.fullmatch(stems[0]))


def names_a_payment(name: str) -> bool:
    """A field for what was paid, or for what is left to pay. Not “Frais du port”, nor “Late fee”."""
    stems = [stem for stem in _stems(name) if stem not in _BESIDE_A_PAYMENT]
    return names_a_part(name) or (bool(stems) and all(map(_PAID_OR_OWED.fullmatch, stems)))


def names_a_part(name: str) -> bool:
    """“Acompte 30 %”, or “Reste”."""
    return any(map(_PART.fullmatch, _stems(name)))


def names_a_debt(name: str) -> bool:
    """“Reste à payer”."""
    return any(map(_OWED.fullmatch, _stems(name)))


def notes_the_payment(name: str) -> bool:
    """A field that is filled in once a record is paid: “Paiement”, “Réglé par” or “Amount paid”."""
    stems = [stem for stem in _stems(name) if stem not in _BESIDE_A_PAYMENT | _HOW]
    return len(stems) == 1 and bool(_PAYMENT.fullmatch(stems[0]))


def speaks_of_payment(status: str) -> bool:
    """“Payée”, “unpaid” or “refunded”. Not “confirmed” or “pending”, which are said of anything."""
    return any(_PAID.fullmatch(_UN.sub("", stem)) or _ABOUT_A_REFUND.search(stem) for stem in _stems(status))


def meaning_of_answer(status: str) -> Meaning | None:
    return _ANSWERS.get(status)


@lru_cache(maxsize=4096)
def meaning_of(status: str) -> Meaning | None:
    stems = [stem for stem in _stems(status) if stem not in _FILLERS]
    is_denied = not _NOT.isdisjoint(stems)
    stands = is_denied or any(map(_RESERVATION.fullmatch, stems))
    # Whatever follows, as in “cancelled by the customer”.
    if any(map(_CALLED_OFF.fullmatch, stems)):
        return None if stands else Meaning.CALLED_OFF
    if any(map(_ABOUT_A_REFUND.search, stems)):
        is_done = any(map(_REFUNDED.fullmatch, stems)) and not stands
        return Meaning.REFUNDED if is_done else Meaning.SETTLED
    stems = [stem for stem in stems if stem not in _NOT]
    if is_denied:
        return Meaning.OWED if stems and all(map(_PAID.fullmatch, stems)) else None
    meanings = set(map(_meaning_of_word, stems))
    return meanings.pop() if len(meanings) == 1 else None


def calls_off(status: str) -> bool:
    return meaning_of(status) in (Meaning.CALLED_OFF, Meaning.REFUNDED)


def says_attended(status: str) -> bool:
    return meaning_of(status) is Meaning.SETTLED and any(map(_ATTENDED.fullmatch, _stems(status)))


def _meaning_of_word(stem: str) -> Meaning | None:
    if _PAID.fullmatch(stem) or _DONE.fullmatch(stem):
        return Meaning.SETTLED
    return Meaning.OWED if _OWED.fullmatch(stem) else Meaning.DRAFT if _DRAFT.fullmatch(stem) else None


def _stems(status: str) -> list[str]:
    return [_AGREEMENT.sub("", word).replace("cancell", "cancel") for word in words_of(status)]
