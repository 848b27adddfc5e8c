"""Stores a version that has passed its checks, with all that follows from it. Runs inside `writing()`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from django.db.models import F, Q, Value
from django.db.models.functions import Concat, Substr
from django.utils.translation import gettext as _

from dossier.links import index
from dossier.links.meanings import Meanings, links_of, names_of
from dossier.models import File, Folder, SearchEntry, Share
from dossier.paths import department_of, folders_above, is_skill
from dossier.reading import find_row
from dossier.search.entries import Entry, entry_for
from dossier.skills import description_of
from office.activity import log_event
from office.department_changes import name_department, set_department_removed
from office.models import Actor, Department, Event
from office.refusals import Refusal
from office.rehearsal import rehearsed

FILES_LIMIT = 100_000


@dataclass(frozen=True)
class Content:
    """A body and what is derived from it, worked out before the transaction starts."""

    body: str
    description: str
    entry: Entry
    links: dict[Meanings, str]
    names: set[tuple[str, bool]]

    @classmethod
    def of(cls, path: str, body: str) -> "Content":
        return rehearsed(cls._derived, path, body)

    @classmethod
    def _derived(cls, path: str, body: str) -> "Content":
        description = description_of(body) if is_skill(path) else ""
        return cls(body, description, entry_for(path, body), links_of(path, body), names_of(path, body))


@dataclass(frozen=True)
class Authorship:
    author: Actor
    note: str
    # Where it is other than created, changed or deleted.
    action: str = ""
    details: dict[str, str] = field(default_factory=dict)


def row_for(path: str) -> File:
    """The path's row, deleted or not; for a path never used, an unsaved one that counts as deleted."""
    return find_row(path) or File(key=path.lower(), path=path, deleted=True)


def store(file: File, content: Content, by: Authorship) -> None:
    is_new = file.deleted
    if is_new:
        enter_folders([file], by)
        # A restored file remembers where it had gone, for the undoing of its move.
        if file.version and by.action != Event.Action.RESTORED:
            index.stop_forwarding(file)
            Share.objects.filter(file=file).delete()
    file.deleted, file.body, file.description = False, content.body, content.description
    if department := department_of(file.key):
        _name_department(department, file, by.author)
    _save(file, by, Event.Action.CREATED if is_new else Event.Action.CHANGED)
    entry = SearchEntry(file=file, **vars(content.entry))
    entry.save(force_insert=is_new, force_update=not is_new)
    index.index_file(file, content.links, content.names, came_or_went=is_new)


def move(source: File, to: str, content: Content, by: Authorship) -> File:
    """A change of case alone is one more version of the same file."""
    left = replace(by, action=Event.Action.MOVED)
    arrived = replace(left, details={**by.details, "from": source.path})
    target = source if to.lower() == source.key else row_for(to)
    target.path = spelled_as_its_folders(to)
    if target is source:
        store(target, content, arrived)
    else:
        remove(source, replace(left, details={**by.details, "to": target.path}))
        store(target, content, arrived)
        index.forward(source, target)
    return target


def spelled_as_its_folders(path: str) -> str:
    folder = Folder.objects.filter(key__in=folders_above(path.lower())).order_by("-key").first()
    return folder.path + path[len(folder.key) :] if folder else path


def respell_folder(path: str) -> None:
    """With the folders inside it. Its files are the caller's to respell."""
    path, key = spelled_as_its_folders(path), path.lower()
    inside = Folder.objects.filter(Q(key=key) | Q(key__startswith=f"{key}/"))
    inside.update(path=Concat(Value(path), Substr("path", len(path) + 1)))


def remove(file: File, by: Authorship) -> None:
    file.deleted, file.body, file.description = True, "", ""
    _save(file, by, Event.Action.DELETED)
    SearchEntry.objects.filter(file=file).delete()
    index.stop_forwarding(file)
    index.index_file(file, {}, names_of(file.path, ""), came_or_went=True)
    Folder.objects.filter(key__in=folders_above(file.key)).update(files_below=F("files_below") - 1)
    if department := department_of(file.key):
        _name_department(department, file, by.author)
        # A department that still has modules or tasks outlives its files.
        has_no_file = Folder.objects.filter(key=f"departments/{department}", files_below=0).exists()
        in_use = Q(modules__removed=False) | Q(tasks__removed=False)
        if has_no_file and not Department.objects.filter(in_use, id=department).exists():
            set_department_removed(by.author, department, True)


def _save(file: File, by: Authorship, plain_action: str) -> None:
    stage_version(file, by, plain_action)
    file.save()


def stage_version(file: File, by: Authorship, plain_action: str) -> None:
    """All but saving the row."""
    file.length, file.updated_by = len(file.body), by.author
    file.next_version(actor=by.author, note=by.note)
    log_event(
        by.author,
        by.action or plain_action,
        Event.Kind.FILE,
        file.key,
        target=file.path,
        at=file.updated_at,
        version=file.version,
        department=department_of(file.key),
        note=by.note,
        details=by.details,
    )


def enter_folders(files: Sequence[File], by: Authorship) -> None:
    """Counts the files of one folder in it and above, and spells their paths as those were first spelled."""
    file = files[0]
    keys = folders_above(file.key)
    known = Folder.objects.in_bulk(keys)
    if "" in known and known[""].files_below + len(files) > FILES_LIMIT:
        message = _("The dossier already holds %(limit)d files. Delete some first.") % {"limit": FILES_LIMIT}
        raise Refusal("limit_reached", message, limit=FILES_LIMIT)
    # A new folder does not inherit the sharing of one that had its name. A move within it empties it too.
    just_left = folders_above(by.details.get("from", "").lower())
    emptied = [key for key, folder in known.items() if not folder.files_below and key not in just_left]
    if emptied and by.action != Event.Action.RESTORED:
        Share.objects.filter(folder__in=emptied).delete()
    parent = None
    for key in keys:
        if key not in known:
            known[key] = Folder.objects.create(key=key, path=file.path[: len(key)], parent=parent)
        parent = known[key]
        for each in files:
            each.path = parent.path + each.path[len(key) :]
    Folder.objects.filter(key__in=keys).update(files_below=F("files_below") + len(files))


def _name_department(department: str, file: File, actor: Actor) -> None:
    """The first file makes the department, and its page's heading names it."""
    if file.key == f"departments/{department}/page.md":
        heading = re.search(r"^# +(\S.{0,79})", file.body, re.MULTILINE)
        name_department(actor, department, heading[1].strip() if heading else department.capitalize())
    elif not Department.objects.filter(id=department).exists():
        name_department(actor, department, department.capitalize())
