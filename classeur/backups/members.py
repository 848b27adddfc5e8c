"""A table's lines as a member of the zip, in each format.

Format 2 packs them with Zstandard, and its digest is their SHA-256. Format 1, which is only read, left the
packing to the zip, whose window is too short to see that a version repeats the one before.
"""

import hashlib
import io
import json
import time
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import IO

import zstandard

FORMAT = 2
# Well above the largest row, a deploy's worth of base64.
LONGEST_LINE = 128 * 1024 * 1024
# The window is 16 MiB, which is also about what it costs in memory.
_PACKING = zstandard.ZstdCompressionParameters.from_level(3, window_log=24, enable_ldm=True, write_checksum=1)


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: int
    digest: str


def write_member(archive: zipfile.ZipFile, label: str, columns: list[str], lines: Iterable[bytes]) -> Table:
    rows, digest = 0, hashlib.sha256()
    entry = zipfile.ZipInfo(_name(label, FORMAT), time.gmtime()[:6])
    with (
        archive.open(entry, "w", force_zip64=True) as member,
        zstandard.ZstdCompressor(compression_params=_PACKING).stream_writer(member, closefd=False) as packer,
    ):
        for line in lines:
            packer.write(line)
            digest.update(line)
            rows += 1
    return Table(columns, rows, digest.hexdigest())


def open_member(archive: zipfile.ZipFile, name: str) -> IO[bytes]:
    if archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile("Python unpacks the other methods with no bound on memory.")
    return archive.open(name)


def read_member(archive: zipfile.ZipFile, label: str, format: int) -> Iterator[bytes]:
    with open_member(archive, _name(label, format)) as member:
        text = (
            member if format == 1 else io.BufferedReader(zstandard.ZstdDecompressor().stream_reader(member))
        )
        while line := text.readline(LONGEST_LINE):
            if not line.endswith(b"\n"):
                raise zipfile.BadZipFile("A row has no end.")
            yield line


def count_and_digest(lines: Iterable[bytes], format: int) -> tuple[int, str]:
    """Format 1 added up a hash of each row, with its keys sorted."""
    rows, total, digest = 0, 0, hashlib.sha256()
    for line in lines:
        rows += 1
        if format == 1:
            text = json.dumps(json.loads(line), separators=(",", ":"), sort_keys=True)
            total += int.from_bytes(hashlib.sha256(f"{text}\n".encode()).digest())
        else:
            digest.update(line)
    return rows, f"{total % 2**256:064x}" if format == 1 else digest.hexdigest()


def _name(label: str, format: int) -> str:
    return f"tables/{label}.jsonl" if format == 1 else f"tables/{label}.jsonl.zst"
