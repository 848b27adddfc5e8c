from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError
from django.utils.translation import gettext as _

from approvals.deciding import approve, reject, stale_ids, waiting
from approvals.kinds import KINDS
from office.commands import ClasseurCommand, one_line
from office.refusals import Refusal


class Command(ClasseurCommand):
    help = "Answers proposals. With no ID, lists those that are waiting."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("ids", nargs="*", metavar="ID")
        answer = parser.add_mutually_exclusive_group()
        answer.add_argument("--yes", action="store_true")
        answer.add_argument("--no", action="store_true")
        parser.add_argument("--reply", default="", metavar="TEXT", help="what the agent will read")

    def handle(self, *, ids: list[str], yes: bool, no: bool, reply: str, **options: Any) -> None:
        if bool(ids) != (yes or no):
            raise CommandError(_("Give the proposals’ IDs together with --yes or --no."))
        if not ids:
            return self.list_pending()
        failures = []
        for id in ids:
            try:
                proposal = (approve if yes else reject)(actor=self.owner, id=id, reply=reply)
                self.stdout.write(f"{id}  {proposal.get_status_display()}  {proposal.target}")
            except Refusal as refusal:
                failures.append(f"{id}: {refusal.message} ({refusal.code})")
        if failures:
            raise CommandError(one_line(" ".join(failures)))
        return None

    def list_pending(self) -> None:
        proposals = list(waiting().defer("text"))
        stale = stale_ids(proposals)
        for proposal in proposals:
            about = KINDS[proposal.kind].title(proposal, True)
            about += f" ({_('out of date')})" if proposal.pk in stale else ""
            columns = [str(proposal.pk), about, proposal.proposed_by.name, proposal.note, proposal.url]
            self.stdout.write("  ".join(map(one_line, columns)))
        if not proposals:
            self.stdout.write(_("No proposal is waiting."))
