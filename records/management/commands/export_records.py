import shutil
from pathlib import Path
from typing import Any

from django.core.management import CommandParser
from django.utils.translation import gettext as _

from office.commands import ClasseurCommand
from records.transfer.exporting import exported, format_of


class Command(ClasseurCommand):
    help = "Writes a module’s records to a .csv, .xlsx or .jsonl file."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("module")
        parser.add_argument("file", type=Path)

    def handle(self, *, module: str, file: Path, **options: Any) -> None:
        source = exported(actor=self.owner, module=module, file_format=format_of(file.name))
        with source, file.open("wb") as copy:
            shutil.copyfileobj(source, copy)
        self.stdout.write(_("The records are in %(file)s.") % {"file": file})
