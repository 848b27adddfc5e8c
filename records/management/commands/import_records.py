from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from office.commands import ClasseurCommand
from office.tables import check_size
from records.transfer.files import read_records
from records.transfer.importing import import_records


class Command(ClasseurCommand):
    help = "Imports a CSV, XLSX, XLS, ODS or JSON file into a module. Nothing is added twice."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("module")
        parser.add_argument("file", type=Path)
        parser.add_argument("--department", default="", metavar="ID", help="needed for a new module")
        parser.add_argument("--encoding", default="", help="such as cp850, where accents come out wrong")
        parser.add_argument("--sheet", default="", metavar="NAME", help="by default, the first with a table")
        parser.add_argument("--dry-run", action="store_true", help="report without writing anything")
        parser.add_argument(
            "--overwrite",
            action="store_true",
            help="follow the file even where it is stale",
        )

    def handle(self, *, module: str, file: Path, **options: Any) -> None:
        check_size(file.stat().st_size)
        report = import_records(
            actor=self.owner,
            module=module,
            file=read_records(
                file.read_bytes(), module=module, encoding=options["encoding"], sheet=options["sheet"]
            ),
            department=options["department"],
            dry_run=options["dry_run"],
            overwrite=options["overwrite"],
            progress=self.progress,
        )
        self.finish_import(report)
