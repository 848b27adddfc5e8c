from pathlib import Path
from typing import Any

from django.core.management import CommandParser
from django.utils.translation import gettext as _

from dossier.transfer.exporting import export_dossier
from office.commands import ClasseurCommand, one_line


class Command(ClasseurCommand):
    help = "Writes the dossier as plain files, in a folder or a zip. Your own files there are left alone."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("target", type=Path, metavar="DIR_OR_ZIP")

    def handle(self, *, target: Path, **options: Any) -> None:
        report = export_dossier(actor=self.owner, target=target)
        for entry in report.left_alone:
            self.stdout.write(one_line(f"{entry.place}: {entry.reason}"))
        counts = {"exported": report.exported, "removed": report.removed, "left": len(report.left_alone)}
        self.stdout.write(_("%(exported)d exported, %(removed)d removed, %(left)d left alone") % counts)
        if report.left_alone:
            raise SystemExit(1)
