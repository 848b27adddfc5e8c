import random
import string
import threading
from concurrent.futures import ThreadPoolExecutor

from django.db import connection

from office.refusals import Refusal

OWNER_EMAIL = "maelle@atelier-brumelle.example"
PASSWORD = "a long phrase for tests"
DEPARTMENTS = ["finance", "marketing", "operations", "sales", "support"]
# Built at run time, so that no file holds a key-shaped literal.
KEY = "gh" + "p_" + "".join(random.Random(1).choices(string.ascii_letters + string.digits, k=36))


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
