from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from office.agents import create_agent
from office.commands import ClasseurCommand
from office.models.actors import every_scope


def names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


class Command(ClasseurCommand):
    help = "Makes an agent, and prints its token once, as the last line."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument(
            "--scopes", type=names, default=every_scope(), metavar="A,B", help="by default, all"
        )
        parser.add_argument("--departments", type=names, metavar="A,B", help="by default, all")

    def handle(self, *, name: str, scopes: list[str], departments: list[str] | None, **options: Any) -> None:
        agent, token = create_agent(actor=self.owner, name=name, scopes=scopes, departments=departments)
        self.stdout.write(_("The token of %(name)s, which will not be shown again:") % {"name": agent.name})
        self.stdout.write(token)
