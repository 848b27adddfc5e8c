from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from dossier.transfer.importing import import_dossier
from office.commands import ClasseurCommand


class Command(ClasseurCommand):
    help = "Imports plain files from a folder or a zip, and names each one that it leaves out."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("source", type=Path, metavar="DIR_OR_ZIP")
        parser.add_argument("--encoding", default="", help="such as cp850, where accents come out wrong")
        parser.add_argument("--dry-run", action="store_true", help="report without writing anything")
        parser.add_argument(
            "--overwrite", action="store_true", help="also replace newer work, and bring back deleted files"
        )

    def handle(self, *, source: Path, encoding: str, dry_run: bool, overwrite: bool, **options: Any) -> None:
        self.finish_import(
            import_dossier(
                actor=self.owner,
                source=source,
                encoding=encoding,
                dry_run=dry_run,
                overwrite=overwrite,
                progress=self.progress,
            )
        )
