"""A job shares its process with requests, which must get the interpreter soon, and the memory back."""

import ctypes
import gc
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

# A request lets go of the interpreter at each query, and a busy thread then keeps it for this long.
# At Python's usual 5 ms, a write's dozens of queries wait for a large part of a second.
_SECONDS_A_SWITCH = 0.0005
_USUAL_SECONDS = sys.getswitchinterval()

_at_work: set[int] = set()


@contextmanager
def sharing_the_process() -> Iterator[None]:
    _at_work.add(threading.get_ident())
    sys.setswitchinterval(_SECONDS_A_SWITCH)
    try:
        yield
    finally:
        _at_work.discard(threading.get_ident())
        if not _at_work:
            sys.setswitchinterval(_USUAL_SECONDS)
        give_memory_back()


def give_memory_back() -> None:
    """Not beside a job, whose many objects would make each collection a long pause. Its end calls this."""
    if _at_work:
        return
    # A view and its response hold each other, and with them the whole file that was read.
    gc.collect()
    # Only glibc has it, and keeps what was freed until it is called.
    with suppress(AttributeError, OSError, TypeError):
        ctypes.CDLL(None).malloc_trim(0)
