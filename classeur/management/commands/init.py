import os
import sys
from argparse import ArgumentParser
from getpass import getpass
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.utils import translation
from django.utils.translation import gettext as _

from classeur.setup.services import set_up_company
from classeur.upgrade import upgrade
from office.commands import ClasseurCommand


class Command(ClasseurCommand):
    help = "Sets up a new company. The owner's password comes from a prompt or CLASSEUR_OWNER_PASSWORD."
    needs_company = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--company", required=True, metavar="NAME")
        parser.add_argument("--owner", required=True, metavar="EMAIL")
        parser.add_argument("--language", choices=dict(settings.LANGUAGES), default="en")
        parser.add_argument("--region", default="FR", help="the country's ISO code")
        parser.add_argument("--timezone", default="", help="by default, the country's main one")
        for detail in ("email", "phone", "website"):
            parser.add_argument(f"--{detail}", default="", help=f"the company's public {detail}")

    def handle(self, *, company: str, owner: str, **options: Any) -> None:
        details = {
            name: options[name] for name in ("language", "region", "timezone", "email", "phone", "website")
        }
        with translation.override(details["language"]):
            password = os.environ.get("CLASSEUR_OWNER_PASSWORD") or self.ask_for_password()
            upgrade()
            set_up_company(name=company, owner_email=owner, password=password, **details)
            message = _("%(company)s is set up. Next: “classeur add_agent NAME”, then “classeur serve”.")
            self.stdout.write(message % {"company": company})

    def ask_for_password(self) -> str:
        if not sys.stdin.isatty():
            raise CommandError(
                _("Set CLASSEUR_OWNER_PASSWORD, or run this in a terminal to type the password.")
            )
        password = getpass(_("The owner’s password: "))
        if password != getpass(_("The same again: ")):
            raise CommandError(_("The two passwords differ."))
        return password
