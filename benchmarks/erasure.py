"""Times the preview of an erasure, then an erasure and a purge while an agent writes.

    python -m benchmarks.erasure [PEOPLE]

Targets, at 100,000 people and 150,000 records: the preview in under 5 s, and no write held up for over 1 s.
DATABASE_URL selects PostgreSQL.
"""

import os
import random
import statistics
import sys
import tempfile
import threading
from pathlib import Path

import django

from benchmarks.people_import import FIRST_NAMES, SYLLABLES, seconds

PEOPLE_A_MODULE = 3000
SECRET = "Tilleul-4747"
# One person in a hundred shares the family name of the one who is erased.
COMMON_NAME = "Lefèvre"


def fill(size: int) -> None:
    """Runs in the installation. Three records for two people, two thirds of them linked."""
    from benchmarks.corpus import payments
    from office.models import Agent, Event
    from office.transactions import writing
    from people.models import Person
    from people.versions import Change, write_versions
    from records.content import Content
    from records.storing import Addition, store_records

    agent, chance = Agent.objects.get(), random.Random(size)
    for start in range(0, size, PEOPLE_A_MODULE):
        people = []
        for number in range(start, min(start + PEOPLE_A_MODULE, size)):
            family = "".join(chance.choices(SYLLABLES, k=3)).title() if number % 100 else COMMON_NAME
            contacts = {"emails": [f"client{number}@example.com"], "phones": [f"+33639{number:06}"]}
            people.append(Person(name=f"{chance.choice(FIRST_NAMES)} {family}", tags=["fidèle"], **contacts))
        with writing():
            write_versions([Change(person, Event.Action.CREATED) for person in people], actor=agent)
        additions = []
        for number, data in enumerate(payments(start, len(people) * 3 // 2)):
            person = people[number % len(people)]
            data |= {"client": person.name, "note": SECRET if number % 500 == 0 else "Réglé à la caisse"}
            link = person.id if number < len(people) else None
            additions.append(Addition(Content(data=data, key="", person_id=link, note="Imported")))
        store_records(actor=agent, module=f"orders-{start}", department="sales", additions=additions)


def measure(size: int, folder: Path) -> bool:
    from tests.faults.support import Owner  # needs Django set up
    from tests.support.server import Installation

    installation = Installation(folder)
    try:
        token = installation.set_up()
        installation.run("shell", "-c", f"from benchmarks import erasure; erasure.fill({size})")
        server = installation.serve()
        api, owner = server.api(token), Owner(server).sign_in()
        [person] = api.ok("find_people", search="client0@example.com")["people"]
        url = f"/admin/people/{person['id']}/erase/"
        assert "client0@example.com" in owner.get(url).text
        preview = statistics.median(seconds(owner.get, url) for _each in range(3))
        print(f"{size:,} people, {size * 3 // 2:,} records: an erasure's preview takes {preview:.1f} s")
        waits, finished = [], threading.Event()

        def write_meanwhile() -> None:
            while not finished.wait(0.1):
                waits.append(seconds(api.ok, "save_person", name=f"Walk-in {len(waits)}"))

        writer = threading.Thread(target=write_meanwhile)
        writer.start()
        try:
            print(f"  the erasure: {seconds(owner.post, url, base_version=1, understood='on'):.1f} s")
            purge = seconds(owner.post, "/admin/guard/purge/", value=SECRET, understood="on")
            print(f"  a purge by value: {purge:.1f} s")
        finally:
            finished.set()
            writer.join()
        assert api.ok("find_people", search="client0@example.com")["total"] == 0
        assert api.ok("find_records", module="orders-0", search=SECRET)["total"] == 0
        print(f"  longest write meanwhile: {max(waits):.2f} s")
        return preview < 5 and max(waits) < 1
    finally:
        installation.close()


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not measure(int(sys.argv[1]) if sys.argv[1:] else 100_000, Path(scratch, "home")))
