"""An upload waits here between its preview and its import.

It is a private file, never a database row: the guard has not read it yet, and no backup should hold it.
"""

import shutil
import time
from pathlib import Path
from uuid import UUID, uuid4

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.utils.text import get_valid_filename
from django.utils.translation import gettext as _

from office.models import Actor
from office.refusals import Refusal

UPLOAD_LIMIT = 50 * 1024 * 1024
SECONDS_KEPT = 3600


def keep_upload(*, actor: Actor, file: "UploadedFile[bytes]") -> UUID:
    if (file.size or 0) > UPLOAD_LIMIT:
        message = _("This file is over 50 MiB. Split it, and import each part.")
        raise Refusal("too_large", message, limit=UPLOAD_LIMIT)
    drop_old_uploads()
    id = uuid4()
    folder = _folder(actor, id)
    folder.mkdir(mode=0o700, parents=True)
    name = get_valid_filename(f"_{file.name}")[1:][-60:].lstrip(".") or "upload"
    with (folder / name).open("wb") as kept:
        kept.writelines(file.chunks())
    return id


def get_upload(*, actor: Actor, id: UUID) -> Path:
    for path in _folder(actor, id).glob("*"):
        return path
    raise Refusal("not_found", _("This upload is no longer here. Send the file again."))


def drop_upload(*, actor: Actor, id: UUID) -> None:
    shutil.rmtree(_folder(actor, id), ignore_errors=True)


def drop_old_uploads() -> None:
    for folder in (settings.CLASSEUR_HOME / "uploads").glob("*"):
        if folder.stat().st_mtime < time.time() - SECONDS_KEPT:
            shutil.rmtree(folder, ignore_errors=True)


def drop_all_uploads() -> None:
    for folder in (settings.CLASSEUR_HOME / "uploads").glob("*"):
        shutil.rmtree(folder, ignore_errors=True)


def _folder(actor: Actor, id: UUID) -> Path:
    return Path(settings.CLASSEUR_HOME, "uploads", f"{actor.pk}-{id}")
