"""The backup that the owner asks for in the admin: a job, whose file waits for a day to be downloaded."""

import os
from pathlib import Path

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from classeur.backups.saving import write_backup
from office.actors import require_owner
from office.jobs.models import Job
from office.jobs.running import JobKind, register, start_job
from office.models import Actor
from office.refusals import Refusal
from office.transactions import is_outage


def start_backup(*, actor: Actor) -> Job:
    """One at a time, and only the last is kept: asking again and again must not fill the disk."""
    require_owner(actor)
    earlier = list(Job.objects.filter(kind=BACKUP.name))
    for job in earlier:
        if job.status == Job.Status.RUNNING:
            return job
    for job in earlier:
        file_of(job).unlink(missing_ok=True)
    return start_job(actor=actor, kind=BACKUP)


def file_of(job: Job) -> Path:
    """Whole once the job is done."""
    return job.folder / "backup.zip"


def _back_up(job: Job) -> None:
    """A snapshot ends with its process, so after a restart it starts from the first row."""

    def report(done: int, total: int) -> None:
        # Refuses once a purge or an erasure has ended the job.
        job.read_arguments()
        job.show_progress(done, total)

    try:
        with file_of(job).open("wb") as file:
            write_backup(file, report)
            file.flush()
            os.fsync(file.fileno())
    except Exception as error:
        file_of(job).unlink(missing_ok=True)
        # Trying again would take, each time, the room that writers need.
        if isinstance(error, OSError) and is_outage(error):
            message = _("The disk is too full for a backup. Tell whoever runs your server.")
            raise Refusal("unavailable", message) from None
        raise


BACKUP = register(JobKind("backup", gettext_lazy("Backup"), _back_up, "admin:backup_ready", only_reads=True))
