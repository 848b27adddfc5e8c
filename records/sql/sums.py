"""Exact `sum`, `total` and `avg`. SQLite's own add in floats, and read the text “12,50” as 12."""

import math
import sqlite3
from decimal import Context, Decimal

from records.sql.tokens import Token, after_brackets, caseless, joined, words_at

Number = int | float

LARGEST_INTEGER = 2**63 - 1
# Enough digits to add the largest double to the smallest.
_EXACT = Context(prec=1000)
_WINDOW_DECIMALS = 12
_LONGEST_REWRITE = 1_000_000

_PLAIN = {
    "sum": "exact_sum{arguments}{clauses}",
    "total": "coalesce(1.0 * exact_sum{arguments}{clauses}, 0.0)",
    "avg": "exact_avg{arguments}{clauses}",
}
# Python's window functions crash on an empty frame. SQLite adds integers exactly, so it is given those.
_PARTS = "sum(whole_part{arguments}){clauses}, sum(decimal_part{arguments}){clauses}"
_WINDOWED = {
    "sum": f"from_parts({_PARTS})",
    "total": f"coalesce(1.0 * from_parts({_PARTS}), 0.0)",
    "avg": f"mean_of_parts({_PARTS}, count(whole_part{{arguments}}){{clauses}})",
}


def without_noise(number: float) -> float:
    """What decimal arithmetic would have given: 100.1 - 100 is 0.1, not 0.09999999999999432."""
    if float(f"{number:.12g}") == number:
        return number
    rounded = round(number, 6)
    return rounded if abs(number - rounded) <= 1e-9 + 4 * math.ulp(number) else number


class ExactSums:
    """Adds its functions to a database, and rewrites a query to call them."""

    def __init__(self, database: sqlite3.Connection) -> None:
        # SQLite only reports that a function failed, so the value at fault is kept here.
        self.no_number: str | None = None
        self._originals: dict[str, str] = {}
        database.create_aggregate("exact_sum", 1, lambda: _Sum(self))  # type: ignore[arg-type,return-value]
        database.create_aggregate("exact_avg", 1, lambda: _Mean(self))  # type: ignore[arg-type,return-value]
        database.create_function("whole_part", 1, self._whole_part)
        database.create_function("decimal_part", 1, self._decimal_part)
        database.create_function("from_parts", 2, _from_parts)
        database.create_function("mean_of_parts", 3, _mean_of_parts)

    def rewritten(self, tokens: list[Token]) -> str:
        """For the tokens of a query that compiles."""
        parts, at = [], 0
        while at < len(tokens):
            token = tokens[at]
            if not _starts_a_sum(tokens, at):
                parts.append(token.blank + token.strict)
                at += 1
                continue
            clauses = after_brackets(tokens, at + 1)
            end, is_windowed = _end_of_clauses(tokens, clauses)
            call = (_WINDOWED if is_windowed else _PLAIN)[caseless(token.unquoted)].format(
                arguments=self.rewritten(tokens[at + 1 : clauses]),
                clauses=self.rewritten(tokens[clauses:end]),
            )
            if len(call) > _LONGEST_REWRITE:
                raise MemoryError
            self._originals[call] = token.strict + joined(tokens[at + 1 : end])
            parts.append(f"{token.blank} {call}")
            at = end
        return "".join(parts)

    def undone(self, column: str) -> str:
        for call in sorted(self._originals, key=len, reverse=True):
            column = column.replace(f" {call}", self._originals[call]).replace(call, self._originals[call])
        return column

    def number(self, value: Number | str | bytes | None) -> Decimal | None:
        if value is None or value == "":
            return None
        if isinstance(value, int):
            return Decimal(value)
        if isinstance(value, float) and math.isfinite(value):
            return Decimal(repr(without_noise(value)))
        if isinstance(value, str) and value.removeprefix("-").replace(".", "", 1).isdecimal():
            return Decimal(value)
        self.no_number = str(value)[:40]
        raise ValueError

    def _whole_part(self, value: Number | str | None) -> int | None:
        return None if (number := self.number(value)) is None else int(number)

    def _decimal_part(self, value: Number | str | None) -> int | None:
        number = self.number(value)
        return None if number is None else round(_EXACT.remainder(number, 1).scaleb(_WINDOW_DECIMALS))


class _Sum:
    def __init__(self, sums: ExactSums) -> None:
        self.read = sums.number
        self.total, self.count, self.has_floats = Decimal(0), 0, False

    def step(self, value: Number | str | None) -> None:
        if (number := self.read(value)) is not None:
            self.total = _EXACT.add(self.total, number)
            self.count += 1
            self.has_floats |= not isinstance(value, int)

    def finalize(self) -> Number | None:
        if not self.count:
            return None
        return float(self.total) if self.has_floats or abs(self.total) > LARGEST_INTEGER else int(self.total)


class _Mean(_Sum):
    def finalize(self) -> float | None:
        return float(self.total / self.count) if self.count else None


def _from_parts(whole: int | None, decimals: int) -> float | None:
    return _mean_of_parts(whole, decimals, 1)


def _mean_of_parts(whole: int | None, decimals: int, count: int) -> float | None:
    return None if whole is None else float((whole + Decimal(decimals).scaleb(-_WINDOW_DECIMALS)) / count)


def _starts_a_sum(tokens: list[Token], at: int) -> bool:
    if caseless(tokens[at].unquoted) not in _PLAIN or words_at(tokens, at + 1, 1) != ["("]:
        return False
    # “WITH total(n) AS (…)” names a table.
    following = words_at(tokens, after_brackets(tokens, at + 1), 2)
    return following not in (["as", "("], ["as", "not"], ["as", "materialized"])


def _end_of_clauses(tokens: list[Token], at: int) -> tuple[int, bool]:
    """Where FILTER and OVER end, and whether there is an OVER."""
    if words_at(tokens, at, 2) == ["filter", "("]:
        at = after_brackets(tokens, at + 1)
    if words_at(tokens, at, 1) == ["over"]:
        return after_brackets(tokens, at + 1), True
    return at, False
