from contextlib import nullcontext
from pathlib import Path
from typing import Any

from django.core.management import CommandParser
from django.utils.translation import gettext as _

from classeur.backups.saving import save_backup
from office.commands import ClasseurCommand, is_installed, needs_migrating
from office.company import company_locale, current_company, not_set_up


class Command(ClasseurCommand):
    help = "Writes everything to one new file. The server may be running."
    # A database that awaits its upgrade can be backed up too, though its company can't be read yet.
    needs_company = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *, file: Path, **options: Any) -> None:
        if not is_installed():
            raise not_set_up()
        with nullcontext() if needs_migrating() else company_locale(current_company()):
            save_backup(file)
            self.stdout.write(_("The backup is in %(path)s. Keep it somewhere private.") % {"path": file})
