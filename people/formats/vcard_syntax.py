"""The lines of vCard 2.1, 3 and 4, read leniently: one odd line must not cost an address book.

vobject is not used: it takes close to a minute over 100,000 cards.
"""

import binascii
import re
from collections.abc import Iterator
from dataclasses import dataclass

from office.encodings import NotText, decode_text
from office.tables.cells import tidy

_PROPERTY = re.compile(r'(?:([\w-]++)\.)?([\w-]++)((?:;(?:[^":;]|"[^"]*+")*+)*+)\s*:(.*)', re.DOTALL)
_QUOTED_PRINTABLE = re.compile(r"[^:]*QUOTED-PRINTABLE", re.IGNORECASE)
_CHARSET = re.compile(r'CHARSET="?([\w-]+)')
_LINE_BYTES = 75


@dataclass(slots=True)
class Property:
    line: int
    group: str  # "item1", which ties a label to a value
    name: str
    parameters: str  # in upper case, as written
    value: str  # still escaped

    @property
    def text(self) -> str:
        return unescape(self.value)

    def parts(self, separator: str = ";") -> list[str]:
        pattern = rf"((?:\\.|[^{separator}])*+){separator}"
        return [tidy(unescape(part)) for part in re.findall(pattern, f"{self.value} {separator}", re.DOTALL)]


def read_properties(text: str) -> Iterator[Property]:
    """Lines that are no property come out with an empty name."""
    for number, line in _unfolded(text):
        match = _PROPERTY.fullmatch(line.lstrip("\ufeff"))  # files joined end to end keep their BOMs
        if not match:
            yield Property(number, "", "", "", line)
            continue
        parameters, value = match[3].upper(), match[4]
        if "QUOTED-PRINTABLE" in parameters:
            value = _decode_quoted_printable(value, parameters)
        yield Property(number, match[1] or "", match[2].upper(), parameters, value)


def unescape(value: str) -> str:
    if "\\" not in value:
        return value
    return re.sub(r"\\([nN\\,;:])", lambda match: "\n" if match[1] in "nN" else match[1], value)


def escape(text: str) -> str:
    return re.sub(r"\r\n?|\n", r"\\n", re.sub(r"([\\,;])", r"\\\1", text))


def fold(line: str) -> bytes:
    """A line cut every 75 bytes, never inside a character."""
    data, pieces, start = line.encode(), [], 0
    while len(data) - start >= _LINE_BYTES:
        end = start + _LINE_BYTES - 1
        while data[end] & 0xC0 == 0x80:
            end -= 1
        pieces.append(data[start:end])
        start = end
    return b"\r\n ".join([*pieces, data[start:]]) + b"\r\n"


def _unfolded(text: str) -> Iterator[tuple[int, str]]:
    start, quoted_printable = 0, False
    pieces: list[str] = []
    for number, line in enumerate(re.split(r"\r{0,2}\n|\r", text), start=1):
        if quoted_printable and pieces[-1].endswith("=") and line.upper() != "END:VCARD":
            pieces[-1:] = [pieces[-1][:-1], line]
        elif pieces and line[:1] in {" ", "\t"}:
            pieces.append(line[1:])
        elif line.strip():
            if pieces:
                yield start, "".join(pieces)
            start, pieces, quoted_printable = number, [line.lstrip()], bool(_QUOTED_PRINTABLE.match(line))
    if pieces:
        yield start, "".join(pieces)


def _decode_quoted_printable(value: str, parameters: str) -> str:
    data = binascii.a2b_qp(value.encode())
    charset = _CHARSET.search(parameters)
    try:
        text = data.decode(charset[1] if charset else "utf-8")
    except (LookupError, UnicodeError):
        try:
            text = decode_text(data)
        except NotText:
            text = data.decode(errors="replace")
    return text.replace("\r\n", "\n")
