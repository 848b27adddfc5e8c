"""What a job's work calls, to write in short turns and to show how far it is."""

import time
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import AbstractContextManager, contextmanager
from typing import Any, TypeVar

from django.core.files import locks
from django.db import connection

from office.jobs.models import Job
from office.refusals import Refusal
from office.transactions import SECONDS_BETWEEN_TURNS, in_turns, writing

T = TypeVar("T")

SECONDS_BETWEEN_REPORTS = 0.5


def counted(job: Job, items: Iterable[T], total: int = 0) -> Iterator[T]:
    """Shows a loop's progress, with no write. Nothing of it is remembered after a restart."""
    total = total or (len(items) if isinstance(items, Sized) else 0)
    due = 0.0
    for done, item in enumerate(items):
        if time.monotonic() > due:
            # Asks no table, since the loop may be reading from a snapshot.
            if not job.arguments_file.exists():
                raise _stopped()
            job.show_progress(done, total)
            due = time.monotonic() + SECONDS_BETWEEN_REPORTS
        yield item


@contextmanager
def saving(job: Job, turn: Callable[[], AbstractContextManager[None]] = writing) -> Iterator[None]:
    """One turn, committed with the job's count and state, so that nothing is lost or done twice."""
    with _after_a_pause(job), turn():
        yield
        if not job.while_running().update(done=job.done, total=job.total, state=job.state):
            raise _stopped()
    job.show_progress(job.done, job.total)


def write_in_turns(
    job: Job | None,
    steps: Iterable[object],
    *,
    count: int = 0,
    turn: Callable[[], AbstractContextManager[None]] = writing,
) -> None:
    """Each step must be short, and adds one to `job.done`. After a restart, pass those that follow it.

    `count` is how many there are, if the job did not know at its start. A command has no job.
    """
    if job is None:
        in_turns(iter(steps), turn=turn)
        return
    if count:
        job.total = job.done + count

    def counting() -> Iterator[None]:
        for _step in steps:
            job.done += 1
            yield

    in_turns(counting(), turn=lambda: saving(job, turn))


def revise_arguments(job: Job, **more: Any) -> None:
    """For what a restart could not work out again, and is too long or too private for `job.state`."""
    job.keep(job.arguments_file, job.read_arguments() | more)
    with saving(job):
        pass


@contextmanager
def _after_a_pause(job: Job) -> Iterator[None]:
    """Two jobs would fill each other's pauses, and leave other writers none."""
    if connection.in_atomic_block:
        yield
        return
    with (last_turn := job.folder.with_name("turn")).open("a") as lock:
        locks.lock(lock, locks.LOCK_EX)
        since = max(0, time.time() - last_turn.stat().st_mtime)
        time.sleep(max(0, SECONDS_BETWEEN_TURNS - since))
        yield
        last_turn.touch()


def _stopped() -> Refusal:
    return Refusal("not_found", "The job was stopped.")
