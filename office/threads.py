"""The few threads that answer requests. One that has to wait steps aside, and a new one takes its place.

So waiting holds up nobody else, while the requests at work, and their database connections, stay few.
"""

import threading
import time
from collections import deque
from collections.abc import Callable
from queue import SimpleQueue

from django.db import connection

# Counted from a request's arrival, so that those ahead of it wait no longer than this between them.
SECONDS_IN_PLACE = 0.25

# Work and when it arrived; or an event, which asks a thread to leave its place to one that had stepped aside.
Errand = tuple[Callable[[], object], float] | threading.Event


class RequestThread(threading.Thread):
    def __init__(self, pool: "RequestPool") -> None:
        super().__init__(name="request", daemon=True)
        self.pool = pool
        self.inbox: SimpleQueue[Errand] = SimpleQueue()
        self.arrived_at = 0.0
        self.has_written = False

    def run(self) -> None:
        while not isinstance(errand := self.pool.take(self.inbox), threading.Event):
            (work, self.arrived_at), self.has_written = errand, False
            work()
            # An idle thread must not keep the last request in memory.
            del errand, work
        errand.set()
        connection.close()


class RequestPool:
    def __init__(self, size: int) -> None:
        self.lock = threading.Lock()
        self.waiting: deque[Errand] = deque()
        self.idle: list[SimpleQueue[Errand]] = []
        for _place in range(size):
            RequestThread(self).start()

    def submit(self, work: Callable[[], object]) -> None:
        """`work` must catch its own errors."""
        self.put((work, time.monotonic()))

    def put(self, errand: Errand) -> None:
        """The thread that worked last goes first: its connection's cache, and the processor's, are warm."""
        with self.lock:
            if self.idle:
                self.idle.pop().put(errand)
            else:
                self.waiting.append(errand)

    def take(self, inbox: SimpleQueue[Errand]) -> Errand:
        with self.lock:
            if self.waiting:
                return self.waiting.popleft()
            self.idle.append(inbox)
        return inbox.get()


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
    thread.pool.put(place)
    # Whoever has the writers' turn goes on at once, since all the others wait for it.
    if not (ready and to_write):
        place.wait()
    return ready
