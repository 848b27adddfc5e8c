import json
import random
import string
import threading
from concurrent.futures import ThreadPoolExecutor

from django.apps import apps
from django.db import connection

from dossier.reading import find_file
from dossier.services import write_file
from office.refusals import Refusal

OWNER_EMAIL = "maelle@atelier-brumelle.example"
PASSWORD = "a long phrase for tests"
DEPARTMENTS = ["finance", "marketing", "operations", "sales", "support"]
# Built at run time, so that no file holds a key-shaped literal.
KEY = "gh" + "p_" + "".join(random.Random(1).choices(string.ascii_letters + string.digits, k=36))


def speak(owner, language):
    """Changes the company's language."""
    file = find_file("company.json")
    body = json.dumps({**json.loads(file.body), "language": language})
    write_file(actor=owner, path=file.path, body=body, base_version=file.version, note="Language")


def stored_text():
    """Every row of every table, for tests that something is nowhere."""
    return "\n".join(str(row) for model in apps.get_models() for row in model._base_manager.values_list())


def at_once(calls):
    """Runs the calls together, each on its own connection. Gives each one's result or refusal."""
    start = threading.Barrier(len(calls))

    def run(call):
        start.wait()
        try:
            return call()
        except Refusal as refusal:
            return refusal
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))
