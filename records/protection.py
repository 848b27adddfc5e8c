"""Which new modules start protected: those that list who is coming, or who belongs."""

import re

from office.text import fold

# How words begin, in English and French. Protecting one too many only has an agent ask before it deletes.
_STEMS = (
    *("booking", "booked", "reserv", "prereserv", "appointment", "rendezvous", "rsvp", "waitlist"),
    *("waitinglist", "listedattente", "listeattente", "listesdattente", "signup", "enrol", "registration"),
    *("registrant", "inscri", "preinscri", "reinscri", "participa", "attend", "invite", "convive"),
    *("member", "membre", "adhere", "adhesion", "abonne", "subscri", "souscri", "cotisa", "licencie"),
    *("student", "etudiant", "stagiaire", "volunteer", "benevole", "patient", "newsletter", "mailinglist"),
)
# Words too short to be told by their start, and the ends of words that were run together.
_WORD = re.compile(
    r"(?:resa|rdv|abo|guest|guestlist|eleve|pupil|appt)s?"
    r"|.+(?:booking|reservation|appointment|registration|inscription|subscriber|participant|attendee)s?"
    r"|.+(?:members|membres|signups)"
)


def starts_protected(*names: str) -> bool:
    for name in names:
        words = re.findall(r"[a-z]+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))
        tails = ("".join(words[start:]) for start in range(len(words)))
        if any(map(_WORD.fullmatch, words)) or any(tail.startswith(_STEMS) for tail in tails):
            return True
    return False
