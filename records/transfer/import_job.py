"""A long import of records. They are stored all together, so a restart begins again unless they are in."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime, time
from functools import partial
from typing import Any
from uuid import UUID

from django.utils.translation import gettext_lazy as _

from office.imports import stored_report
from office.jobs.models import Job
from office.jobs.notes import read_notes, store_notes
from office.jobs.running import JobKind, register, start_job
from office.jobs.steps import counted, saving
from office.models import Actor
from office.refusals import Refusal
from office.tables.cells import Amount, Cell, Text, Verbatim
from records.shapes.services import describe_module
from records.transfer.files import RecordsFile
from records.transfer.importing import RecordsReport, import_records
from records.transfer.rows import RecordRow

# The cells that JSON can't tell apart, by the name of their type.
_READERS: dict[str, Any] = {
    "Verbatim": Verbatim,
    "Text": Text,
    "Amount": lambda pair: Amount(*pair),
    **{kind.__name__: kind.fromisoformat for kind in (date, datetime, time)},
}


def start_records_import(
    *, actor: Actor, file: RecordsFile, shape: dict[str, Any], forget: Sequence[str], **options: Any
) -> Job:
    """`options` are those of `import_records`; `shape` and `forget`, those of `describe_module`."""
    arguments = {
        "rows": list(map(_stored_row, file.rows)),
        "notices": file.notices,
        "options": options,
        "description": {"shape": shape, "forget": forget},
    }
    return start_job(actor=actor, kind=IMPORT, arguments=arguments, total=len(file.rows))


def _work(job: Job) -> dict[str, Any]:
    given = job.read_arguments()
    module, problem = given["options"]["module"], ""
    if job.done:
        [report] = read_notes(job)
    else:
        file = RecordsFile(list(map(_read_row, given["rows"])), given["notices"])
        options = given["options"] | {"progress": partial(counted, job), "turn": partial(_turn, job)}
        report = stored_report(import_records(actor=job.actor, file=file, **options))
    if any(given["description"].values()):
        try:
            describe_module(actor=job.actor, name=module, **given["description"])
        except Refusal as refusal:  # the records are in, and the page must say so
            problem = refusal.message
    return {**report, "module": module, "problem": problem}


@contextmanager
def _turn(job: Job, report: RecordsReport) -> Iterator[None]:
    with saving(job):
        yield
        job.done = job.total
        store_notes(job, stored_report(report))


def _stored_row(row: RecordRow) -> dict[str, Any]:
    cells = {name: _stored_cell(cell) for name, cell in row.cells.items()}
    return vars(row) | {"id": row.id and str(row.id), "cells": cells}


def _stored_cell(cell: Cell) -> Any:
    if (kind := type(cell).__name__) not in _READERS:
        return cell
    return [kind, [cell.number, cell.sign] if isinstance(cell, Amount) else str(cell)]


def _read_row(stored: dict[str, Any]) -> RecordRow:
    row = RecordRow(**stored)
    row.id = stored["id"] and UUID(stored["id"])
    row.cells = {
        name: _READERS[cell[0]](cell[1]) if isinstance(cell, list) else cell
        for name, cell in stored["cells"].items()
    }
    return row


IMPORT = register(JobKind("records_import", _("Import a spreadsheet"), _work, "admin:records_import_report"))
