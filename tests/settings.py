import atexit
import os
import shutil
import tempfile

os.environ["CLASSEUR_HOME"] = tempfile.mkdtemp(prefix="classeur-tests-")
os.environ.pop("CLASSEUR_URL", None)
atexit.register(shutil.rmtree, os.environ["CLASSEUR_HOME"], ignore_errors=True)
# Playwright's synchronous API keeps an event loop running in the test's thread.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"

from classeur.settings import *  # noqa: F403
from classeur.settings import CLASSEUR_HOME, DATABASES

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
CLASSEUR_RATE_LIMIT = 0

DATABASES["default"]["CONN_MAX_AGE"] = 0
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, as in production: threads can't share a database in memory.
    DATABASES["default"]["TEST"] = {"NAME": str(CLASSEUR_HOME / "test.sqlite3")}
else:
    DATABASES["default"]["TEST"] = {"NAME": f"classeur_test_{os.getpid()}"}
