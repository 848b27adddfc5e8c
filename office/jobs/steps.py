"""What a job's work calls, to write in short turns and to show how far it is."""

import time
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import AbstractContextManager, contextmanager
from typing import TypeVar

from office.jobs.models import Job
from office.refusals import Refusal
from office.transactions import in_turns, writing

T = TypeVar("T")

SECONDS_BETWEEN_REPORTS = 0.5


def counted(job: Job, items: Iterable[T], total: int = 0) -> Iterator[T]:
    """Shows a loop's progress, with no write. Nothing of it is remembered after a restart."""
    total = total or (len(items) if isinstance(items, Sized) else 0)
    due = 0.0
    for done, item in enumerate(items):
        if time.monotonic() > due:
            job.show_progress(done, total)
            due = time.monotonic() + SECONDS_BETWEEN_REPORTS
        yield item


@contextmanager
def saving(job: Job, turn: Callable[[], AbstractContextManager[None]] = writing) -> Iterator[None]:
    """One turn, committed with the job's count and state, so that nothing is lost or done twice."""
    with turn():
        yield
        if not job.while_running().update(done=job.done, total=job.total, state=job.state):
            raise Refusal("not_found", "The job was stopped.")
    job.show_progress(job.done, job.total)


def write_in_turns(
    job: Job, steps: Iterable[object], *, turn: Callable[[], AbstractContextManager[None]] = writing
) -> None:
    """Each step must be short, and adds one to `job.done`. After a restart, pass those that follow it."""

    def counting() -> Iterator[None]:
        for _step in steps:
            job.done += 1
            yield

    in_turns(counting(), turn=lambda: saving(job, turn))
