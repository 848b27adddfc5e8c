"""Writes a backup, while others go on writing."""

import json
import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone
from django.utils.translation import gettext as _

from classeur.backups.rows import Tally, as_line, fields_of, rows_of
from classeur.backups.schema import applied_migrations, models_at, unknown_among
from dossier.transfer.drafts import drafting
from office.refusals import Refusal

FORMAT = 1
MANIFEST = "manifest.json"
# A session would sign its holder in to the restored copy too; the others are made again.
LEFT_OUT = {"sessions.session", "office.callcount", "jobs.job", "repeats.sending", "dashboard.storedfigures"}


def member_for(label: str) -> str:
    return f"tables/{label}.jsonl"


def save_backup(path: Path) -> None:
    if os.path.lexists(path):
        message = _("%(path)s already exists, and a backup replaces nothing. Choose another name.")
        raise Refusal("path_conflict", message % {"path": path})
    with drafting(path) as file:
        write_backup(file)


def write_backup(file: IO[bytes]) -> None:
    with _snapshot(), zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        migrations = applied_migrations()
        if unknown_among(migrations):
            message = _("This database is from a newer release of Classeur. Upgrade Classeur first.")
            raise Refusal("unavailable", message)
        manifest = {
            "format": FORMAT,
            "created_at": timezone.now().isoformat(),
            "migrations": sorted(migrations),
            "tables": {
                label: _write_table(archive, label, model)
                for label, model in sorted(models_at(migrations).items())
                if label not in LEFT_OUT
            },
        }
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))


def _write_table(archive: zipfile.ZipFile, label: str, model: type[Model]) -> dict[str, Any]:
    columns, tally = list(fields_of(model)), Tally()
    with archive.open(member_for(label), "w", force_zip64=True) as member:
        for row in rows_of(model, columns):
            member.write(as_line(row))
            tally.add(row)
    return {"columns": columns, "rows": tally.rows, "digest": tally.digest}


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
