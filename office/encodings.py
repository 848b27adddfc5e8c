"""Turn the bytes of an imported file into text."""

from typing import NamedTuple

from charset_normalizer import from_bytes
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from office.refusals import Refusal, invalid_argument

# What the previews offer. A command takes any name that Python knows.
ENCODING_LABELS = {
    "": gettext_lazy("Automatic"),
    "utf-8": "UTF-8",
    "cp1252": "Windows",
    "mac_roman": "Macintosh",
    "cp850": "MS-DOS",
    "cp1250": gettext_lazy("Central European"),
}
_TOLD_UNAIDED = ["utf_8", "utf_16", "utf_32", "cp1252", "mac_roman"]


class Decoded(NamedTuple):
    text: str
    # The encoding, where nobody chose it and it is no UTF. Nearly any bytes fit those, so it may be wrong.
    assumed: str = ""

    @property
    def notices(self) -> list[str]:
        return [assumed_encoding_notice(self.assumed)] if self.assumed else []


def assumed_encoding_notice(encoding: str) -> str:
    return _(
        "Text that is not UTF-8 was read as %(label)s (%(name)s). If its accents are wrong, choose another "
        "encoding, such as Macintosh (mac_roman) or MS-DOS (cp850)."
    ) % {"label": ENCODING_LABELS[encoding], "name": encoding}


def decode(data: bytes, encoding: str = "") -> Decoded:
    """The text without its BOM. Raises `invalid_argument` for a wrong `encoding`, else `invalid_data`."""
    decoded = Decoded(_decode_as(data, encoding)) if encoding else _decode_unaided(data)
    if decoded is None or "\0" in decoded.text:
        raise Refusal("invalid_data", _("This is not a text file, or it must be saved again as UTF-8."))
    return decoded


def check_encoding(encoding: str) -> None:
    try:
        "a".encode(encoding or "utf-8")
    except (LookupError, ValueError):
        message = _("This encoding is unknown. The usual ones are utf-8, cp1252, mac_roman and cp850.")
        raise invalid_argument("encoding", message) from None


def _decode_unaided(data: bytes) -> Decoded | None:
    # With no sample to score, the first encoding that fits every byte wins. Scores take amounts such as
    # "12,50 €" for noise, and then misread sound UTF-8 and Windows files.
    match = from_bytes(
        data, cp_isolation=_TOLD_UNAIDED, steps=1, chunk_size=0, preemptive_behaviour=False
    ).best()
    if match is None:
        return None
    return Decoded(str(match), "" if match.encoding.startswith("utf") else match.encoding)


def _decode_as(data: bytes, encoding: str) -> str:
    check_encoding(encoding)
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeError:
        message = _("This file is not in the encoding %(encoding)s. Choose another.")
        raise invalid_argument("encoding", message % {"encoding": encoding}) from None
