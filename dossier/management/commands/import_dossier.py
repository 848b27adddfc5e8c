from pathlib import Path
from typing import Any

from django.core.management import CommandParser
from django.utils.translation import gettext as _

from dossier.transfer.importing import import_dossier
from office.commands import ClasseurCommand, one_line
from office.guard import KIND_LABELS


class Command(ClasseurCommand):
    help = "Imports plain files from a folder or a zip, and names each one that it leaves out."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("source", type=Path, metavar="DIR_OR_ZIP")
        parser.add_argument("--encoding", default="", help="such as cp850, where accents come out wrong")
        parser.add_argument("--dry-run", action="store_true", help="report without writing anything")
        parser.add_argument(
            "--overwrite", action="store_true", help="let the files that you edited replace newer work"
        )
        parser.add_argument(
            "--remove-flagged",
            action="store_true",
            help="take files that hold secrets or contact details, with a mark in place of each",
        )

    def handle(self, *, source: Path, **options: Any) -> None:
        chosen = {name: options[name] for name in ("encoding", "dry_run", "overwrite", "remove_flagged")}
        report = import_dossier(actor=self.owner, source=source, progress=self.progress, **chosen)
        for step in report.renamed:
            self.stdout.write(one_line(f"{step.renamed_from} → {step.path}"))
        for step in report.cleaned:
            kinds = ", ".join(str(KIND_LABELS[kind]) for kind in step.removed)
            self.stdout.write(_("%(path)s: removed %(kinds)s") % {"path": step.path, "kinds": kinds})
        if report.undecided:
            self.stdout.write(_("To take the flagged files without those values, add --remove-flagged."))
        self.finish_import(report)
