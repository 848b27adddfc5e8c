"""Fills an empty installation from a backup, all or nothing."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO

from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection
from django.utils.translation import gettext as _
from zstandard import ZstdError

from classeur.backups import schema
from classeur.backups.members import FORMAT, Table, count_and_digest, open_member, read_member
from classeur.backups.rows import insert
from classeur.backups.saving import LEFT_OUT, MANIFEST
from classeur.backups.search_index import fill_search_index
from dossier.models import SearchEntry
from dossier.transfer.sources import ZIP_ERRORS
from office.imports import Progress
from office.models import Actor, Company
from office.refusals import Refusal

# A real one has some 20 KB, and JSON can take twenty times its length in memory.
LONGEST_MANIFEST = 1024 * 1024
_SIGNS_OF_DAMAGE = (
    OSError,
    LookupError,
    TypeError,
    AttributeError,
    RuntimeError,
    ValidationError,
    DataError,
    IntegrityError,
    ZstdError,
)


@dataclass(frozen=True)
class Manifest:
    format: int
    migrations: set[schema.Migration]
    tables: dict[str, Table]


def restore_backup(path: Path, *, progress: Progress = iter) -> None:
    """Rebuilds the tables as the backup knew them, fills them, then migrates to this release."""
    with path.open("rb") as file:
        archive, manifest = open_backup(file)
        models = schema.models_at(manifest.migrations)
        if set(models) - LEFT_OUT != set(manifest.tables) - LEFT_OUT:
            raise _damaged()
        tables = [model._meta.db_table for model in models.values()]
        with schema.changing_schema():
            _check_empty()
            _check_whole(archive, manifest)
            schema.drop_tables()
            schema.migrate_to(manifest.migrations)
            # The backup has its own copy of any row that a migration makes.
            _run(connection.ops.sql_flush(no_style(), tables))
            with _reading():
                for label in progress(list(manifest.tables)):
                    lines = read_member(archive, label, manifest.format)
                    insert(models[label], manifest.tables[label].columns, lines)
                connection.check_constraints()
            _run(connection.ops.sequence_reset_sql(no_style(), list(models.values())))
            _analyze(tables)
            schema.migrate_to_latest()
            with schema.search_index_set_aside():
                fill_search_index(progress)
            _analyze([SearchEntry._meta.db_table])


def open_backup(file: IO[bytes]) -> tuple[zipfile.ZipFile, Manifest]:
    with _reading():
        archive = zipfile.ZipFile(file)
        document = json.loads(open_member(archive, MANIFEST).read(LONGEST_MANIFEST))
        if document["format"] > FORMAT:
            raise _too_new()
        migrations = {(app, name) for app, name in document["migrations"]}
        tables = {label: Table(**table) for label, table in document["tables"].items()}
    if schema.unknown_among(migrations):
        raise _too_new()
    return archive, Manifest(document["format"], migrations, tables)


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


def _check_whole(archive: zipfile.ZipFile, manifest: Manifest) -> None:
    """First, so that damage is told in seconds, and no damaged row reaches the database."""
    with _reading():
        for label, table in manifest.tables.items():
            # One row too many is enough: a few kilobytes can unpack to billions.
            lines = islice(read_member(archive, label, manifest.format), table.rows + 1)
            if count_and_digest(lines, manifest.format) != (table.rows, table.digest):
                raise _damaged()


def _analyze(tables: list[str]) -> None:
    """PostgreSQL's planner would take them for empty, until its own next look at them."""
    if connection.vendor == "postgresql":
        _run([f"ANALYZE {connection.ops.quote_name(table)}" for table in tables])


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
