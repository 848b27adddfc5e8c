"""Brings an installation's data up to this release."""

from django.core.management import call_command

from classeur.api.reference import operations_table
from dossier.starter import refresh_help_pages
from office.commands import needs_migrating
from office.company import company_locale, find_company


def upgrade() -> None:
    if needs_migrating():
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
    if company := find_company():
        with company_locale(company):
            refresh_help_pages(operations_table=operations_table())
