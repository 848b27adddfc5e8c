"""What Classeur's management commands share."""

from collections.abc import Iterable
from contextlib import nullcontext
from typing import Any, TypeVar

from django.core.management import BaseCommand, CommandError
from django.db import Error as DatabaseError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils.translation import gettext as _
from tqdm import tqdm

from office.actors import shell_owner
from office.company import company_locale, current_company, not_set_up
from office.imports import ImportReport
from office.models import Actor, Company
from office.refusals import Refusal

T = TypeVar("T")


def one_line(text: str) -> str:
    """Others' text, unable to start a line or to drive the terminal."""
    return "".join(character if character.isprintable() else "?" for character in " ".join(text.split()))


def is_installed() -> bool:
    return Company._meta.db_table in connection.introspection.table_names()


def needs_migrating() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


class ClasseurCommand(BaseCommand):
    """Fails with one clear line. Unless `needs_company` is off, acts as `self.owner`, in their language."""

    requires_system_checks = []
    needs_company = True
    owner: Actor

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            with company_locale(self._open_company()) if self.needs_company else nullcontext():
                return super().execute(*args, **options)
        except (Refusal, OSError, DatabaseError) as error:
            raise CommandError(one_line(str(error))) from None

    def _open_company(self) -> Company:
        if not is_installed():
            raise not_set_up()
        if needs_migrating():
            raise CommandError(
                _("The database is from an older release. Start “classeur serve” to upgrade it.")
            )
        self.owner = shell_owner()
        return current_company()

    def progress(self, items: Iterable[T]) -> Iterable[T]:
        """A bar on standard error: redrawn on a terminal, now and then in a log."""
        return tqdm(items, leave=False, unit="", mininterval=0.1 if self.stderr.isatty() else 5)

    def finish_import(self, report: ImportReport) -> None:
        for entry in [*report.skipped, *report.refused]:
            self.stdout.write(one_line(f"{entry.place}: {entry.reason}"))
        if report.dry_run:
            self.stdout.write(_("Dry run: nothing was written."))
        self.stdout.write(report.summary)
        if report.refused:
            raise SystemExit(1)
