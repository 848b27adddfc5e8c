"""Invented notes, the same on every run, whose words follow Zipf's law as those of real prose do."""

from dataclasses import dataclass
from itertools import accumulate, product
from random import Random

FILE_SIZE = 4096
FILES_IN_A_FOLDER = 50
IN_EVERY_FILE = "atelier"

# Most frequent first.
_REAL_WORDS = """
    de la le et les des à un une du en pour que dans est sur par nous au avec il pas qui plus ce se sont ou
    the to and of a in is for we with on that it be as at this are or by from our when each before after
    client commande livraison semaine équipe prix devis facture stock produit délai réponse boutique mois
    order customer week price invoice delivery team supplier parcel refund review budget season discount
    préparer vérifier envoyer répondre prévenir relire ranger noter proposer confirmer réserver expédier
    check send answer prepare confirm explain offer record follow compare choose agree return ship plan
    toujours jamais ensuite d’abord souvent déjà bientôt parfois simplement rapidement aujourd’hui demain
    bougie parfum cire mèche coffret étiquette emballage catalogue marché salon vitrine réservation qualité
    printemps été automne hiver matin soir lundi mardi jeudi samedi fournisseur échange remboursement règle
    clear short late early new usual careful ready small large fragile wholesale monthly urgent friendly
"""
_STARTS = "bal ber bor cam cor dal fal fon gar gué jol ker lan mar mel nor pal pré ros sal tan ver vol"
_MIDDLES = "a e i o u é ab ad ag al am an ar el em en er id il im in ir od ol om on or ul um ur"
_ENDS = "bac bel bon dal din dor fin gan gol lac lin lot mar mel mon nac nel pin quin rac ron tal tin vel"


def _vocabulary() -> list[str]:
    invented = sorted({"".join(parts) for parts in product(*map(str.split, (_STARTS, _MIDDLES, _ENDS)))})
    Random(0).shuffle(invented)
    return _REAL_WORDS.split() + invented


WORDS = _vocabulary()
_WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
# Each names a file or two, and also turns up in the text of a few files in a hundred.
_SUBJECTS = [word for word in WORDS[300:] if word.isascii()]


@dataclass(frozen=True)
class Note:
    number: int

    @property
    def subject(self) -> str:
        return _SUBJECTS[self.number % len(_SUBJECTS)]

    @property
    def folder(self) -> str:
        return f"notes/f{self.number // FILES_IN_A_FOLDER:03}"

    @property
    def name(self) -> str:
        return f"{self.subject}-n{self.number}"

    @property
    def path(self) -> str:
        return f"{self.folder}/{self.name}.md"

    def body(self, version: int = 1) -> str:
        """Each version is a whole new text, which is the most that an index can have to do."""
        chance = Random(f"{self.number} {version}")
        text = f"# {self.subject.capitalize()}\n\nNote de l’{IN_EVERY_FILE}."
        while len(text.encode()) < FILE_SIZE:
            words = " ".join(chance.choices(WORDS, cum_weights=_WEIGHTS, k=chance.randint(6, 18)))
            text += chance.choice([" ", " ", " ", "\n\n", "\n- "]) + words.capitalize() + "."
        return text.encode()[: FILE_SIZE - 2].decode(errors="ignore").rpartition(" ")[0] + ".\n"


# Written over and over before the benchmark starts.
MUCH_REVISED = Note(999)
MANY_VERSIONS = 1000


def payments(module: int, count: int) -> list[dict]:
    chance = Random(module)
    return [
        {
            "label": " ".join(chance.choices(WORDS, cum_weights=_WEIGHTS, k=4)).capitalize(),
            "amount": chance.randrange(500, 50_000) / 100,
            "currency": "EUR",
            "date": f"2026-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}",
            "status": chance.choices(["paid", "pending", "refunded"], [85, 10, 5])[0],
        }
        for _record in range(count)
    ]
