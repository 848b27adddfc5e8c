"""Starts the local model beside the workers, and makes it their endpoint."""

import logging
import os
import secrets
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from time import monotonic
from typing import Self

from django.conf import settings

logger = logging.getLogger(__name__)

DEFAULT_MODEL = "ibm-granite/granite-embedding-107m-multilingual"
LIBRARIES = ("huggingface_hub", "ml_dtypes", "numpy", "safetensors", "sentencepiece")
FIRST_PAUSE, LONGEST_PAUSE = 1, 60
# One core for each request, so that indexing leaves the others to searches and to the workers.
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "OMP_NUM_THREADS"), "1")


def has_its_libraries() -> bool:
    return all(map(find_spec, LIBRARIES))


@contextmanager
def serving_local_model() -> Iterator[None]:
    chosen = {
        "CLASSEUR_EMBEDDINGS_MODEL": settings.CLASSEUR_EMBEDDINGS_MODEL or DEFAULT_MODEL,
        "CLASSEUR_EMBEDDINGS_KEY": secrets.token_urlsafe(),
    }
    # The same code as ours, whether or not that is installed, and nothing from the current folder.
    source = os.pathsep.join(filter(None, [str(Path(__file__).parents[3]), os.environ.get("PYTHONPATH")]))
    environment = {
        **_ONE_THREAD,
        "HF_HUB_DISABLE_TELEMETRY": "1",
        **os.environ,
        **chosen,
        "PYTHONPATH": source,
    }
    with LocalModel(environment) as model:
        chosen["CLASSEUR_EMBEDDINGS_URL"] = model.url
        # The environment for workers that are spawned, the settings for those that are forked.
        os.environ.update(chosen)
        for name, value in chosen.items():
            setattr(settings, name, value)
        yield


class LocalModel:
    """Keeps its process running. The socket is ours, so the address that the workers know outlives it."""

    def __init__(self, environment: dict[str, str]) -> None:
        self._environment = environment
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}/v1"
        self._stopping, self._starting = threading.Event(), threading.Lock()
        self._watcher = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> Self:
        self.process = self._start()
        self._watcher.start()
        return self

    def __exit__(self, *_error: object) -> None:
        with self._starting:
            self._stopping.set()
            self.process.terminate()
        self._watcher.join()
        self._listener.close()

    def _start(self) -> subprocess.Popen[bytes]:
        descriptor = self._listener.fileno()
        command = [sys.executable, "-P", "-m", "dossier.search.local_model", str(descriptor)]
        return subprocess.Popen(command, env=self._environment, stdin=subprocess.PIPE, pass_fds=[descriptor])

    def _watch(self) -> None:
        pause = 0
        while True:
            began = monotonic()
            with self.process as process:
                code = process.wait()
            # One that keeps dying, for want of memory perhaps, must not keep the machine busy loading it.
            has_lasted = monotonic() - began > LONGEST_PAUSE
            pause = FIRST_PAUSE if has_lasted or not pause else min(2 * pause, LONGEST_PAUSE)
            self._stopping.wait(pause)
            with self._starting:
                if self._stopping.is_set():
                    return
                logger.warning("The local model’s process ended with code %s, and is started again.", code)
                self.process = self._start()
