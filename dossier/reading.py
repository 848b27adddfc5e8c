"""Finding files, old versions and folders."""

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from dossier import paths
from dossier.models import File, Folder, Forward
from office.paging import decode_cursor, encode_cursor, is_id
from office.prepared import Prepared
from office.refusals import Refusal

LIST_PAGE = 200


@dataclass(frozen=True)
class Listing:
    # Each is (path, version, length, updated_at, title, valid_until).
    files: list[tuple[Any, ...]]
    folders: list[str]
    next_cursor: str | None


def live_files() -> QuerySet[File]:
    return File.objects.filter(deleted=False)


def files_below(folder: str) -> QuerySet[File]:
    """By path."""
    return _files_between(*_bounds(folder))


def _bounds(folder: str) -> tuple[str, str]:
    """A range uses the index on both databases. "0" is the character after "/", and "~" is after them all."""
    key = folder.lower()
    return (f"{key}/", f"{key}0") if key else ("", "~")


def _files_between(after: str, before: str) -> QuerySet[File]:
    return live_files().filter(key__gt=after, key__lt=before).order_by("key")


def expired_files() -> QuerySet[File]:
    """The latest to expire first."""
    return File.objects.filter(entry__valid_until__lt=timezone.localdate()).order_by(
        "-entry__valid_until", "key"
    )


def folders_in(folder: str) -> QuerySet[Folder]:
    return _children(folder.lower())


def _children(key: str) -> QuerySet[Folder]:
    return Folder.objects.filter(parent=key, files_below__gt=0).order_by("key")


def find_file(path: str) -> File | None:
    file = find_row(path)
    return None if file is None or file.deleted else file


def find_row(path: str) -> File | None:
    return _row.first(path.lower())


@Prepared
def _row(key: str) -> QuerySet[File]:
    return File.objects.filter(key=key)


def get_file(path: str) -> File:
    file = get_row(path)
    if (moved := moved_to(file)) and not moved.deleted:
        message = _("This file has moved to %(path)s. Read it there.") % {"path": moved.path}
        raise Refusal("not_found", message, last_version=file.version - 1, moved_to=moved.path)
    if file.deleted:
        message = _("This file was deleted. Version %(version)d is the last that had its text.")
        raise Refusal("not_found", message % {"version": file.version - 1}, last_version=file.version - 1)
    return file


def moved_to(file: File) -> File | None:
    """Where it went, after any number of moves. It may have been deleted there."""
    forward = Forward.objects.filter(source=file).select_related("target").first() if file.deleted else None
    return forward.target if forward else None


def deleted_files() -> QuerySet[File]:
    """Those that were moved are not among them."""
    return File.objects.filter(deleted=True, forward=None)


def get_row(path: str) -> File:
    """A file that exists or once did."""
    paths.check_readable(path)
    if file := find_row(path):
        return file
    raise no_such_file()


def get_version(path: str, version: int) -> Any:
    """The history row, which has the same fields as a file."""
    return version_of(get_row(path), version)


def version_of(file: File, version: int) -> Any:
    row = _history_row.first(file.id, version) if is_id(version) else None
    if row is None:
        raise Refusal(
            "not_found", _("This file has no text at that version. Its history lists the versions.")
        )
    if row.purged:
        raise Refusal("not_found", _("The owner purged the text of this version."))
    return row


@Prepared
def _history_row(file_id: int, version: int) -> QuerySet[Any]:
    versions: QuerySet[Any] = File.history.order_by()
    return versions.filter(id=file_id, version=version, deleted=False)


def no_such_file() -> Refusal:
    return Refusal("not_found", _("There is no such file. List its folder, or search for it."))


def list_folder(folder: str, *, cursor: str = "") -> Listing:
    folder = "" if folder.strip() in (".", "true") else folder.strip().removeprefix("./").strip("/")
    if folder and not paths.is_well_formed(folder):
        raise Refusal(
            "invalid_path", _("Give a folder’s path, such as “rules”, or “/” for the whole dossier.")
        )
    after, before = _bounds(folder)
    if cursor:
        # One lower bound: given two, SQLite may start from the folder's, and walk all the earlier pages.
        after = max(
            after, decode_cursor(cursor, lambda key: isinstance(key, str) and paths.is_well_formed(key))
        )
    page = _listed_files.all(after, before)
    next_cursor = encode_cursor(page[LIST_PAGE - 1][0].lower()) if len(page) > LIST_PAGE else None
    return Listing(page[:LIST_PAGE], [path for (path,) in _listed_folders.all(folder.lower())], next_cursor)


@Prepared
def _listed_files(after: str, before: str) -> QuerySet[File, tuple[Any, ...]]:
    columns = ("path", "version", "length", "updated_at", "entry__title", "entry__valid_until")
    return _files_between(after, before).values_list(*columns)[: LIST_PAGE + 1]


@Prepared
def _listed_folders(key: str) -> QuerySet[Folder, tuple[str]]:
    return _children(key).values_list("path")
