from dataclasses import dataclass, field
from typing import Any

FIELD_KEYS = ("amount", "minus", "currency", "date", "time", "status")
KEYS = (*FIELD_KEYS, "negative_when", "unit", "not_counted", "owed", "capacity")
# Stored beside `not_counted`: the statuses that were in use when it was set, and that it left to count.
# A “failed” that first appears later is then still left out.
COUNTED = "counted"

# The keys that someone set, with their values. The others are guessed.
Described = dict[str, Any]
# By field, then by its value as text, the status that a record is given.
Overrides = dict[str, dict[str, str | bool]]


@dataclass
class Shape:
    """A module's description, completed by the guesses that are safe. Its values are plain JSON."""

    amount: str | None = None
    minus: str | None = None
    currency: str | None = None
    date: str | None = None
    time: str | None = None
    status: str | None = None
    negative_when: dict[str, list[str]] = field(default_factory=dict)
    unit: str = "main"
    not_counted: list[str] = field(default_factory=list)
    owed: list[str] = field(default_factory=list)
    capacity: dict[str, Any] | None = None

    # The keys that could not be guessed safely, the first to ask about first.
    unsure: list[str] = field(default_factory=list)
    # The statuses for which `not_counted` is unsure.
    doubtful_statuses: list[str] = field(default_factory=list)
    # By key, other spellings of its field, which some records use in its place: “montant” for “amount”.
    spellings: dict[str, list[str]] = field(default_factory=dict)
    # Values that outweigh the status, such as `"refunded": true`.
    overrides: Overrides = field(default_factory=dict)
    # The field that names the time zone of each record's `time`.
    zone: str | None = None
    # The amount's name says “k€”, and nobody gave it another unit.
    in_thousands: bool = False
    # The amount that was chosen is a whole order's, on each of its items. It stays unsure.
    is_amount_repeated: bool = False
    # A field that shows some records to be paid in part, which totals don't follow.
    part_payments: str | None = None
    # The amount is a price, and this field may say how many were sold at it. Totals don't multiply.
    quantity: str | None = None
    # The column that would be the amount, if anything showed that it holds money and not hours or points.
    bare_total: str | None = None
    # The amounts are what the company spends, written as positive.
    is_spending: bool = False

    @property
    def has_amounts(self) -> bool:
        return bool(self.amount or self.minus)

    @property
    def is_money_in_doubt(self) -> bool:
        return any(key not in ("date", "time") for key in self.unsure)

    @property
    def gives_money(self) -> bool:
        return self.has_amounts and not self.is_money_in_doubt

    @property
    def has_caveats(self) -> bool:
        return bool(self.part_payments or self.quantity)

    @property
    def money_fields(self) -> list[str]:
        return [] if "unit" in self.unsure else [*self.fields_for("amount"), *self.fields_for("minus")]

    def fields_for(self, key: str) -> list[str]:
        name = getattr(self, key)
        return [] if name is None else [name, *self.spellings.get(key, ())]

    def as_json(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in KEYS}
