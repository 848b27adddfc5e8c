"""Runs granian: a parent that has loaded the application, and workers that share its memory."""

import gc
import socket
from importlib import import_module
from wsgiref.types import WSGIApplication

from django.db import connections
from django.urls import reverse
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

THREADS = 4


def claim_port(host: str, port: int) -> None:
    """Raises OSError where the port is taken: granian would share it silently with another server."""
    socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()


def run(*, host: str, port: int, workers: int) -> None:
    import_module("classeur.wsgi")
    reverse("admin:index")
    connections.close_all()
    # The collector would otherwise touch, and so copy, every page that the workers inherit.
    gc.freeze()
    server = Granian(
        "classeur.wsgi:application",
        address=host,
        port=port,
        interface=Interfaces.WSGI,
        workers=workers,
        blocking_threads=THREADS,
        websockets=False,
        respawn_failed_workers=True,
        workers_kill_timeout=10,
        log_level=LogLevels.error,
    )
    server.serve(target_loader=start_worker, wrap_loader=False)


def start_worker() -> WSGIApplication:
    # Imported here, since a worker that is spawned rather than forked has not set Django up yet.
    application: WSGIApplication = import_module("classeur.wsgi").application
    import_module("classeur.desk.notices.courier").start_courier()
    import_module("classeur.backups.daily").start_daily_backups()
    return application
