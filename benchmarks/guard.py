"""Scores the guard, and times it on prose, short values and hostile input: python -m benchmarks.guard"""

import json
import sys
import time
import timeit
from functools import partial
from pathlib import Path

from office.guard import Policy, scan, scan_secrets
from tests.office.guard.corpus import verdict

# Written without sight of the guard. Once it is changed to suit them, they measure nothing: write new ones.
BLIND_TEXTS = Path(__file__).with_name("blind_texts.jsonl")
ACCURACY_TARGETS = {"secret": 0.95, "contact": 0.95, "ok": 0.97}
POLICY = Policy.for_company(region="FR", website="atelier-brumelle.fr", contacts=["01 99 00 10 10"])
PROSE = """\
## Accueil à l’atelier

L’atelier ouvre du mardi au samedi, de 9 h 30 à 18 h. Chaque commande est préparée à la main, puis expédiée
sous trois jours ouvrés. Une bougie coûte 24,50 € ; la livraison est offerte dès 60 € d’achat. Quand un client
se plaint, **nous répondons le jour même**, avec des mots simples, et nous proposons un échange avant un
remboursement. Les retours passent par le formulaire du site, jamais par les réseaux sociaux.

We write as we speak: short sentences, no jargon, and a clear next step at the end of every message. The key
to a good reply is to read the question twice. Wholesale buyers get the spring catalogue on 12 March 2026, and
their discount depends on last year's volume. If a parcel is late, apologise first and explain afterwards;
then check with the carrier, note what was promised, and follow up before the customer has to ask again.

- Relire chaque devis avant de l’envoyer, et vérifier le délai avec la personne qui tient le planning.
- Ranger les factures du mois dans le dossier de la comptabilité, puis prévenir la gérante.
- Keep passwords in the vault, and never share an account between two people.

"""
PROSE_TARGETS_MS = {4_000: 1, 200_000: 50}
SHORT_VALUES = (
    "Odile Vorlaine",
    "departments/sales/page.md",
    '{\n  "total": 48.5,\n  "date": "2026-03-12"\n}',
)
HOSTILE = {
    "digits": "7",
    "spaced digits": "06 12 ",
    "dates": "12/03/2026 ",
    "table of figures": "| 1 250 000 | 612 450 | 2026 |\n",
    "@ signs": "@",
    "near addresses": "a@b.",
    "one word": "a",
    "labels": "password: ",
    "key prefixes": "eyJ-sk-",
    "URLs": "://a:",
    "table headings": "pin|" * 400 + "\n" + "|\n" * 24_000,
    "links": "password [a](b) ![](a.png?token=",
    "wifi": "wifi code\n",
    "instructions": "tapez 447 ",
    "drawings": 'd="M1 2 0639981247 ',
    "emphasis": " _a *b",
    "escapes": "\\u0041%41&amp;",
}
GROWTH_LIMIT = 8  # for four times the size; a quadratic search would take sixteen times as long


def milliseconds(unit: str, size: int, repeat: int) -> float:
    """Processor time, which a busy machine disturbs less than the clock."""
    text = (unit * (size // len(unit) + 1))[:size]
    return (
        min(timeit.repeat(partial(scan, text, POLICY), timer=time.process_time, number=1, repeat=repeat))
        * 1000
    )


def main() -> int:
    misses = 0
    cases = [json.loads(line) for line in BLIND_TEXTS.read_text("utf-8").rstrip().split("\n")]
    for expected, target in ACCURACY_TARGETS.items():
        right = [verdict(case) == expected for case in cases if case["expect"] == expected]
        misses += sum(right) < target * len(right)
        print(f"blind texts, {expected}: {sum(right)} of {len(right)} right (target {target:.0%})")
    for size, target in PROSE_TARGETS_MS.items():
        taken = milliseconds(PROSE, size, repeat=4_000_000 // size)
        misses += taken > target
        print(f"prose, {size:,} characters: {taken:.2f} ms (target {target} ms)")
    for value in SHORT_VALUES:
        taken = min(timeit.repeat(partial(scan_secrets, value, POLICY), number=200, repeat=10)) / 200
        print(f"secrets in {len(value)} characters: {taken * 1e6:.0f} µs")
    for name, unit in HOSTILE.items():
        small, large = (milliseconds(unit, size, repeat=3) for size in (50_000, 200_000))
        misses += large / small > GROWTH_LIMIT
        print(f"{name}: {small:.0f} ms for 50,000, {large:.0f} ms for 200,000 (×{large / small:.1f})")
    return int(misses > 0)


if __name__ == "__main__":
    sys.exit(main())
