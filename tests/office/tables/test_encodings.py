import pytest

from office.encodings import decode_text
from office.refusals import Refusal

TEXT = "Prénom;Ville\r\nHélène;« CRÉÉ\u00a0» à l’Haÿ, 12 €\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252", "mac_roman"])
def test_every_usual_encoding_gives_the_same_text(encoding):
    assert decode_text(TEXT.encode(encoding)) == TEXT


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "",
        "Café",
        "# Été",
        "é€$£",
        "État;N°",
        "« Où ? »",
        "€",
        "Prix\n1\u00a0234,50\u00a0€\n",
        "encoding: mac_roman é",
    ],
)
def test_short_or_odd_text_is_not_taken_for_another_encoding(text, encoding):
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["cp850", "mac_roman", "utf-16-le", "utf-16-be"])
def test_a_named_encoding_is_followed(encoding):
    assert decode_text("Zoé;Besançon".encode(encoding), encoding) == "Zoé;Besançon"


def test_a_bom_is_dropped_under_a_named_encoding():
    assert decode_text(TEXT.encode("utf-8-sig"), "utf-8") == TEXT


@pytest.mark.parametrize(
    ("encoding", "cause"),
    [("klingon", "unknown"), ("zip", "unknown"), ("utf-8", "not in the encoding utf-8")],
)
def test_an_unknown_or_wrong_encoding_is_refused(encoding, cause):
    with pytest.raises(Refusal, match=cause):
        decode_text(TEXT.encode("cp1252"), encoding)


@pytest.mark.parametrize(
    "data",
    [b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", bytes(range(256)), bytes(64), b"a\x00bcdefghij"],
)
def test_binary_files_are_not_text(data):
    with pytest.raises(Refusal, match="not a text file"):
        decode_text(data)
