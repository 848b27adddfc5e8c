"""How a region writes numbers and dates, for the files that leave it open."""

from dataclasses import dataclass
from functools import cache


@dataclass(frozen=True)
class Habits:
    decimal_mark: str
    group_mark: str
    day_first: bool
    delimiter: str  # what Excel expects between the cells of a CSV file
    currency: str


@cache
def habits_of(region: str) -> Habits:
    from babel import Locale, UnknownLocaleError, numbers

    region = region.upper()
    try:
        locale = Locale.parse(f"und_{region}")
    except (ValueError, UnknownLocaleError):
        locale = Locale("en", "GB")
    decimal_mark = numbers.get_decimal_symbol(locale)
    date_pattern = locale.date_formats["short"].pattern
    return Habits(
        decimal_mark=decimal_mark,
        group_mark=numbers.get_group_symbol(locale),
        day_first=not date_pattern.startswith("M"),
        delimiter=";" if decimal_mark == "," or region in {"CH", "LI"} else ",",
        currency=next(iter(numbers.get_territory_currencies(region)), ""),
    )
