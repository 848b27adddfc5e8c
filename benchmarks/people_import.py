"""Times `import_people`, then searches of the list, each size in a new installation.

    python -m benchmarks.people_import [SIZE ...]

Targets: 10,000 people in under 15 s, and 100,000 in at most 12 times as long.
DATABASE_URL selects PostgreSQL.
"""

import csv
import os
import random
import statistics
import sys
import tempfile
import threading
import time
from pathlib import Path

import django

FIRST_NAMES = ["Éloïse", "Yann", "Ana", "Noé", "Chloé", "Malik", "Inès", "Hugo", "Léa", "Jean-Luc"]
SYLLABLES = ["ber", "lan", "ker", "mo", "du", "val", "ré", "fon", "ta", "gui", "lo", "che", "vi", "nec"]
SEARCHES = ["", "eloise", "chloe kerlan", "client777@example.com", "06 39 00 07 77", "nobody"]


def write_file(path: Path, size: int) -> None:
    chance = random.Random(size)
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file, delimiter=";")
        rows.writerow(["Prénom", "Nom", "E-mail", "Téléphone", "Société", "Étiquettes", "Ville"])
        for number in range(size):
            name, firm, town = ("".join(chance.choices(SYLLABLES, k=3)).title() for _each in range(3))
            contacts = [f"client{number}@example.com", f"0639{number:06}"]
            tag = chance.choice(["client", "newsletter", "client, pro"])
            rows.writerow([chance.choice(FIRST_NAMES), name, *contacts, firm, tag, town])


def seconds(call, *arguments, **options) -> float:
    start = time.perf_counter()
    call(*arguments, **options)
    return time.perf_counter() - start


def measure(size: int, folder: Path) -> float:
    from tests.support.server import Installation  # needs Django set up

    installation = Installation(folder)
    try:
        token = installation.set_up()
        api = installation.serve().api(token)
        write_file(folder / "people.csv", size)
        waits, finished = [], threading.Event()

        def write_meanwhile() -> None:
            while not finished.wait(1):
                waits.append(seconds(api.ok, "save_person", name=f"Walk-in {len(waits)}"))

        writer = threading.Thread(target=write_meanwhile)
        writer.start()
        try:
            first = seconds(installation.run, "import_people", folder / "people.csv")
        finally:
            finished.set()
            writer.join()
        assert api.ok("find_people")["total"] == size + len(waits)
        print(f"{size:,} people: {first:.1f} s; longest write meanwhile: {max(waits, default=0):.2f} s")
        again = seconds(installation.run, "import_people", folder / "people.csv")
        print(f"  again, adding nobody: {again:.1f} s")
        for search in SEARCHES:
            median = statistics.median(seconds(api.ok, "find_people", search=search) for _each in range(5))
            print(f"  search {search!r}: {1000 * median:.0f} ms")
        return first
    finally:
        installation.close()


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    sizes = [int(size) for size in sys.argv[1:]] or [10_000, 100_000]
    with tempfile.TemporaryDirectory() as scratch:
        times = [measure(size, Path(scratch, str(size))) for size in sizes]
    if len(sizes) > 1:
        print(f"{sizes[-1] / sizes[0]:g} times the people took {times[-1] / times[0]:.1f} times as long")
