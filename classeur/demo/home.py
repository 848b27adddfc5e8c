"""The demo's own home, beside the real one, whose data it never opens."""

import os
import sys
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.utils.crypto import get_random_string

from classeur.demo.company import build_demo
from office.company import find_company

# Set for the process that serves the demo, to the home that it was given.
MARK = "CLASSEUR_DEMO_HOME"
PASSWORD_FILE = "demo_password"


def move_to_demo_home(language: str) -> None:
    """Settings are read once, so this starts the same command again in place of this process."""
    home = Path(settings.CLASSEUR_HOME)
    if os.environ.get(MARK) == str(home):
        return
    demo_home = str((home.parent / f"{home.name}-demo" / language).resolve())
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("CLASSEUR_", "DATABASE_"))
    }
    os.execve(sys.executable, sys.orig_argv, {**environment, "CLASSEUR_HOME": demo_home, MARK: demo_home})


def prepare_demo(language: str) -> str:
    """Builds the company unless an earlier start did, and gives its owner's password."""
    kept = Path(settings.CLASSEUR_HOME) / PASSWORD_FILE
    if find_company() is None:
        kept.touch(mode=0o600)
        kept.write_text("-".join(get_random_string(5, "abcdefghjkmnpqrstuvwxyz23456789") for _ in range(3)))
        build_demo(language=language, password=kept.read_text())
    elif not kept.exists():
        raise CommandError(f"{kept.parent} holds a company that is not the demo. Move it elsewhere.")
    return kept.read_text()
