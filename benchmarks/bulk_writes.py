"""Imports and other bulk writes at their limits, while an agent writes ten times a second."""

import csv
import io
import random
import re
import threading
import time
import zipfile
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import servers
from benchmarks.corpus import Note, payments
from benchmarks.measuring import Target, print_table, progress
from benchmarks.processes import megabytes, wait_until_idle
from records.models import MODULE_CAPACITY
from tests.faults.support import Owner, form_of, send
from tests.support.server import Installation

PEOPLE = 100_000
FILES = 500
CHANGES = 50
FIRST_NAMES = ["Éloïse", "Yann", "Ana", "Noé", "Chloé", "Malik", "Inès", "Hugo", "Léa", "Jean-Luc"]
SYLLABLES = ["ber", "lan", "ker", "mo", "du", "val", "ré", "fon", "ta", "gui", "lo", "che", "vi", "nec"]


class Timing(NamedTuple):
    seconds: float
    longest_write: float
    # The whole server's megabytes.
    most_memory: float
    memory_after: float


class Company:
    def __init__(self, installation: Installation, token: str) -> None:
        self.installation = installation
        server = installation.serve()
        self.api, self.owner = server.api(token), Owner(server).sign_in()
        self.timings: dict[str, Timing] = {}
        wait_until_idle(server)

    def memory(self) -> float:
        return megabytes(self.owner.server)["Pss"]

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        progress(f"Timing {name}")
        waits, memory, finished = [], [], threading.Event()

        def write_meanwhile() -> None:
            while not (waits and finished.wait(0.1)):
                began = time.perf_counter()
                # One that is given up as unavailable counts for as long as it waited.
                self.api.call("save_person", name=f"Walk-in {len(self.timings)} {len(waits)}")
                waits.append(time.perf_counter() - began)
                if len(waits) % 10 == 1:
                    memory.append(self.memory())

        writer, began = threading.Thread(target=write_meanwhile), time.perf_counter()
        writer.start()
        try:
            yield
        finally:
            seconds = time.perf_counter() - began
            finished.set()
            writer.join()
        self.timings[name] = Timing(seconds, max(waits), max(memory), self.memory())

    def submit(self, url: str, expected: str, **fields: Any) -> Any:
        page = self.owner.follow(self.owner.post(url, **fields))
        assert expected in page.text, page.text
        return page

    def file(self, name: str) -> Path:
        return self.installation.home.with_name(name)


def address_book(numbers: range) -> bytes:
    chance, rows = random.Random(numbers.stop), csv.writer(text := io.StringIO(), delimiter=";")
    rows.writerow(["Prénom", "Nom", "E-mail", "Téléphone", "Société", "Étiquettes", "Ville"])
    for number in numbers:
        name, firm, town = ("".join(chance.choices(SYLLABLES, k=3)).title() for _each in range(3))
        contacts = [f"client{number}@example.com", f"0639{number:06}"]
        tag = chance.choice(["client", "newsletter", "client, pro"])
        rows.writerow([chance.choice(FIRST_NAMES), name, *contacts, firm, tag, town])
    return text.getvalue().encode()


def people(company: Company, numbers: range) -> float:
    """Gives the import's seconds."""
    file, count = address_book(numbers), len(numbers)
    with company.timing(f"{count:,} people: preview"):
        preview = company.owner.follow(company.owner.upload("/admin/people/import/", "a.csv", file))
    with company.timing(name := f"{count:,} people: import"):
        company.submit(preview.url, f"<strong>{count}</strong> added", **form_of(preview), confirm="")
    return company.timings[name].seconds


def a_tag(company: Company) -> None:
    ids = company.installation.column("SELECT id FROM people_person LIMIT 990")
    with company.timing("a tag for 990 people"):
        # Django refuses a form with more fields.
        ticked = "&".join(f"_selected_action={id}" for id in ids)
        body = company.owner.form(action="add_tags", tags="vip") + f"&{ticked}"
        answer = send(company.owner.server, "POST", "/admin/people/", body, company.owner.headers())
    assert company.api.ok("find_people", tag="vip")["total"] == 990, answer.text


