"""The thread that sends notices from inside each server process, so that no request waits for one."""

import logging
import os
import threading
import time
from itertools import count

from django.db import connection

from classeur.desk.notices.delivery import deliver_due
from office.admin.uploads import drop_old_uploads
from office.transactions import is_outage

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_ROUNDS = 5
ROUNDS_BETWEEN_SWEEPS = 120

# By process id, since a fork inherits this but not the thread.
_couriers: dict[int, threading.Thread] = {}


def start_courier() -> None:
    courier = threading.Thread(target=_make_rounds, name="courier", daemon=True)
    if _couriers.setdefault(os.getpid(), courier) is courier:
        courier.start()


def _make_rounds() -> None:
    for round in count():
        time.sleep(SECONDS_BETWEEN_ROUNDS)
        try:
            if round % ROUNDS_BETWEEN_SWEEPS == 0:
                drop_old_uploads()
            deliver_due()
        except Exception as error:
            if not is_outage(error):
                logger.exception("The courier's round failed.")
            # The next round opens a new one.
            connection.close()
