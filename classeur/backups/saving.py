"""Writes a backup, while others go on writing."""

import itertools
import json
import os
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import IO

from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone
from django.utils.translation import gettext as _

from classeur.backups.members import FORMAT, Table, write_member
from classeur.backups.rows import fields_of, lines_of
from classeur.backups.schema import applied_migrations, models_at, unknown_among
from dossier.transfer.drafts import drafting
from office.refusals import Refusal

MANIFEST = "manifest.json"
# A session would sign its holder in to the restored copy too; the others are made again.
LEFT_OUT = {
    "sessions.session",
    "office.callcount",
    "jobs.job",
    "repeats.sending",
    "dashboard.storedfigures",
    "records.storedfields",
}

# Told now and then how many rows are written, and of how many.
Report = Callable[[int, int], object]
_ROWS_A_REPORT = 5000


def save_backup(path: Path) -> None:
    if os.path.lexists(path):
        message = _("%(path)s already exists, and a backup replaces nothing. Choose another name.")
        raise Refusal("path_conflict", message % {"path": path})
    with drafting(path) as file:
        write_backup(file)


def write_backup(file: IO[bytes], report: Report | None = None) -> None:
    with _snapshot(), zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        migrations = applied_migrations()
        if unknown_among(migrations):
            message = _("This database is from a newer release of Classeur. Upgrade Classeur first.")
            raise Refusal("unavailable", message)
        models = {label: model for label, model in models_at(migrations).items() if label not in LEFT_OUT}
        manifest = {
            "format": FORMAT,
            "created_at": timezone.now().isoformat(),
            "migrations": sorted(migrations),
            "tables": {label: asdict(table) for label, table in _write_tables(archive, models, report)},
        }
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))


def _write_tables(
    archive: zipfile.ZipFile, models: dict[str, type[Model]], report: Report | None
) -> Iterator[tuple[str, Table]]:
    total = sum(model._base_manager.count() for model in models.values()) if report else 0
    numbers = itertools.count()

    def counted(lines: Iterator[bytes]) -> Iterator[bytes]:
        for line, number in zip(lines, numbers, strict=False):
            if report and number % _ROWS_A_REPORT == 0:
                report(number, total)
            yield line

    for label, model in sorted(models.items()):
        columns = list(fields_of(model))
        yield label, write_member(archive, label, columns, counted(lines_of(model, columns)))


@contextmanager
def _snapshot() -> Iterator[None]:
    """Every read inside sees the database as it was at one instant, and no writer has to wait."""
    if connection.in_atomic_block:
        # An upgrade, which keeps all writers out.
        yield
    elif connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
    else:
        # `atomic()` would begin IMMEDIATE, and so take the write lock.
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            connection.rollback()
