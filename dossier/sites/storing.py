"""Stores a deploy's text files together, as its one transaction may have hundreds. Runs inside `writing()`.

A site's file has no department, sharing or forward, and is no page with links of its own.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from django.db.models import F

from dossier import storage
from dossier.links.index import index_file
from dossier.models import File, Folder, SearchEntry
from dossier.paths import folders_above
from dossier.storage import Authorship, Content
from office.activity import batched_events
from office.bulk import save_versions
from office.models import Event

_SEARCHED = [field.name for field in SearchEntry._meta.concrete_fields if not field.primary_key]


def store_texts(contents: Mapping[str, Content], by: Authorship) -> dict[str, File]:
    """By the paths given, which may be spelled otherwise than their files are."""
    known = File.objects.in_bulk([path.lower() for path in contents], field_name="key")
    files = {
        path: known.get(path.lower()) or File(key=path.lower(), path=path, deleted=True, updated_by=by.author)
        for path in contents
    }
    coming = defaultdict(list)
    for file in files.values():
        if file.deleted:
            coming[file.key.rpartition("/")[0]].append(file)
    for neighbours in coming.values():
        storage.enter_folders(neighbours, by)
    # For their ids.
    File.objects.bulk_create([file for file in files.values() if not file.pk])
    with batched_events():
        for path, file in files.items():
            action = Event.Action.CREATED if file.deleted else Event.Action.CHANGED
            file.deleted, file.body = False, contents[path].body
            storage.stage_version(file, by, action)
    save_versions(list(files.values()))
    entries = [SearchEntry(file=file, **vars(contents[path].entry)) for path, file in files.items()]
    SearchEntry.objects.bulk_create(
        entries, update_conflicts=True, unique_fields=["file"], update_fields=_SEARCHED
    )
    for neighbours in coming.values():
        for file in neighbours:
            index_file(file, {}, set(), came_or_went=True)
    return files


def remove_texts(files: Sequence[File], by: Authorship) -> None:
    with batched_events():
        for file in files:
            file.deleted, file.body = True, ""
            storage.stage_version(file, by, Event.Action.DELETED)
    save_versions(files)
    SearchEntry.objects.filter(file__in=files).delete()
    for file in files:
        index_file(file, {}, set(), came_or_went=True)
    for key, count in Counter(key for file in files for key in folders_above(file.key)).items():
        Folder.objects.filter(key=key).update(files_below=F("files_below") - count)
