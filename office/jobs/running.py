"""Starts each job on a thread of its own, and takes up those whose process has ended."""

import json
import logging
import shutil
import threading
from collections.abc import Callable, Iterable
from contextlib import ExitStack, nullcontext, suppress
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
from office.jobs.sharing import sharing_the_process
from office.models import Actor
from office.refusals import Refusal
from office.threads import wait_aside
from office.transactions import is_outage, writing

logger = logging.getLogger(__name__)

KEPT = timedelta(days=1)
# A job with no folder in this home is another server's, unless that home is lost.
LEFT_TO_ANOTHER_SERVER = timedelta(hours=1)
# A job that ends by then shows no progress page.
SECONDS_AWAITED = 2
MOST_TRIES = 5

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
    *,
    actor: Actor,
    kind: JobKind,
    arguments: Any = None,
    parts: Iterable[Any] = (),
    total: int = 0,
    secret: Any = None,
) -> Job:
    """Waits a moment for its end. Redirect to the job, whose page leads to its result.

    `parts` are what is too large to hold at once. The work gets each from `job.read_part`.
    """
    job = Job(kind=kind.name, actor=actor, language=translation.get_language() or "en", total=total)
    job.secret = secret
    job.folder.parent.mkdir(mode=0o700, exist_ok=True)
    # Taken before the job can be seen, or another process could run it without its secret.
    lock = _lock_file(job)
    try:
        locks.lock(lock, locks.LOCK_EX)
        job.keep(job.arguments_file, arguments)
        for number, part in enumerate(parts):
            job.keep(job.part_file(number), part)
        with writing():
            job.save()
    except BaseException:
        lock.close()
        shutil.rmtree(job.folder, ignore_errors=True)
        raise
    _begin(job, lock)
    if not has_workers.is_set():
        drop_old_jobs()
    return job


def run_jobs() -> None:
    for job in Job.objects.filter(status=Job.Status.RUNNING).order_by("started_at"):
        if lock := _lock_if_abandoned(job):
            with lock:
                _run(job)


def take_up(job: Job) -> None:
    """Where no worker would, as under another WSGI server."""
    if not has_workers.is_set() and (lock := _lock_if_abandoned(job)):
        _begin(job, lock)
        job.refresh_from_db()


def jobs_to_see() -> list[Job]:
    """Those that run, and those whose end nobody was shown, unless a purge left nothing of them to see."""
    jobs = Job.objects.filter(kind__in=KINDS).order_by("started_at")
    unseen = [job for job in jobs if not job.seen_file.exists()]
    return [
        job
        for job in unseen
        if job.status != Job.Status.DONE or job.result_file.exists() or not _only_reads(job)
    ]


def drop_old_jobs() -> None:
    """A change that stopped half way is kept until someone has been told."""
    for job in Job.objects.exclude(status=Job.Status.RUNNING).filter(started_at__lt=timezone.now() - KEPT):
        if job.status == Job.Status.DONE or _only_reads(job) or job.seen_file.exists():
            shutil.rmtree(job.folder, ignore_errors=True)
            with writing():
                job.delete()
    _drop_stray_folders()


def stop_jobs_that_hold(is_destroyed: Callable[[Any], bool], *, sparing: Job | None = None) -> None:
    """After a purge or an erasure, whose text a job must neither keep nor write back."""
    for job in Job.objects.exclude(id__in=[sparing.id] if sparing else []):
        if _only_reads(job) or _holds(job, is_destroyed):
            with writing():
                job.while_running().update(status=Job.Status.STOPPED)
                Job.objects.filter(id=job.id).update(state={})
            for file in [*job.folder.glob("*.json"), *job.folder.glob("*.zip")]:
                file.unlink(missing_ok=True)
    _drop_stray_folders()


def _kind_of(job: Job) -> JobKind | None:
    # Kinds are registered with their pages, which neither a command nor a new worker has loaded.
    import_module(settings.ROOT_URLCONF)
    return KINDS.get(job.kind)


def _only_reads(job: Job) -> bool:
    kind = _kind_of(job)
    return bool(kind and kind.only_reads)


def _holds(job: Job, is_destroyed: Callable[[Any], bool]) -> bool:
    """One that another server keeps can't be read from here, and may."""
    for file in job.folder.glob("*.json"):
        with suppress(FileNotFoundError):
            if is_destroyed(_even_if_cut_short(file.read_bytes())):
                return True
    return not job.folder.exists() or is_destroyed(job.state)


def _even_if_cut_short(written: bytes) -> Any:
    try:
        return json.loads(written)
    except ValueError:
        return written.decode("unicode_escape", errors="ignore")


def _drop_stray_folders() -> None:
    """A crash leaves one with no job, and so does a restore."""
    for folder in {file.parent for file in Job().folder.parent.glob("*/*.json")}:
        with suppress(FileNotFoundError), (folder / "lock").open("a") as lock:
            if _is_free(lock) and not Job.objects.filter(id=folder.name).exists():
                shutil.rmtree(folder, ignore_errors=True)


def _lock_if_abandoned(job: Job) -> IO[str] | None:
    """A job's lock ends with its process, and another then goes on."""
    is_ours = job.folder.exists() or job.started_at < timezone.now() - LEFT_TO_ANOTHER_SERVER
    if not (job.status == Job.Status.RUNNING and is_ours and _kind_of(job)):
        return None
    with ExitStack() as closing:
        lock = closing.enter_context(_lock_file(job))
        if not (_is_free(lock) and job.while_running().exists()):
            return None
        job.refresh_from_db()
        closing.pop_all()
        return lock


def _is_free(lock: IO[str]) -> bool:
    return locks.lock(lock, locks.LOCK_EX | locks.LOCK_NB)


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
            with sharing_the_process() if has_workers.is_set() else nullcontext():
                status, result = Job.Status.DONE, _work(job)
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
        for file in [job.arguments_file, *job.folder.glob("part-*.json")]:
            file.unlink(missing_ok=True)


def _work(job: Job) -> Any:
    """Counts the tries that end with their process, or work that kills its worker would do so for ever."""
    tries = job.folder / f"tries-from-{job.done}"
    with tries.open("a") as file:
        if file.tell() >= MOST_TRIES:
            message = _("The server stopped each time that it tried this. It may need more memory.")
            raise Refusal("unavailable", message)
        file.write(".")
    try:
        return KINDS[job.kind].work(job)
    finally:
        tries.unlink(missing_ok=True)
