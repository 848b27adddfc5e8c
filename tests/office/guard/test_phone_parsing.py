import random

import phonenumbers
import pytest

from office.phones import parse_phone, with_its_own_code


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


@pytest.mark.parametrize("region", ["FR", "BE", "CH", "GB", "MA", "SN", "US", "CA"])
def test_the_shortcut_for_plain_numbers_agrees_with_the_library(region):
    chance = random.Random(region)
    prefixes = ["", "0", "1", f"+{phonenumbers.country_code_for_region(region)}"]
    for _ in range(1000):
        typed = chance.choice(prefixes) + str(chance.randrange(10**7, 10 ** chance.randint(8, 10)))
        number = phonenumbers.parse(typed, region)
        reason = phonenumbers.is_possible_number_with_reason(number)
        expected = phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
        is_possible = reason == phonenumbers.ValidationResult.IS_POSSIBLE

        assert parse_phone(typed, region) == (with_its_own_code(expected) if is_possible else None)
