"""What a folder or a zip holds, listed without following a link or unpacking anything to disk."""

import codecs
import io
import os
import re
import stat
import struct
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO

from django.utils.translation import gettext as _

from dossier.paths import KNOWN_FOLDERS, ROOT_FILES
from dossier.transfer.manifest import MANIFEST
from office.refusals import Refusal
from office.tables.limits import MAX_BYTES, MAX_ROWS, MAX_UNPACKED_BYTES, MIB, check_size

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError)
_SYSTEM_CLUTTER = {"__macosx", "thumbs.db", "desktop.ini"}
_SIGNS_OF_A_DOSSIER = {name.lower() for name in (*ROOT_FILES, *KNOWN_FOLDERS)}
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_ZIP_ENTRY_MARK = b"PK\x01\x02"
_UNICODE_NAME_FIELD = 0x7075
# Notion sends its parts in a zip, which people then zip again.
_DEEPEST_ZIP = 2
_NOTIONS_PART = re.compile(r"Export[^/]*-Part-\d+\.zip$")
# It differs from one export to the next.
_NOTIONS_FOLDER = re.compile(r"^[^/]*Export(?:Block)?-[0-9a-f-]{32,36}(?:-Part-\d+)?/")


@dataclass(frozen=True)
class Entry:
    path: str
    size: int
    open: Callable[[], IO[bytes]]
    # Why it can't be read, where that is known beforehand.
    problem: str = ""

    def read(self, limit: int) -> bytes:
        """Stops one byte past the limit, whatever size the entry claims."""
        if self.problem:
            raise Refusal("invalid_body", self.problem)
        try:
            with self.open() as file:
                return file.read(limit + 1)
        except (OSError, *ZIP_ERRORS):
            raise Refusal("invalid_body", _("This file is damaged, or may not be read.")) from None


def entries_of(source: Path, encoding: str = "") -> list[Entry]:
    if source.is_dir():
        entries = _counted(_in_folder(source))
    else:
        check_size(source.stat().st_size)
        entries = _counted(_in_zip(source.read_bytes() if source.is_file() else b"", encoding))
    for _depth in range(_DEEPEST_ZIP):
        entries = _counted(_with_parts_opened(entries, encoding))
    return [replace(entry, path=_NOTIONS_FOLDER.sub("", entry.path)) for entry in entries]


def _counted(found: Iterator[Entry]) -> list[Entry]:
    entries: list[Entry] = []
    for entry in found:
        entries.append(entry)
        _check_count(len(entries))
    return entries


def _with_parts_opened(entries: list[Entry], encoding: str) -> Iterator[Entry]:
    """A zip among notes is an attachment, and stays shut."""
    only_zips = all(entry.path.lower().endswith(".zip") or hidden_part(entry.path) for entry in entries)
    size = 0
    for entry in entries:
        if (only_zips or _NOTIONS_PART.search(entry.path)) and not (entry.problem or hidden_part(entry.path)):
            data = entry.read(MAX_BYTES - size)
            check_size(size := size + len(data))
            yield from _in_zip(data, encoding)
        else:
            yield entry