def records(company: Company) -> None:
    def table(more: int) -> bytes:
        rows = [
            {"id": f"F{n}", "email": f"client{n}@example.com", **row, "amount": row["amount"] + more}
            for n, row in enumerate(payments(0, MODULE_CAPACITY))
        ]
        writer = csv.DictWriter(text := io.StringIO(), rows[0])
        writer.writeheader()
        writer.writerows(rows)
        return text.getvalue().encode()

    owner, size = company.owner, f"{MODULE_CAPACITY:,}"
    preview = owner.follow(
        owner.upload("/admin/records/import/", "a.csv", table(0), name="Paid", department="finance")
    )
    with company.timing(f"{size} new records, linked to people: preview"):
        preview = company.submit(preview.url, "someone on the list", **form_of(preview), link_by="email")
    with company.timing(f"{size} new records, linked to people: import"):
        added = f"<strong>{MODULE_CAPACITY}</strong> added"
        company.submit(preview.url, added, **form_of(preview), link_by="email", confirm="")
    (file := company.file("paid.csv")).write_bytes(table(1))
    with company.timing(f"{size} changed records, by command"):
        done = company.installation.run("import_records", "paid", file, "--overwrite")
    assert f"{MODULE_CAPACITY} changed" in done.stdout
    choice = {"before": "2100-01-01", "confirmed": f"{MODULE_CAPACITY} 2100-01-01 "}
    with company.timing(f"archiving {size} records"):
        company.submit("/admin/records/in/paid/archive/", f"{MODULE_CAPACITY} records", **choice)
    assert company.api.ok("find_records", module="paid")["total"] == 0
    rows = [{"key": "count", "base_version": n, "data": {"n": n}} for n in range(500)]
    with company.timing("500 changes to one record, in a batch"):
        assert not company.api.ok("save_records", module="counts", department="finance", rows=rows)["refused"]


def files(company: Company) -> None:
    owner = company.owner
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for note in map(Note, range(FILES)):
            archive.writestr(f"imported/{note.name}.md", note.body())
    with company.timing(f"a zip of {FILES} notes: preview"):
        preview = owner.follow(owner.upload("/admin/dossier/import/", "notes.zip", data.getvalue()))
    with company.timing(f"a zip of {FILES} notes: import"):
        [fingerprint] = re.findall(r'name="fingerprint" value="(\w+)"', preview.text)
        company.submit(preview.url, f"<strong>{FILES}</strong> added", fingerprint=fingerprint)
    with company.timing(f"moving a folder of {FILES} notes"):
        owner.follow(owner.post("/admin/dossier/move-folder/imported/", to="moved"))
    assert company.installation.column("SELECT files_below FROM dossier_folder WHERE key = 'moved'") == [
        FILES
    ]


def all_or_none(company: Company) -> None:
    text = "".join(Note(number).body() for number in range(100))
    changes = []
    # As edits, since a proposal that held these files whole would be too large a request.
    for n in range(CHANGES):
        path, body = f"large/{n}.md", f"Unchecked.\n{text[n * 2000 :][:190_000]}"
        company.api.ok("write", path=path, body=body, base_version=0, note="Benchmark")
        changes.append({"path": path, "base_version": 1, "edits": [{"old": "Unchecked.", "new": "Checked."}]})
    proposal = company.api.ok("propose", kind="change_set", changes=changes, note="Benchmark")
    with company.timing(f"a yes to {CHANGES} files of 190,000 characters"):
        company.owner.decide(proposal)
    assert company.api.ok("read", path="large/0.md")["version"] == 2
    for site, length in (("small", 4000), ("large", 55_000)):
        pages = {f"page-{n}.html": text[n * 500 :][:length] for n in range(FILES)}
        with company.timing(f"a deploy of {FILES} pages of {length:,} characters"):
            company.api.ok("deploy_site", site=site, files=pages, base_version=0, note="Benchmark")


async def while_an_agent_writes(filled: list[servers.Filled], options: Namespace) -> list[Target]:
    company = Company(*filled[0])
    tenth = PEOPLE // 10
    seconds = people(company, range(tenth))
    targets = [Target(f"importing {tenth:,} people", seconds, 15, " s")]
    if not options.small:
        longer = people(company, range(tenth, tenth + PEOPLE)) / seconds
        targets.append(Target("importing ten times as many", longer, 12, "×"))
    for part in (a_tag, records, files, all_or_none):
        part(company)
    rows = [
        [name, f"{seconds:.1f}", f"{wait:.2f}", f"{most:.0f}", f"{after:.0f}"]
        for name, (seconds, wait, most, after) in company.timings.items()
    ]
    heads = ["Work", "Duration", "Longest write meanwhile", "Most memory", "Memory after"]
    print_table("Bulk writes, in seconds and MB.", heads, rows)
    return targets + [
        Target(f"a write during {name}", each.longest_write, 1, " s")
        for name, each in company.timings.items()
    ]
