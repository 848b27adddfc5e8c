"""Runs granian: a parent that has loaded the application, and workers that share its memory."""

import gc
import multiprocessing
import os
import signal
import socket
import sys
import tempfile
import threading
from importlib import import_module
from typing import Any

from django.db import connections
from django.urls import reverse
from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels

THREADS = 4


def claim_port(host: str, port: int) -> None:
    """Raises OSError where the port is taken: granian would share it silently with another server."""
    socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()


def run(*, host: str, port: int, workers: int) -> None:
    import_module("classeur.wsgi")
    import_module("classeur.gateway")
    import_module("classeur.jobs")
    import_module("api.mcp.bridge")
    import_module("api.mcp.shortcut")
    reverse("admin:index")
    # Found by writing a file there, which would fail once the disk is full.
    tempfile.gettempdir()
    connections.close_all()
    gc.collect()
    # The collector would otherwise touch, and so copy, every page that the workers inherit.
    gc.freeze()
    server = Granian(
        "classeur.gateway",
        address=host,
        port=port,
        interface=Interfaces.RSGI,
        # In HTTP/2 a body may come with neither a length nor chunks, and would be read as empty.
        http=HTTPModes.http1,
        workers=workers,
        websockets=False,
        respawn_failed_workers=True,
        workers_kill_timeout=10,
        log_level=LogLevels.error,
    )
    server.serve(target_loader=start_worker, wrap_loader=False)


def start_worker() -> Any:
    _stop_on_the_parents_signal_only()
    threading.Thread(target=_end_with_the_parent, name="parent-watch", daemon=True).start()
    # Imported here, since a worker that is spawned rather than forked has not set Django up yet.
    import_module("classeur.wsgi")
    import_module("classeur.jobs").start_jobs()
    return import_module("classeur.gateway").Gateway(threads=THREADS)


def _stop_on_the_parents_signal_only() -> None:
    """Ctrl-C reaches the workers too, and one that gets two signals at once often acts on neither."""
    # Until granian sets its own, the handler inherited from the parent would swallow the signal.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])


def _end_with_the_parent() -> None:
    """A worker that outlived a killed parent would hold the port, and `serve` could not start again."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
