"""The `classeur` command, which is also `manage.py`."""

import os
import sys
from importlib.metadata import version

from django.core.management import execute_from_command_line

# Django's own list buries these among fifty others, some of which delete data.
USAGE = """\
Usage: classeur COMMAND [--help]

  serve                           migrate and serve; --demo for an invented company
  init                            set the company up without a browser
  add_agent                       make a token for an AI
  mcp                             serve an AI on this computer, with no server running
  decide                          list or answer proposals
  answer                          list or answer agents' questions
  purge                           destroy a value wherever it stands
  reset_password                  print a link to choose a password
  import_dossier, export_dossier  the dossier as plain files
  import_people, export_people    the people list
  import_records, export_records  a module's records
  backup, restore                 everything, in one file

`classeur help` lists Django's commands too."""


def main() -> None:
    if sys.argv[1:] in ([], ["-h"], ["--help"]):
        print(USAGE)
    elif sys.argv[1:] == ["--version"]:
        print(version("classeur"))
    else:
        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "classeur.settings")
        execute_from_command_line()
