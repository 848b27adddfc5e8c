"""Turn the bytes of a text file into text, whichever program saved it.

Statistical detectors misjudge short French files, so the few encodings met in practice are told apart here.
"""

import codecs
import re

_ENCODING_BY_BOM = {
    codecs.BOM_UTF32_LE: "utf-32",  # before UTF-16, whose mark it starts with
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_SAMPLE = 8192
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x1a\x1c-\x1f]")
_UNDECODED_BYTE = re.compile(r"[\udc80-\udcff]")
# Excel's "CSV (Macintosh)" and "CSV (MS-DOS)" put é and è where Windows has signs that never sit in a word.
_E_ACCENT_BY_ENCODING = {
    "mac_roman": re.compile(rb"[A-Za-z][\x8e\x8f][a-z]|[a-z]\x8e"),
    "cp850": re.compile(rb"[A-Za-z][\x82\x8a][a-z]"),
}


class NotText(ValueError):
    """The bytes are a picture, an archive or some other binary file."""


def decode_text(data: bytes) -> str:
    """Decode UTF-8 or UTF-16 (with or without BOM) or Windows-1252. Only the BOM is dropped."""
    wide = _wide_encoding(data)
    try:
        text = data.decode(wide) if wide else _decode_narrow(data.removeprefix(codecs.BOM_UTF8))
    except UnicodeDecodeError as error:
        raise NotText from error
    sample = text[:_SAMPLE]
    if "\x00" in text or text.startswith("%PDF-") or len(_CONTROL.findall(sample)) > 1 + len(sample) // 50:
        raise NotText
    return text


def _wide_encoding(data: bytes) -> str | None:
    for bom, encoding in _ENCODING_BY_BOM.items():
        if data.startswith(bom):
            return encoding
    # In UTF-16, every other byte of a Latin letter, a digit or a comma is zero.
    sample = data[:_SAMPLE]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) > max(len(sample) // 8, 4 * min(even, odd)):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _decode_narrow(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        text = data.decode(errors="surrogateescape")
    undecoded = len(text) - len(text.encode(errors="ignore").decode())
    decoded_accents = len(text) - len(text.encode("ascii", errors="ignore")) - undecoded
    if decoded_accents > undecoded:  # UTF-8 to which a Windows program added a few lines
        return _UNDECODED_BYTE.sub(lambda byte: bytes([ord(byte[0]) - 0xDC00]).decode("cp1252"), text)
    if b"\xe9" not in data:
        for encoding, e_accent in _E_ACCENT_BY_ENCODING.items():
            if e_accent.search(data):
                return data.decode(encoding)
    return data.decode("cp1252")
