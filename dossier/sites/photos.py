"""Wipes from a photo the place where it was taken, which is often someone's home.

Bytes are overwritten where they stand. So nothing is compressed again, the photo keeps its orientation and
its colours, and one method serves JPEG, PNG, WebP and AVIF, which all embed the same EXIF and XMP.
"""

import re
import struct
import zlib
from contextlib import suppress

_EXIF_START = re.compile(rb"II\*\x00|MM\x00\*")
_GPS_POINTER = (0x8825, 4, 1)
_ENTRY_SIZE = 12
# In bytes, by EXIF type. The other types take one.
_VALUE_SIZES = {3: 2, 4: 4, 5: 8, 8: 2, 9: 4, 10: 8, 11: 4, 12: 8}
# In XMP, and in the short video that some phones append.
_WRITTEN_OUT = re.compile(rb"""(?:GPS(?:Latitude|Longitude)(?:=["']|>)|\xa9xyz.{4})([-+\d.,]+)""", re.DOTALL)


def without_location(photo: bytes) -> bytes:
    wiped = bytearray(photo)
    for start in _EXIF_START.finditer(photo):
        # Those four bytes also occur by chance, and then lead nowhere.
        with suppress(struct.error):
            _wipe_gps(memoryview(wiped)[start.start() :])
    for coordinate in _WRITTEN_OUT.finditer(photo):
        wiped[coordinate.start(1) : coordinate.end(1)] = re.sub(rb"\d", b"0", coordinate[1])
    if wiped != photo and photo.startswith(b"\x89PNG"):
        with suppress(struct.error):
            _mend_checksums(wiped)
    return bytes(wiped)


def _wipe_gps(exif: memoryview) -> None:
    order = "<" if bytes(exif[:2]) == b"II" else ">"

    def directory(at: int) -> list[tuple[int, ...]]:
        (length,) = struct.unpack_from(f"{order}H", exif, at)
        return list(struct.iter_unpack(f"{order}HHII", exif[at + 2 : at + 2 + length * _ENTRY_SIZE]))

    def wipe(at: int, size: int) -> None:
        if at + size <= len(exif):
            exif[at : at + size] = bytes(size)

    (first,) = struct.unpack_from(f"{order}I", exif, 4)
    for gps in (entry[3] for entry in directory(first) if entry[:3] == _GPS_POINTER):
        entries = directory(gps)
        for _tag, kind, count, at in entries:
            # A shorter value stands in its entry.
            if (size := count * _VALUE_SIZES.get(kind, 1)) > 4:
                wipe(at, size)
        wipe(gps, 2 + len(entries) * _ENTRY_SIZE)


def _mend_checksums(png: bytearray) -> None:
    at = 8
    while at < len(png):
        length, kind = struct.unpack_from(">I4s", png, at)
        end = at + 8 + length
        if kind in (b"eXIf", b"iTXt"):
            struct.pack_into(">I", png, end, zlib.crc32(png[at + 4 : end]))
        at = end + 4
