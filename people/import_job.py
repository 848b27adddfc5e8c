"""A long import of people, which goes on after a restart from the batch that it had reached."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from math import ceil
from typing import Any
from uuid import UUID

from django.utils.translation import gettext_lazy as _

from office.actors import require_scope
from office.imports import stored_report
from office.jobs.models import Job
from office.jobs.notes import read_notes, store_notes
from office.jobs.running import JobKind, register, start_job
from office.jobs.steps import saving
from office.models import Actor
from office.models.actors import Scope
from people.formats import PeopleFile, PersonRow
from people.formats.rows import MappedColumn
from people.import_report import Remark
from people.importing import ROWS_A_TRANSACTION, PeopleImport

_ROWS_A_PART = 3000
_COUNTS = ("added", "changed", "unchanged")


def start_people_import(*, actor: Actor, file: PeopleFile, overwrite: bool) -> Job:
    require_scope(actor, Scope.PEOPLE)
    arguments = {
        "mapping": file.mapping,
        "notices": file.notices,
        "has_cards": file.has_cards,
        "overwrite": overwrite,
    }
    parts = (
        [row.values() for row in file.rows[start : start + _ROWS_A_PART]]
        for start in range(0, len(file.rows), _ROWS_A_PART)
    )
    return start_job(actor=actor, kind=IMPORT, arguments=arguments, parts=parts, total=len(file.rows))


def _work(job: Job) -> dict[str, Any]:
    run = _import_of(job)
    for notes in read_notes(job):
        run.met.update(map(UUID, notes["met"]))
        run.refused += map(tuple, notes["refused"])
        run.report.remarks += (Remark(**remark) for remark in notes["remarks"])
    vars(run.report).update(job.state)
    rows = islice(_rows_of(job), job.done, None)
    while batch := list(islice(rows, ROWS_A_TRANSACTION)):
        run.take(batch, partial(_turn, job, run, len(batch), len(run.refused), len(run.report.remarks)))
    report = run.finish(_rows_of(job))
    return stored_report(report) | {"remarks": list(map(vars, report.remarks))}


def _rows_of(job: Job) -> Iterator[PersonRow]:
    parts = map(job.read_part, range(ceil(job.total / _ROWS_A_PART)))
    return map(PersonRow.from_values, chain.from_iterable(parts))


def _import_of(job: Job) -> PeopleImport:
    given = job.read_arguments()
    columns = [MappedColumn("", field, []) for field in given["mapping"]]
    file = PeopleFile([], columns, given["notices"], given["has_cards"])
    return PeopleImport(actor=job.actor, file=file, dry_run=False, overwrite=given["overwrite"])


@contextmanager
def _turn(job: Job, run: PeopleImport, rows: int, refused_before: int, remarks_before: int) -> Iterator[None]:
    with saving(job):
        yield
        job.done += rows
        job.state = {name: getattr(run.report, name) for name in _COUNTS}
        notes = {
            "met": [str(id) for id in run.directory.people if id in run.met],
            "refused": run.refused[refused_before:],
            "remarks": list(map(vars, run.report.remarks[remarks_before:])),
        }
        store_notes(job, notes)


IMPORT = register(JobKind("people_import", _("Import people"), _work, "admin:people_import_report"))
