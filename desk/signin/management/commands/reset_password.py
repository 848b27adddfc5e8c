from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from desk.signin.factors import has_second_factor, remove_second_factors
from desk.signin.links import issue_link
from office.accounts import checked_email
from office.commands import ClasseurCommand
from office.models import User
from office.refusals import Refusal


class Command(ClasseurCommand):
    help = "Prints a one-time link with which an owner or staff member chooses a new password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email", help="the address that they sign in with")
        parser.add_argument(
            "--remove-second-factors",
            action="store_true",
            help="also remove their passkeys, authenticator app and recovery codes",
        )

    def handle(self, *, email: str, **options: Any) -> None:
        user = User.objects.filter(email=checked_email(email)).first()
        if user is None:
            known = ", ".join(User.objects.order_by("id").values_list("email", flat=True))
            raise Refusal(
                "not_found", _("No account has this address. There are: %(known)s.") % {"known": known}
            )
        link = issue_link(actor=self.owner, user=user)
        if options["remove_second_factors"]:
            remove_second_factors(actor=self.owner, user=user)
        elif has_second_factor(user):
            self.stdout.write(
                _("This account has a second factor. If it is lost, add --remove-second-factors.")
            )
        self.stdout.write(_("Open this link to choose a new password. It works once:"))
        self.stdout.write(link)
