import os
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.urls import reverse
from django.utils.translation import gettext as _

from classeur import server
from classeur.desk.setup.services import setup_code
from classeur.upgrade import upgrade
from office.addresses import absolute_url
from office.commands import ClasseurCommand
from office.company import company_locale, find_company


class Command(ClasseurCommand):
    help = "Migrates and serves. With no owner yet, prints a one-time set-up link."
    needs_company = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--workers", type=int, default=2, metavar="N")

    def handle(self, *, host: str, port: int, workers: int, **options: Any) -> None:
        if workers < 1 or not 0 < port < 2**16:
            raise CommandError("Give at least one worker, and a port from 1 to 65535.")
        server.claim_port(host, port)
        if not os.environ.get("CLASSEUR_URL"):
            self.adopt_address(host, port)
        upgrade()
        self.announce()
        server.run(host=host, port=port, workers=workers)

    def adopt_address(self, host: str, port: int) -> None:
        name = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host) or (f"[{host}]" if ":" in host else host)
        # The environment for workers that are spawned, the settings for those that are forked.
        os.environ["CLASSEUR_URL"] = settings.CLASSEUR_URL = f"http://{name}:{port}"
        settings.ALLOWED_HOSTS.append(name)

    def announce(self) -> None:
        if company := find_company():
            with company_locale(company):
                self.stdout.write(_("Classeur is at %(url)s") % {"url": absolute_url(reverse("admin:index"))})
        else:
            self.stdout.write(
                "Open this link to set up your company / Ouvrez ce lien pour installer votre entreprise"
            )
            self.stdout.write(absolute_url(reverse("setup", args=[setup_code()])))
        self.stdout.flush()
