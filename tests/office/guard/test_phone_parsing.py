import pytest

from office.phones import parse_phone


@pytest.mark.parametrize(
    "typed",
    [
        "06 39 98 12 47",
        "06.39.98.12.47",
        "+33 (0)6 39 98 12 47",
        "+33 06 39 98 12 47",
        "0033639981247",
        "(+33) 6\u00a039\u00a098\u00a012\u00a047",
        "\u202a+33639981247\u202c",
        "tel:+33639981247",
        "0639981247 poste 12",
    ],
)
def test_the_ways_of_typing_a_number_give_one_form(typed):
    assert parse_phone(typed, "FR") == "+33639981247"


@pytest.mark.parametrize(
    ("typed", "region", "number"),
    [("07700 900652", "GB", "+447700900652"), ("(604) 555-0128", "ca", "+16045550128")],
)
def test_ranges_reserved_for_fiction_count_as_real(typed, region, number):
    assert parse_phone(typed, region) == number


@pytest.mark.parametrize(
    ("typed", "region"),
    [("", "FR"), ("06 39 98", "FR"), ("06 XX XX XX XX", "FR"), ("555-0128", "US"), ("0639981247", "ZZ")],
)
def test_what_cannot_be_dialled_is_no_number(typed, region):
    assert parse_phone(typed, region) is None
