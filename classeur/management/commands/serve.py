import os
from argparse import ArgumentParser
from contextlib import nullcontext
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.urls import reverse
from django.utils.translation import gettext as _

from classeur import server
from classeur.demo.company import OWNER_EMAIL, STAFF_EMAIL
from classeur.demo.home import move_to_demo_home, prepare_demo
from classeur.setup.services import setup_code
from classeur.upgrade import upgrade
from desk.dashboard.pages import preload_home_page
from dossier.search.local_model.process import has_its_libraries, serving_local_model
from office.addresses import absolute_url
from office.commands import ClasseurCommand
from office.company import company_locale, current_company, find_company


class Command(ClasseurCommand):
    help = "Migrates and serves. With no owner yet, prints a one-time set-up link."
    needs_company = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--host", default="127.0.0.1", help="The address to listen on. Default: %(default)s."
        )
        parser.add_argument("--port", type=int, default=8000, help="Default: %(default)s.")
        parser.add_argument(
            "--workers", type=int, default=2, metavar="N", help="Processes. Default: %(default)s."
        )
        parser.add_argument(
            "--demo", action="store_true", help="Serves an invented company, from its own home."
        )
        parser.add_argument("--language", choices=dict(settings.LANGUAGES), help="The demo's. Default: en.")
        parser.add_argument(
            "--meaning", action="store_true", help="Also searches by meaning, with a model on this machine."
        )

    def handle(
        self,
        *,
        host: str,
        port: int,
        workers: int,
        demo: bool,
        language: str | None,
        meaning: bool,
        **options: Any,
    ) -> None:
        if workers < 1 or not 0 < port < 2**16:
            raise CommandError("Give at least one worker, and a port from 1 to 65535.")
        if meaning:
            self.check_meaning()
        if demo:
            move_to_demo_home(language or "en")
        elif language:
            raise CommandError("--language goes with --demo. Your company's language is set in the admin.")
        server.claim_port(host, port)
        if not os.environ.get("CLASSEUR_URL"):
            self.adopt_address(host, port)
        upgrade()
        if demo:
            self.introduce_demo(prepare_demo(language or "en"))
        self.announce()
        preload_home_page()
        with serving_local_model() if meaning else nullcontext():
            server.run(host=host, port=port, workers=workers)

    def check_meaning(self) -> None:
        if settings.CLASSEUR_EMBEDDINGS_URL:
            raise CommandError(
                "--meaning serves its own model. Leave it out, or unset CLASSEUR_EMBEDDINGS_URL."
            )
        if not has_its_libraries():
            raise CommandError("--meaning needs the extra: make run MEANING=1, or pip install '.[meaning]'.")

    def adopt_address(self, host: str, port: int) -> None:
        name = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host) or (f"[{host}]" if ":" in host else host)
        # The environment for workers that are spawned, the settings for those that are forked.
        os.environ["CLASSEUR_URL"] = settings.CLASSEUR_URL = f"http://{name}:{port}"
        settings.ALLOWED_HOSTS.append(name)

    def introduce_demo(self, password: str) -> None:
        with company_locale(current_company()):
            message = _("This company and its people are invented. To start afresh, delete %(folder)s")
            self.stdout.write(message % {"folder": settings.CLASSEUR_HOME})
            self.stdout.write(_("Sign in as %(email)s") % {"email": OWNER_EMAIL})
            self.stdout.write(_("To see what staff see, use %(email)s") % {"email": STAFF_EMAIL})
            self.stdout.write(_("Password: %(password)s") % {"password": password})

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
