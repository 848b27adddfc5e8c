"""Guesses, in French and English, which fields a card reads and which statuses stay out of its totals."""

import hashlib
import re
from collections.abc import Iterable, Mapping

from office.text import fold
from records.formatting import AMOUNT_WORDS, CURRENCY_FIELDS, STATUS_FIELDS

# By role, the fields to read. The first that a record has is used.
Roles = dict[str, list[str]]

# Agents that take turns in a module may each use their own language for the same field.
_SYNONYMS = {
    "amount": ("amount", "montant"),
    "currency": CURRENCY_FIELDS,
    "date": ("date",),
    "time": ("time", "heure", "horaire"),
    "status": STATUS_FIELDS,
}
_TELLING_WORDS = {
    "amount": ("ttc", *AMOUNT_WORDS, "cotisation", "fee"),
    "currency": CURRENCY_FIELDS,
    "date": ("start", "starts", "debut", "arrivee", "paid", "paiement", "date", "day", "jour"),
    "time": (),
    "status": STATUS_FIELDS,
}
_MISLEADING_WORDS = {
    "amount": {"id", "count", "quantity", "quantite", "nombre", "refunded", "rembourse", "tva", "vat"},
    "date": {"birth", "birthday", "birthdate", "born", "dob", "naissance", "anniversaire"},
}
_TYPES = {"amount": ("number", "text"), "date": ("date",)}
_CENTS = {"cents", "centimes"}

_CAME_TO_NOTHING = re.compile(
    r"fail(?:ed|ure)?|cancel(?:l?ed|l?ation)?|refund(?:ed)?|declined|refused|rejected|void(?:ed)?"
    r"|echec|echoue|annul(?:e|ation)|rembourse(?:ment)?|refus|refuse|rejete"
)
# “Partly refunded” and “cancellation requested” still stand.
_RESERVATION = re.compile(r"not?|non|pas|part(?:ly|ial|ially|iel|ielle|iellement)|requested|demande")
_CAMEL_HUMP = re.compile("(?<=[a-z])(?=[A-Z])")
_AGREEMENT = re.compile(r"(?<=e)e?s?\b")
_BOOKINGS = re.compile("booking|reservation|rendez|rdv|appointment")


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(_CAMEL_HUMP.sub(" ", text)))


def roles_among(fields: Mapping[str, str], chosen: Mapping[str, str | None]) -> Roles:
    """`fields` gives each field's type, and `chosen` the owner's corrections."""
    roles = {}
    for role in _SYNONYMS:
        if role not in chosen:
            roles[role] = _guess(role, fields)
        else:
            roles[role] = [name for name in fields if name == chosen[role]]
    return roles


def is_in_cents(name: str) -> bool:
    return not _CENTS.isdisjoint(words_of(name))


def holds_bookings(module_name: str) -> bool:
    return bool(_BOOKINGS.search(module_name))


def status_id(status: str) -> str:
    """The same for “Annulé” and “annulées”. A digest, so that no record's text is kept beside the record."""
    return hashlib.sha256((" ".join(_stems(status)) or status).encode()).hexdigest()[:12]


def usually_counts(status: str) -> bool:
    stems = _stems(status)
    return not any(map(_CAME_TO_NOTHING.fullmatch, stems)) or any(map(_RESERVATION.fullmatch, stems))


def _stems(status: str) -> list[str]:
    return [_AGREEMENT.sub("", word).replace("cancell", "cancel") for word in words_of(status)]


def _guess(role: str, fields: Mapping[str, str]) -> list[str]:
    candidates = [
        name
        for name, kind in fields.items()
        if kind in _TYPES.get(role, ("text",))
        and _MISLEADING_WORDS.get(role, set()).isdisjoint(words_of(name))
    ]
    if usual := [name for word in _SYNONYMS[role] for name in candidates if fold(name).strip() == word]:
        return usual
    telling = _with_words(candidates, _TELLING_WORDS[role])
    return (telling or (candidates if role == "date" else []))[:1]


def _with_words(names: list[str], words: Iterable[str]) -> list[str]:
    """Best word first, then shortest name: “total” before “total HT”."""
    shortest_first = sorted(names, key=len)
    return [name for word in words for name in shortest_first if word in words_of(name)]