def check_total_size(entries: list[Entry]) -> None:
    if sum(entry.size for entry in entries) > MAX_UNPACKED_BYTES:
        message = _("These files take over %(limit)d MB once unpacked. Import them in several parts.")
        raise Refusal("too_large", message % {"limit": MAX_UNPACKED_BYTES // MIB}, limit=MAX_UNPACKED_BYTES)


def hidden_part(path: str) -> str:
    """The path down to its first hidden name, or "" if it has none."""
    names = path.split("/")
    for depth, name in enumerate(names, start=1):
        if name == "..":
            break
        if name.startswith(".") or name.lower() in _SYSTEM_CLUTTER:
            return "/".join(names[:depth]) + ("/" if depth < len(names) else "")
    return ""


def unwrapped(entries: list[Entry]) -> list[Entry]:
    """Drops the one folder that a zip program or a download put round the whole dossier."""
    paths = {entry.path for entry in entries}
    visible = [path.split("/") for path in paths if not hidden_part(path)]
    tops = {names[0] for names in visible}
    if len(tops) != 1 or MANIFEST in paths or any(len(names) == 1 for names in visible):
        return entries
    (top,) = tops
    inside = {names[1].lower() for names in visible}
    holds_a_dossier = top.lower() not in KNOWN_FOLDERS and inside & _SIGNS_OF_A_DOSSIER
    if top in ("", "..") or not (holds_a_dossier or f"{top}/{MANIFEST}" in paths):
        return entries
    return [replace(entry, path=entry.path.removeprefix(f"{top}/")) for entry in entries]


def open_plain_file(path: Path) -> IO[bytes]:
    """Fails on a link, even one put there since the folder was listed."""
    return os.fdopen(os.open(path, os.O_RDONLY | getattr(os, "O_NOFOLLOW", 0)), "rb")


def _in_folder(root: Path) -> Iterator[Entry]:
    waiting = [root]
    while waiting:
        for path in sorted(waiting.pop().iterdir()):
            name, status = unicodedata.normalize("NFC", path.relative_to(root).as_posix()), path.lstat()
            opener = partial(open_plain_file, path)
            if not stat.S_ISDIR(status.st_mode):
                yield Entry(name, status.st_size, opener, _problem_of(status.st_mode))
            elif hidden_part(name) or not os.access(path, os.R_OK | os.X_OK):
                yield Entry(f"{name}/", 0, opener, _("This folder may not be read."))
            else:
                waiting.append(path)


def _in_zip(data: bytes, encoding: str) -> Iterator[Entry]:
    # Opening a zip makes an object for each entry, a million of which fit in the size limit.
    _check_count(data.count(_ZIP_ENTRY_MARK) // 2)
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except ZIP_ERRORS:
        message = _("This is not a zip file, or it was cut short. Make the zip again.")
        raise Refusal("invalid_body", message) from None
    for member in archive.infolist():
        if member.flag_bits & _ENCRYPTED:
            raise Refusal("invalid_body", _("This zip is locked with a password. Make one without."))
        name, problem = _name_of(member, encoding), _problem_of(member.external_attr >> 16)
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # Python unpacks the other methods with no bound on memory.
            problem = _("It is compressed in an unusual way. Make the zip again, with the standard method.")
        if name and not name.endswith("/"):
            yield Entry(name, member.file_size, partial(archive.open, member), problem)


def _name_of(member: zipfile.ZipInfo, encoding: str) -> str:
    name = member.orig_filename
    if not member.flag_bits & _UTF8_NAME:
        data = _unicode_name(member.extra) or name.encode("cp437")
        try:
            # macOS and Linux write UTF-8 without saying so.
            name = data.decode()
        except UnicodeError:
            # Windows names files in an MS-DOS code page, whatever their text is in.
            is_dos = re.fullmatch(r"cp\d{3}", codecs.lookup(encoding or "utf-8").name)
            name = data.decode(encoding if is_dos else "cp850", errors="replace")
    return unicodedata.normalize("NFC", name).replace("\\", "/").removeprefix("./")


def _unicode_name(extra: bytes) -> bytes:
    """The second name that some Windows programs add, after a version and a checksum."""
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        if kind == _UNICODE_NAME_FIELD:
            return extra[9 : 4 + size]
        extra = extra[4 + size :]
    return b""


def _problem_of(mode: int) -> str:
    if stat.S_IFMT(mode) in (0, stat.S_IFREG):
        return ""
    return _("This is a link or a special file, and none is followed. Put the file itself there.")


def _check_count(count: int) -> None:
    # The manifest comes on top of a full dossier.
    if count > MAX_ROWS + 1:
        message = _("There are more than %(limit)d files here. Import them in several parts.")
        raise Refusal("too_large", message % {"limit": MAX_ROWS}, limit=MAX_ROWS)
