"""Fills an empty installation from a backup, all or nothing."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import IntegrityError, connection
from django.db.models import Model
from django.utils.translation import gettext as _

from classeur.backups import schema
from classeur.backups.rows import Tally, insert
from classeur.backups.saving import FORMAT, LEFT_OUT, MANIFEST, member_for
from dossier.transfer.sources import ZIP_ERRORS
from office.imports import Progress
from office.models import Actor, Company
from office.refusals import Refusal

BYTES_A_BATCH = 1024 * 1024
# Well above the largest row, a deploy's worth of base64.
LONGEST_LINE = 128 * 1024 * 1024
_SIGNS_OF_DAMAGE = (
    OSError,
    KeyError,
    TypeError,
    AttributeError,
    RuntimeError,
    ValidationError,
    IntegrityError,
)


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: int
    digest: str


@dataclass(frozen=True)
class Manifest:
    migrations: set[schema.Migration]
    tables: dict[str, Table]


def restore_backup(path: Path, *, progress: Progress = iter) -> None:
    """Rebuilds the tables as the backup knew them, fills them, then migrates to this release."""
    with path.open("rb") as file:
        archive, manifest = open_backup(file)
        models = schema.models_at(manifest.migrations)
        if set(models) - LEFT_OUT != set(manifest.tables) - LEFT_OUT:
            raise _damaged()
        with schema.changing_schema():
            _check_empty()
            schema.drop_tables()
            schema.migrate_to(manifest.migrations)
            # The backup has its own copy of any row that a migration makes.
            _run(connection.ops.sql_flush(no_style(), [model._meta.db_table for model in models.values()]))
            with _reading():
                for label in progress(list(manifest.tables)):
                    _load(archive.open(member_for(label)), models[label], manifest.tables[label])
                connection.check_constraints()
            _run(connection.ops.sequence_reset_sql(no_style(), list(models.values())))
            schema.migrate_to_latest()


def open_backup(file: IO[bytes]) -> tuple[zipfile.ZipFile, Manifest]:
    with _reading():
        archive = zipfile.ZipFile(file)
        document = json.loads(archive.open(MANIFEST).read(LONGEST_LINE))
        if document["format"] > FORMAT:
            raise _too_new()
        migrations = {(app, name) for app, name in document["migrations"]}
        tables = {label: Table(**table) for label, table in document["tables"].items()}
    if schema.unknown_among(migrations):
        raise _too_new()
    return archive, Manifest(migrations, tables)


def _check_empty() -> None:
    """All data hangs from the company or an actor. Unknown migrations mean another program's data."""
    tables = connection.introspection.table_names()
    in_use = any(
        model._meta.db_table in tables and model._base_manager.exists() for model in (Company, Actor)
    )
    if in_use or schema.unknown_among(schema.applied_migrations()):
        message = _(
            "There is already a company here, and a restore replaces nothing. "
            "Point CLASSEUR_HOME (or DATABASE_URL) at an empty place, and restore there."
        )
        raise Refusal("path_conflict", message)


def _load(member: IO[bytes], model: type[Model], table: Table) -> None:
    tally, batch, size = Tally(), [], 0
    while line := member.readline(LONGEST_LINE):
        batch.append(json.loads(line))
        tally.add(batch[-1])
        size += len(line)
        if size > BYTES_A_BATCH:
            insert(model, table.columns, batch)
            batch, size = [], 0
    insert(model, table.columns, batch)
    if (tally.rows, tally.digest) != (table.rows, table.digest):
        raise _damaged()


def _run(statements: list[str]) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)


@contextmanager
def _reading() -> Iterator[None]:
    """A full disk or a database that is down is not the file's fault, and keeps its own message."""
    try:
        yield
    except (*ZIP_ERRORS, *_SIGNS_OF_DAMAGE):
        raise _damaged() from None


def _damaged() -> Refusal:
    return Refusal(
        "invalid_body", _("This file is damaged, or is not a Classeur backup. Nothing was restored.")
    )


def _too_new() -> Refusal:
    message = _("This backup is from a newer release of Classeur. Upgrade Classeur, then restore it.")
    return Refusal("invalid_body", message)
