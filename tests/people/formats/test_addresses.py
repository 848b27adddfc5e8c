import pytest

from people.addresses import normalise_email


@pytest.mark.parametrize(
    "text",
    [" Ann@Example.COM\u00a0", "mailto:ann@example.com", "Ann <ann@example.com>", "\u200bann@example.com"],
)
def test_an_address_has_one_spelling(text):
    assert normalise_email(text) == "ann@example.com"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "ann",
        "ann@localhost",
        "a n@example.com",
        "a@example.com, b@example.com",
        "a" * 250 + "@example.com",
    ],
)
def test_what_is_not_one_address_is_none(text):
    assert normalise_email(text) is None
