from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from office.commands import ClasseurCommand, one_line
from office.company import current_company
from office.tables import check_size
from people.formats import read_people
from people.importing import import_people


class Command(ClasseurCommand):
    help = "Imports people from a CSV, XLSX or vCard file. Those already on the list are not added again."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--encoding", default="", help="such as cp850, where accents come out wrong")
        parser.add_argument("--sheet", default="", metavar="NAME", help="by default, the first with a table")
        parser.add_argument("--dry-run", action="store_true", help="report without writing anything")
        parser.add_argument(
            "--overwrite", action="store_true", help="also change people whose current version the file lacks"
        )

    def handle(self, *, file: Path, encoding: str, dry_run: bool, overwrite: bool, **options: Any) -> None:
        check_size(file.stat().st_size)
        found = read_people(
            file.read_bytes(), region=current_company().region, encoding=encoding, sheet=options["sheet"]
        )
        report = import_people(
            actor=self.owner, file=found, dry_run=dry_run, overwrite=overwrite, progress=self.progress
        )
        for change in report.changes_to_review:
            for each in change.differences:
                values = [*(f"− {value}" for value in each.removed), *(f"+ {value}" for value in each.added)]
                self.stdout.write(one_line(f"{change.name}: {each.label} {' '.join(values)}"))
        for remark in report.remarks:
            self.stdout.write(one_line(f"{remark.name}: {remark.text}"))
        self.finish_import(report)
