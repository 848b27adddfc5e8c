import pytest

from office.encodings import decode
from office.refusals import Refusal

TEXT = "Prénom;Ville\r\nHélène;« CRÉÉ\u00a0» à l’Haÿ, 12 €\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252", "mac_roman"])
def test_every_usual_encoding_gives_the_same_text(encoding):
    assert decode(TEXT.encode(encoding)).text == TEXT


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
    assert decode(text.encode(encoding)).text == text


@pytest.mark.parametrize("encoding", ["cp850", "mac_roman", "utf-16-le", "utf-16-be"])
def test_a_named_encoding_is_followed(encoding):
    assert decode("Zoé;Besançon".encode(encoding), encoding).text == "Zoé;Besançon"


def test_a_bom_is_dropped_under_a_named_encoding():
    assert decode(TEXT.encode("utf-8-sig"), "utf-8").text == TEXT


@pytest.mark.parametrize(
    ("encoding", "cause"),
    [("klingon", "unknown"), ("zip", "unknown"), ("utf-8", "not in the encoding utf-8")],
)
def test_an_unknown_or_wrong_encoding_is_refused(encoding, cause):
    with pytest.raises(Refusal, match=cause):
        decode(TEXT.encode("cp1252"), encoding)


@pytest.mark.parametrize(
    "data",
    [b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", bytes(range(256)), bytes(64), b"a\x00bcdefghij"],
)
def test_binary_files_are_not_text(data):
    with pytest.raises(Refusal, match="not a text file"):
        decode(data)


@pytest.mark.parametrize(
    ("data", "chosen", "assumed"),
    [
        (b"plain", "", ""),
        ("Zoé".encode(), "", ""),
        ("Zoé".encode("utf-16"), "", ""),
        ("Zoé".encode("cp850"), "cp850", ""),
        ("Zoé".encode("cp850"), "", "cp1252"),
        ("Zoé".encode() + "Zoé".encode("cp1252"), "", "cp1252"),
        ("Hélène".encode("mac_roman"), "", "mac_roman"),
    ],
)
def test_an_encoding_that_was_only_assumed_is_named(data, chosen, assumed):
    assert decode(data, chosen).assumed == assumed
