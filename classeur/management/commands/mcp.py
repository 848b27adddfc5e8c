from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError
from django.utils.translation import gettext as _

from api.mcp.stdio import serve
from classeur.jobs import start_jobs
from classeur.upgrade import upgrade
from office.actors import shell_owner
from office.agents import create_agent
from office.commands import ClasseurCommand, is_installed, one_line
from office.company import company_locale, current_company, not_set_up
from office.models import Agent
from office.text import fold


class Command(ClasseurCommand):
    help = "Serves MCP on standard input and output, with no server running."
    # It upgrades the home itself, since no server may ever do it.
    needs_company = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--agent", metavar="NAME", help="The agent to work as. Default: the first made.")

    def handle(self, *, agent: str | None, **options: Any) -> None:
        if not is_installed():
            raise not_set_up()
        upgrade()
        with company_locale(current_company()):
            chosen = self.first_agent() if agent is None else self.agent_named(agent)
            # Standard output belongs to the protocol.
            self.stderr.write(one_line(_("Working as “%(name)s”.") % {"name": chosen.name}))
            # Notices and the daily backup must not wait for a server either.
            start_jobs()
            serve(chosen)

    def first_agent(self) -> Agent:
        """Never the next one: revoking an agent would then hand its host another's rights."""
        first = Agent.objects.order_by("pk").first() or create_agent(actor=shell_owner(), name=_("My AI"))[0]
        if first.status == Agent.Status.REVOKED:
            raise CommandError(_("The first agent was revoked. Name another with --agent."))
        return first

    def agent_named(self, name: str) -> Agent:
        usable = Agent.objects.exclude(status=Agent.Status.REVOKED).order_by("name")
        for agent in usable:
            if fold(agent.name) == fold(" ".join(name.split())):
                return agent
        message = _("No agent has this name. Make it with “classeur add_agent”, or choose among: %(names)s.")
        raise CommandError(one_line(message % {"names": ", ".join(agent.name for agent in usable) or "—"}))
