"""What follows when a purge or an erasure has rewritten a file in place. Runs inside `writing()`."""

from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any
from uuid import uuid4

from django.db.models import ProtectedError

from dossier import storage
from dossier.links.index import forget_name
from dossier.models import File, Folder, SearchEntry
from dossier.paths import folders_above, is_site_path, is_skill
from dossier.skills import description_of
from office.models import Actor, Event


def derived_columns(row: dict[str, Any]) -> dict[str, Any]:
    description = description_of(row["body"]) if is_skill(row["path"]) else ""
    return {"length": len(row["body"]), "description": description}


def renew(actor: Actor, file: File, note: str) -> None:
    content = storage.Content.of(file.path, file.body)
    if is_site_path(file.key):
        # Only a deploy makes a version of these, and the site serves the one that was rewritten.
        SearchEntry(file=file, **vars(content.entry)).save()
    else:
        storage.store(file, content, storage.Authorship(actor, note))


def has_idle_name(key: str) -> bool:
    """A site's deploys go on naming its deleted files."""
    return not is_site_path(key) and File.objects.filter(key=key, deleted=True).exists()


def lose_name(key: str) -> None:
    """Gives a deleted file a name that says nothing. Its history can still be read and restored."""
    new = f"unnamed-{uuid4().hex[:12]}{PurePosixPath(key).suffix}"
    forget_name(key)
    File.history.filter(id__in=File.objects.filter(key=key).values("id")).update(key=new, path=new)
    File.objects.filter(key=key).update(key=new, path=new)
    Event.objects.filter(kind=Event.Kind.FILE, key=key).update(key=new, target=new, department="")
    for folder in Folder.objects.filter(key__in=folders_above(key), files_below=0).order_by("-key"):
        with suppress(ProtectedError):
            folder.delete()
