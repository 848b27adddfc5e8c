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
    "time": ("start", "debut", "time", "heure", "horaire"),
    "status": STATUS_FIELDS,
}
_MISLEADING_WORDS = {
    "amount": {
        *("id", "refunded", "rembourse", "tva", "vat", "unit", "unitaire"),
        *(
            "count",
            "quantity",
            "quantite",
            "nombre",
            "guests",
            "participants",
            "personnes",
            "hours",
            "heures",
        ),
    },
    "time": {"date", "end", "fin", "zone"},
    "date": {"birth", "birthday", "birthdate", "born", "dob", "naissance", "anniversaire"},
}
_TYPES = {"amount": ("number", "text"), "date": ("date",)}
# Dates that serve only where there is no other.
_SIDE_DATES = {"due", "echeance", "end", "ends", "fin", "expiry", "expires", "updated"}
# The last word of a field that holds seconds since 1970.
_STAMPS = {"created", "date", "timestamp", "at"}
# A payment copied from Stripe as it stands, whose amount is in cents.
_STRIPE_FIELDS = {"amount": "number", "currency": "text", "created": "number"}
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
    roles["flag"] = [] if "status" in chosen else [name for name in fields if _is_a_flag(name, fields[name])]
    return roles


def are_in_cents(fields: Mapping[str, str], roles: Roles, chosen: Mapping[str, str | None]) -> bool:
    if "unit" in chosen:
        return chosen["unit"] == "cents"
    is_from_stripe = _STRIPE_FIELDS.items() <= fields.items() and "amount" in roles["amount"]
    return is_from_stripe or any(_CENTS.intersection(words_of(name)) for name in roles["amount"])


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


def _is_a_flag(name: str, kind: str) -> bool:
    """Such as `"refunded": true`, which outweighs the status beside it."""
    words = [word for word in words_of(name) if word not in ("is", "est")]
    return kind == "boolean" and len(words) == 1 and not usually_counts(name)


def _is_a_stamp(name: str, kind: str) -> bool:
    return kind == "number" and not _STAMPS.isdisjoint(words_of(name)[-1:])


def _guess(role: str, fields: Mapping[str, str]) -> list[str]:
    candidates = [
        name
        for name, kind in fields.items()
        if kind in _TYPES.get(role, ("text",))
        and _MISLEADING_WORDS.get(role, set()).isdisjoint(words_of(name))
    ]
    if role == "date":
        candidates = candidates or [name for name in fields if _is_a_stamp(name, fields[name])]
        candidates = [name for name in candidates if _SIDE_DATES.isdisjoint(words_of(name))] or candidates
    if usual := [name for word in _SYNONYMS[role] for name in candidates if fold(name).strip() == word]:
        return usual
    telling = _with_words(candidates, _TELLING_WORDS[role])
    return (telling or (candidates if role == "date" else []))[:1]


def _with_words(names: list[str], words: Iterable[str]) -> list[str]:
    """Best word first, then shortest name: “total” before “total HT”."""
    shortest_first = sorted(names, key=len)
    return [name for word in words for name in shortest_first if word in words_of(name)]
