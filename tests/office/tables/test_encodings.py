import pytest

from office.encodings import NotText, decode_text

TEXT = "Prénom;Ville\r\nHélène;« CRÉÉ\u00a0» à l’Haÿ, 12 €\r\n"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "mac_roman"]
)
def test_every_usual_encoding_gives_the_same_text(encoding):
    assert decode_text(TEXT.encode(encoding)) == TEXT


def test_a_dos_file_keeps_its_accents():
    assert decode_text("Hélène;Besançon".encode("cp850")) == "Hélène;Besançon"


def test_a_windows_line_added_to_a_utf8_file_spoils_neither():
    assert decode_text("Hélène\n".encode() + "Zoé\n".encode("cp1252")) == "Hélène\nZoé\n"


def test_an_empty_file_is_empty_text():
    assert decode_text(b"") == ""


@pytest.mark.parametrize(
    "data",
    [b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", bytes(range(256)), bytes(64), b"%PDF-1.7\n", b"a\x00bcdefghij"],
)
def test_binary_files_are_not_text(data):
    with pytest.raises(NotText):
        decode_text(data)
