"""Starts jobs, and runs those that wait."""

import json
import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.files import locks
from django.db.models import QuerySet
from django.utils import timezone, translation
from django_stubs_ext import StrOrPromise

from office.activity import grouped_events
from office.company import company_locale, current_company
from office.jobs.models import Job
from office.models import Actor
from office.refusals import Refusal
from office.transactions import in_turns, is_outage, writing

logger = logging.getLogger(__name__)

KEPT = timedelta(days=1)


@dataclass(frozen=True)
class JobKind:
    name: str
    title: StrOrPromise
    # Gives the steps that follow the `job.done` first. Each runs inside `writing()`, and must be short.
    work: Callable[[Job], Iterator[object]]
    # The page of a finished job, which takes its id.
    result_route: str


KINDS: dict[str, JobKind] = {}


def register(kind: JobKind) -> JobKind:
    KINDS[kind.name] = kind
    return kind


def start_job(*, actor: Actor, kind: JobKind, arguments: Any, total: int) -> Job:
    job = Job(kind=kind.name, actor=actor, language=translation.get_language() or "en", total=total)
    job.arguments_file.parent.mkdir(mode=0o700, exist_ok=True)
    try:
        with job.arguments_file.open("w") as file:
            json.dump(arguments, file)
            file.flush()
            os.fsync(file.fileno())
        with writing():
            job.save()
    except BaseException:
        job.arguments_file.unlink(missing_ok=True)
        raise
    return job


def run_jobs() -> None:
    """One worker at a time, oldest job first. The lock ends with its process, and another then goes on."""
    waiting = Job.objects.filter(status=Job.Status.RUNNING, kind__in=KINDS).order_by("started_at")
    if waiting.exists():
        with (settings.CLASSEUR_HOME / "jobs.lock").open("a") as lock:
            if locks.lock(lock, locks.LOCK_EX | locks.LOCK_NB):
                while job := waiting.first():
                    _run(job)


def drop_old_jobs() -> None:
    for job in Job.objects.exclude(status=Job.Status.RUNNING).filter(started_at__lt=timezone.now() - KEPT):
        job.arguments_file.unlink(missing_ok=True)
        with writing():
            job.delete()


def stop_jobs_that_hold(is_destroyed: Callable[[Any], bool]) -> None:
    """After a purge or an erasure, whose text a job must neither keep nor write back."""
    for job in Job.objects.all():
        with suppress(Refusal):
            if is_destroyed(job.read_arguments()):
                _end(job, Job.Status.STOPPED)
                job.arguments_file.unlink(missing_ok=True)


def _run(job: Job) -> None:
    @contextmanager
    def turn() -> Iterator[None]:
        # The count is committed with the steps that it counts, so none is lost or done twice.
        with writing():
            yield
            if not _running(job).update(done=job.done, state=job.state):
                raise Refusal("not_found", "The job was stopped.")

    def counted(steps: Iterator[object]) -> Iterator[None]:
        for _step in steps:
            job.done += 1
            yield

    try:
        with company_locale(current_company()), translation.override(job.language), grouped_events(job.id):
            in_turns(counted(KINDS[job.kind].work(job)), turn=turn)
    except Exception as error:
        if is_outage(error):
            raise
        if not isinstance(error, Refusal):
            logger.exception("The job %s failed.", job.kind)
        _end(job, Job.Status.STOPPED)
    else:
        _end(job, Job.Status.DONE)


def _running(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(id=job.id, status=Job.Status.RUNNING)


def _end(job: Job, status: str) -> None:
    with writing():
        _running(job).update(status=status)
