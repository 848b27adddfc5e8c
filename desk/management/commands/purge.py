import sys
from argparse import ArgumentParser
from getpass import getpass
from typing import Any

from django.utils.translation import gettext as _

from desk.leaks.by_value import Holder, find_value, purge_value
from desk.leaks.value import LONGEST, Value
from office.addresses import absolute_url
from office.commands import ClasseurCommand, one_line


class Command(ClasseurCommand):
    help = "Reads a value from standard input, and destroys it wherever it stands. Fails if any is left."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--dry-run", action="store_true", help="only list the places that hold it")

    def handle(self, *, dry_run: bool, **options: Any) -> None:
        # Never an argument, which the shell's history and the list of processes would keep.
        value = getpass(_("Value to purge") + ": ") if sys.stdin.isatty() else sys.stdin.read(2 * LONGEST)
        self.value = Value(value)
        if dry_run:
            for holder in find_value(actor=self.owner, value=value):
                self.describe(holder, holder.reason)
            self.stdout.write(_("Dry run: nothing was written."))
            return
        purge = purge_value(actor=self.owner, value=value)
        for holder in purge.purged:
            self.describe(holder, "")
        for holder in purge.left:
            self.describe(holder, holder.reason)
        counts = {"purged": len(purge.purged), "left": len(purge.left)}
        self.stdout.write(_("Places purged: %(purged)d. Places that still hold it: %(left)d.") % counts)
        if not purge.is_finished:
            self.stdout.write(_("The database’s files may keep a copy until “classeur serve” can clear it."))
        self.stdout.write(_("Earlier backups still hold it. If it was a key or a password, change it too."))
        if purge.left:
            raise SystemExit(1)

    def describe(self, holder: Holder, reason: str) -> None:
        """No title, which may be cut in the middle of the value."""
        line = f"{holder.section}  {absolute_url(holder.url)}  {reason}"
        self.stdout.write(one_line(self.value.text(line)))
