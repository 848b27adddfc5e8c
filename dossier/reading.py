"""Finding files, old versions and folders."""

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from dossier import paths
from dossier.models import File, Folder
from office.paging import decode_cursor, encode_cursor
from office.refusals import Refusal

LIST_PAGE = 200


@dataclass(frozen=True)
class Listing:
    # Each is (path, version, length, updated_at).
    files: list[tuple[Any, ...]]
    folders: list[str]
    next_cursor: str | None


def live_files() -> QuerySet[File]:
    return File.objects.filter(deleted=False)


def files_below(folder: str) -> QuerySet[File]:
    """By path. A range, which uses the index on both databases: "0" is the character after "/"."""
    key = folder.lower()
    return (live_files().filter(key__gt=f"{key}/", key__lt=f"{key}0") if key else live_files()).order_by(
        "key"
    )


def folders_in(folder: str) -> QuerySet[Folder]:
    return Folder.objects.filter(parent=folder.lower(), files_below__gt=0).order_by("key")


def find_file(path: str) -> File | None:
    return live_files().filter(key=path.lower()).first()


def get_file(path: str) -> File:
    file = get_row(path)
    if file.deleted:
        message = _("This file was deleted. Version %(version)d is the last that had its text.")
        raise Refusal("not_found", message % {"version": file.version - 1}, last_version=file.version - 1)
    return file


def get_row(path: str) -> File:
    """A file that exists or once did."""
    paths.check_readable(path)
    try:
        return File.objects.get(key=path.lower())
    except File.DoesNotExist:
        raise no_such_file() from None


def get_version(path: str, version: int) -> Any:
    """The history row, which has the same fields as a file."""
    row = get_row(path).history.filter(version=version, deleted=False).first()
    if row is None:
        raise Refusal(
            "not_found", _("This file has no text at that version. Its history lists the versions.")
        )
    if row.purged:
        raise Refusal("not_found", _("The owner purged the text of this version."))
    return row


def no_such_file() -> Refusal:
    return Refusal("not_found", _("There is no such file. List its folder, or search for it."))


def list_folder(folder: str, *, cursor: str = "") -> Listing:
    folder = "" if folder.strip() in (".", "true") else folder.strip().removeprefix("./").strip("/")
    if folder and not paths.is_well_formed(folder):
        raise Refusal(
            "invalid_path", _("Give a folder’s path, such as “rules”, or “/” for the whole dossier.")
        )
    files = files_below(folder)
    if cursor:
        files = files.filter(
            key__gt=decode_cursor(cursor, lambda key: isinstance(key, str) and paths.is_well_formed(key))
        )
    page = list(files.values_list("path", "version", "length", "updated_at")[: LIST_PAGE + 1])
    next_cursor = encode_cursor(page[LIST_PAGE - 1][0].lower()) if len(page) > LIST_PAGE else None
    return Listing(page[:LIST_PAGE], list(folders_in(folder).values_list("path", flat=True)), next_cursor)
