"""Fills an installation through the services, which leave it as the same writes over the API would."""

from benchmarks.corpus import MANY_VERSIONS, MUCH_REVISED, Note, payments
from dossier.search.embedding import embed_files
from dossier.services import write_file
from office.models import Agent
from records.content import checked_content
from records.models import MODULE_CAPACITY
from records.storing import Addition, store_records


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


def embedded_files(count: int) -> None:
    agent = Agent.objects.get()
    for note in map(Note, range(count)):
        write_file(actor=agent, path=note.path, body=note.body(), base_version=0, note="Filled")
    embed_files()
