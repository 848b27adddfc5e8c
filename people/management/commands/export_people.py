from pathlib import Path
from typing import Any

from django.core.management import CommandParser
from django.utils.translation import gettext as _

from office.commands import ClasseurCommand
from people.exporting import export_people
from people.formats import format_of


class Command(ClasseurCommand):
    help = "Writes the people list to a .csv, .xlsx or .vcf file."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **options: Any) -> None:
        file.write_bytes(export_people(actor=self.owner, file_format=format_of(file.name)))
        self.stdout.write(_("The people list is in %(file)s.") % {"file": file})
