"""Starts the local model beside the workers, and makes it their endpoint."""

import os
import secrets
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from django.conf import settings

DEFAULT_MODEL = "ibm-granite/granite-embedding-107m-multilingual"
LIBRARIES = ("huggingface_hub", "ml_dtypes", "numpy", "safetensors", "sentencepiece")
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
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "dossier.search.local_model"],
        env=environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as process:
        assert process.stdout
        chosen["CLASSEUR_EMBEDDINGS_URL"] = f"http://127.0.0.1:{int(process.stdout.readline())}/v1"
        # The environment for workers that are spawned, the settings for those that are forked.
        os.environ.update(chosen)
        for name, value in chosen.items():
            setattr(settings, name, value)
        try:
            yield
        finally:
            process.terminate()
