"""The kinds of file that a site may hold, by ending."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Format:
    media_type: str
    # How a binary file of this kind starts. Text has none, and is read by the guard instead.
    signature: bytes = b""
    # Whether a text too long for the dossier is kept as an asset.
    can_be_long: bool = False

    @property
    def is_text(self) -> bool:
        return not self.signature

    @property
    def is_image(self) -> bool:
        return self.media_type.startswith("image/")

    @property
    def content_type(self) -> str:
        return f"{self.media_type}; charset=utf-8" if self.is_text else self.media_type

    def fits(self, content: bytes) -> bool:
        return bool(re.match(self.signature, content, re.DOTALL))


_JPEG = Format("image/jpeg", rb"\xff\xd8\xff")
_PNG = rb"\x89PNG\r\n\x1a\n"
# TrueType and OpenType fonts are found under either ending.
_OUTLINES = rb"\x00\x01\x00\x00|OTTO|true\x00"

FORMATS = {
    "html": Format("text/html"),
    "htm": Format("text/html"),
    "css": Format("text/css", can_be_long=True),
    "js": Format("text/javascript", can_be_long=True),
    "mjs": Format("text/javascript", can_be_long=True),
    "json": Format("application/json"),
    "webmanifest": Format("application/manifest+json"),
    "txt": Format("text/plain"),
    "md": Format("text/plain"),
    "xml": Format("application/xml"),
    "svg": Format("image/svg+xml"),
    "png": Format("image/png", _PNG),
    "jpg": _JPEG,
    "jpeg": _JPEG,
    "gif": Format("image/gif", rb"GIF8[79]a"),
    "webp": Format("image/webp", rb"RIFF.{4}WEBP"),
    "avif": Format("image/avif", rb".{4}ftyp.{0,64}avi[fs]"),
    # Many a favicon.ico is a PNG, which browsers accept.
    "ico": Format("image/x-icon", rb"\x00\x00\x01\x00|" + _PNG),
    "pdf": Format("application/pdf", rb"%PDF-"),
    "woff": Format("font/woff", rb"wOFF"),
    "woff2": Format("font/woff2", rb"wOF2"),
    "ttf": Format("font/ttf", _OUTLINES),
    "otf": Format("font/otf", _OUTLINES),
}
IMAGE_ENDINGS = [ending for ending, kind in FORMATS.items() if kind.is_image]


def ending_of(path: str) -> str:
    _stem, dot, ending = path.rpartition("/")[2].rpartition(".")
    return ending.lower() if dot else ""


def format_of(path: str) -> Format:
    return FORMATS[ending_of(path)]
