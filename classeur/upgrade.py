"""Brings an installation's data up to this release."""

from django.db import connection

from api.reference import operations_table
from classeur.backups.kept import UPGRADE, keep_backup
from classeur.backups.schema import changing_schema, migrate_to_latest
from dossier.starter import refresh_help_pages
from office.commands import is_installed, needs_migrating
from office.company import company_locale, find_company


def upgrade() -> None:
    if needs_migrating():
        _migrate()
    if company := find_company():
        with company_locale(company):
            refresh_help_pages(operations_table=operations_table())


def _migrate() -> None:
    with changing_schema():
        # A server that started at the same time may have done it while this one waited.
        if not needs_migrating():
            return
        if connection.vendor == "sqlite" and is_installed():
            keep_backup(UPGRADE)
        migrate_to_latest()
