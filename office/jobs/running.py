"""Starts each job on a thread of its own, and takes up those whose process has ended."""

import json
import logging
import shutil
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from importlib import import_module
from typing import IO, Any

from django.conf import settings
from django.core.files import locks
from django.db import connection
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from office.activity import grouped_events
from office.company import company_locale, current_company
from office.jobs.models import Job
from office.models import Actor
from office.refusals import Refusal
from office.threads import wait_aside
from office.transactions import is_outage, writing

logger = logging.getLogger(__name__)

KEPT = timedelta(days=1)
# A job that ends by then shows no progress page.
SECONDS_AWAITED = 2

# Set in a server. Any other process could end before a thread does, so it does a job on the spot.
has_workers = threading.Event()


@dataclass(frozen=True)
class JobKind:
    name: str
    title: StrOrPromise
    # Runs outside any transaction, and again after a restart. It writes through `office.jobs.steps`.
    # What it returns is kept as JSON, for `job.read_result()`.
    work: Callable[[Job], Any]
    # The page of a finished job, which takes its id.
    result_route: str
    # A preview or a scan. Any purge or erasure ends it, since its result may quote what they destroy.
    only_reads: bool = False


KINDS: dict[str, JobKind] = {}


def register(kind: JobKind) -> JobKind:
    KINDS[kind.name] = kind
    return kind


def start_job(
    *, actor: Actor, kind: JobKind, arguments: Any = None, total: int = 0, secret: Any = None
) -> Job:
    """Waits a moment for its end. Redirect to the job, whose page leads to its result."""
    job = Job(kind=kind.name, actor=actor, language=translation.get_language() or "en", total=total)
    job.secret = secret
    job.folder.parent.mkdir(mode=0o700, exist_ok=True)
    # Taken before the job can be seen, or another process could run it without its secret.
    lock = _lock_file(job)
    try:
        locks.lock(lock, locks.LOCK_EX)
        job.keep(job.arguments_file, arguments)
        with writing():
            job.save()
    except BaseException:
        lock.close()
        shutil.rmtree(job.folder, ignore_errors=True)
        raise
    _begin(job, lock)
    return job


def run_jobs() -> None:
    """A job's lock ends with its process, and another then goes on."""
    waiting = Job.objects.filter(status=Job.Status.RUNNING, kind__in=KINDS).order_by("started_at")
    for found in waiting:
        with _lock_file(found) as lock:
            if locks.lock(lock, locks.LOCK_EX | locks.LOCK_NB) and (
                job := waiting.filter(id=found.id).first()
            ):
                _run(job)


def jobs_to_see() -> list[Job]:
    """Those that run, and those whose end nobody was shown."""
    jobs = Job.objects.filter(kind__in=KINDS).order_by("started_at")
    return [job for job in jobs if not job.seen_file.exists()]


def drop_old_jobs() -> None:
    """A change that stopped half way is kept until someone has been told."""
    for job in Job.objects.exclude(status=Job.Status.RUNNING).filter(started_at__lt=timezone.now() - KEPT):
        if job.status == Job.Status.DONE or _only_reads(job) or job.seen_file.exists():
            shutil.rmtree(job.folder, ignore_errors=True)
            with writing():
                job.delete()


def stop_jobs_that_hold(is_destroyed: Callable[[Any], bool], *, sparing: Job | None = None) -> None:
    """After a purge or an erasure, whose text a job must neither keep nor write back."""
    for job in Job.objects.exclude(id__in=[sparing.id] if sparing else []):
        if _only_reads(job) or _holds(job, is_destroyed):
            with writing():
                job.while_running().update(status=Job.Status.STOPPED)
                Job.objects.filter(id=job.id).update(state={})
            for file in [*job.folder.glob("*.json"), *job.folder.glob("*.zip")]:
                file.unlink(missing_ok=True)


def _only_reads(job: Job) -> bool:
    # A command has not loaded the pages, through which the kinds are registered.
    import_module(settings.ROOT_URLCONF)
    return job.kind in KINDS and KINDS[job.kind].only_reads


def _holds(job: Job, is_destroyed: Callable[[Any], bool]) -> bool:
    for file in job.folder.glob("*.json"):
        # A file that a crash cut short is no JSON.
        with suppress(FileNotFoundError, ValueError):
            if is_destroyed(json.loads(file.read_bytes())):
                return True
    return is_destroyed(job.state)


def _lock_file(job: Job) -> IO[str]:
    job.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return (job.folder / "lock").open("a")


def _begin(job: Job, lock: IO[str]) -> None:
    ended = threading.Event()

    def run_aside() -> None:
        try:
            with lock:
                _run(job)
        except Exception:
            logger.warning("The job %s must wait: the disk is full or the database is down.", job.kind)
        finally:
            ended.set()
            connection.close()

    if has_workers.is_set():
        threading.Thread(target=run_aside, name=job.kind, daemon=True).start()
        wait_aside(ended.wait, SECONDS_AWAITED)
    else:
        with lock:
            _run(job)


def _run(job: Job) -> None:
    """Raises only in an outage, and leaves the job to be taken up again."""
    with company_locale(current_company()), translation.override(job.language), grouped_events(job.id):
        try:
            status, result = Job.Status.DONE, KINDS[job.kind].work(job)
        except Refusal as refusal:
            status, result = Job.Status.STOPPED, refusal.message
        except Exception as error:
            if is_outage(error):
                raise
            logger.exception("The job %s failed.", job.kind)
            status, result = Job.Status.STOPPED, _("Classeur met a fault, which is in its log.")
    with writing():
        if was_running := job.while_running().update(status=status):
            job.keep(job.result_file, result)
    if not was_running or status == Job.Status.STOPPED:
        job.arguments_file.unlink(missing_ok=True)
