"""What each worker does between requests, so that no request waits for it and no second process is needed."""

import logging
import threading
import time
from collections.abc import Callable

from django.db import connection

from classeur.backups import asked  # noqa: F401 (registers its kind of job)
from classeur.backups.daily import back_up_if_due
from desk.dashboard.storing import refresh_figures
from desk.notices.delivery import deliver_due
from dossier.search.embedding import embed_files
from dossier.transfer import importing  # noqa: F401 (registers its kind of job)
from office.admin.uploads import drop_old_uploads
from office.jobs.running import drop_old_jobs, has_workers, run_jobs
from office.jobs.sharing import give_memory_back
from office.repeats.sendings import drop_old_sendings
from office.transactions import is_outage
from office.wiping import finish_wiping
from records.fields import refresh_fields
from sites.drafts import clear_old_drafts

logger = logging.getLogger(__name__)

SHORT_PAUSE = 5


def start_jobs() -> None:
    """A thread each, so that a long backup holds up no notice. Times are in seconds."""
    has_workers.set()
    repeat(deliver_due, every=SHORT_PAUSE, retry=SHORT_PAUSE)
    repeat(run_jobs, every=1, retry=SHORT_PAUSE)
    repeat(refresh_figures, every=SHORT_PAUSE, retry=60)
    repeat(refresh_fields, every=SHORT_PAUSE, retry=60)
    repeat(embed_files, every=SHORT_PAUSE, retry=60)
    repeat(finish_wiping, every=SHORT_PAUSE, retry=60)
    repeat(back_up_if_due, every=60, retry=1800)
    # A burst of pages, or a large deploy, leaves memory behind as a job does.
    repeat(give_memory_back, every=SHORT_PAUSE, retry=600)
    repeat(drop_old_sendings, every=60, retry=600)
    repeat(drop_old_jobs, every=600, retry=600)
    repeat(drop_old_uploads, every=600, retry=600)
    repeat(clear_old_drafts, every=600, retry=600)


def repeat(job: Callable[[], object], *, every: float, retry: float) -> None:
    def make_rounds() -> None:
        pause = min(every, SHORT_PAUSE)
        while True:
            time.sleep(pause)
            try:
                job()
                pause = every
            except Exception as error:
                if is_outage(error):
                    logger.warning("%s must wait: the disk is full or the database is down.", job.__name__)
                else:
                    logger.exception("%s failed.", job.__name__)
                # The next round opens a new one.
                connection.close()
                pause = retry

    threading.Thread(target=make_rounds, name=job.__name__, daemon=True).start()
