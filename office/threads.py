"""The few threads that answer requests. One that has to wait steps aside, and a new one takes its place.

So waiting holds up nobody else, while the requests at work, and their database connections, stay few.
"""

import threading
import time
from collections.abc import Callable
from queue import SimpleQueue

from django.db import connection

# Counted from a request's arrival, so that those ahead of it wait no longer than this between them.
SECONDS_IN_PLACE = 0.25


class RequestThread(threading.Thread):
    def __init__(self, pool: "RequestPool") -> None:
        super().__init__(name="request", daemon=True)
        self.pool = pool
        self.arrived_at = 0.0
        self.has_written = False

    def run(self) -> None:
        while not isinstance(job := self.pool.jobs.get(), threading.Event):
            (work, self.arrived_at), self.has_written = job, False
            work()
            # An idle thread must not keep the last request in memory.
            del job, work
        job.set()
        connection.close()


class RequestPool:
    def __init__(self, size: int) -> None:
        # An event asks the thread that takes it to leave its place to one that had stepped aside.
        self.jobs: SimpleQueue[tuple[Callable[[], object], float] | threading.Event] = SimpleQueue()
        for _place in range(size):
            RequestThread(self).start()

    def submit(self, work: Callable[[], object]) -> None:
        """`work` must catch its own errors."""
        self.jobs.put((work, time.monotonic()))


def wait_aside(is_ready: Callable[[float], bool], seconds: float, *, to_write: bool = False) -> bool:
    """Gives `is_ready` that long in all. On any thread but a request's, it simply waits."""
    thread = threading.current_thread()
    if not isinstance(thread, RequestThread) or seconds <= SECONDS_IN_PLACE:
        return is_ready(seconds)
    # Work that goes on over several turns may have a cursor open.
    needs_its_connection = thread.has_written or connection.in_atomic_block
    thread.has_written |= to_write
    in_place = max(0, thread.arrived_at + SECONDS_IN_PLACE - time.monotonic())
    if is_ready(in_place):
        return True
    if not needs_its_connection:
        connection.close()
    RequestThread(thread.pool).start()
    ready = is_ready(seconds - in_place)
    place = threading.Event()
    thread.pool.jobs.put(place)
    # Whoever has the writers' turn goes on at once, since all the others wait for it.
    if not (ready and to_write):
        place.wait()
    return ready
