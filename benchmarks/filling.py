"""Fills an installation through the services, which leave it as the same writes over the API would."""

from benchmarks import batches, jobs
from benchmarks.corpus import MANY_VERSIONS, MUCH_REVISED, Note, payments
from dossier.search.embedding import embed_files
from dossier.services import write_file
from office.actors import shell_owner
from office.models import Agent
from records.batches import MOST_ROWS, save_records
from records.content import checked_content
from records.models import MODULE_CAPACITY
from records.storing import Addition, Change, store_records


def files(count: int) -> None:
    agent = Agent.objects.get()
    for note in map(Note, range(count)):
        write_file(actor=agent, path=note.path, body=note.body(), base_version=0, note="Filled")
    for base in range(1, MANY_VERSIONS):
        body = MUCH_REVISED.body(base + 1)
        write_file(actor=agent, path=MUCH_REVISED.path, body=body, base_version=base, note="Revised")


def modules(count: int) -> None:
    agent = Agent.objects.get()
    for number in range(count):
        module = f"payments-{number}"
        additions = [
            Addition(checked_content(actor=agent, module=module, data=data))
            for data in payments(number, MODULE_CAPACITY)
        ]
        store_records(actor=agent, module=module, department="finance", additions=additions)


def spoiled_records(count: int) -> None:
    """The owner's, each then changed by the agent."""
    owner, agent = shell_owner(), Agent.objects.get()
    rows = payments(0, count)
    additions = [Addition(checked_content(actor=owner, module="payments", data=data)) for data in rows]
    records = store_records(actor=owner, module="payments", department="finance", additions=additions)
    changes = [
        Change(checked_content(actor=agent, module="payments", data=row.data | {"status": "lost"}), row.id, 1)
        for row in records
    ]
    store_records(actor=agent, module="payments", changes=changes)


def embedded_files(count: int) -> None:
    agent = Agent.objects.get()
    for note in map(Note, range(count)):
        write_file(actor=agent, path=note.path, body=note.body(), base_version=0, note="Filled")
    embed_files()


def linked_modules(count: int) -> None:
    for module, rows in list(batches.linked_rows().items())[:count]:
        _save(module, rows)


def bookings(count: int) -> None:
    _save("bookings", jobs.bookings(count))


def _save(module: str, rows: list[dict]) -> None:
    agent = Agent.objects.get()
    for start in range(0, len(rows), MOST_ROWS):
        save_records(actor=agent, module=module, department="finance", rows=rows[start : start + MOST_ROWS])
