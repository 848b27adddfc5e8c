from contextlib import nullcontext
from pathlib import Path
from typing import Any

from django.core.management import CommandParser
from django.utils.translation import gettext as _

from classeur.backups.restoring import restore_backup
from office.commands import ClasseurCommand
from office.company import company_locale, find_company


class Command(ClasseurCommand):
    help = "Fills an empty installation from a backup, on SQLite or PostgreSQL."
    needs_company = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *, file: Path, **options: Any) -> None:
        restore_backup(file, progress=self.progress)
        company = find_company()
        with company_locale(company) if company else nullcontext():
            self.stdout.write(_("Everything is restored. Start “classeur serve”, and sign in as before."))
