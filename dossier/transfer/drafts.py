"""Files that appear whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

DRAFT_PREFIX = ".classeur-draft-"


@contextmanager
def drafting(path: Path, *, replace: bool = False, durable: bool = True) -> Iterator[IO[bytes]]:
    """A file that only its user can read, which takes the name `path` once it is written.

    Raises FileExistsError where the name is taken, unless told to `replace`.
    """
    try:
        descriptor, name = tempfile.mkstemp(prefix=DRAFT_PREFIX, dir=path.parent)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "w+b") as file:
            yield file
            if durable:
                file.flush()
                os.fsync(descriptor)
        if not replace:
            # Claims the name. A hard link would do both steps in one, but a USB stick has none.
            path.touch(mode=0o600, exist_ok=False)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
