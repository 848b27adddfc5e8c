"""Give a column one type, judged on all its cells. The few cells that do not fit stay text, and are named."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from typing import TypeVar

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from office.tables import header_words
from office.tables.cells import Amount, Cell, Table, Text, Verbatim, cell_text
from office.tables.dates import is_date, read_date, read_time, spelled_out
from office.tables.kinds import Kind, is_amount, kind_of
from office.tables.numbers import CURRENCY, SHORTENED, currency_code, read_number, usual_decimal_mark
from office.tables.regions import Habits, habits_of

Value = str | bool | int | float | None
T = TypeVar("T")

_BOOLEANS = dict.fromkeys(["true", "vrai", "yes", "oui"], True) | dict.fromkeys(
    ["false", "faux", "no", "non"], False
)
_FORMULA_ERROR = re.compile(
    r"#(?:N/A|(?:DIV/0|REF|VALUE|VALEUR|NUM|NOMBRE|NULL?|SPILL|CALC)!|(?:NAME|NOM)\?)"
)
# Excel shortens a number from its twelfth digit on, and LibreOffice from its sixteenth, as in E+018.
_SHORTENED_ID = re.compile(r"\d(?:[.,]\d{1,5})?E\+(?:1[1-9]|[2-9]\d)|\d(?:[.,]\d+)?E\+0[1-9]\d")
_YEAR_AND_RANK = re.compile(r"(?:19|20)\d\d\.\d+")
_NAMED_CURRENCY = re.compile(rf"(?<![A-Za-z]){CURRENCY}(?![A-Za-z])")
_LINES_NAMED = 5
_TEXTS_LOOKED_AT = 20


@dataclass(slots=True)
class Column:
    """`values` and `currencies` have one item for each of the table's rows, None where there is none.

    Values are fit for JSON: dates and times are ISO text. `problems` maps a line to why its row must be
    refused. `notice` is a sentence for whoever imports, when something was assumed or left as text.
    """

    kind: Kind
    values: list[Value]
    currencies: list[str | None]
    problems: dict[int, str] = field(default_factory=dict)
    notice: str = ""


@dataclass(slots=True)
class _Typing:
    by_text: dict[str, Value]
    signs: dict[str, str] = field(default_factory=dict)
    assumed_for: str = ""


def type_column(table: Table, index: int, *, region: str, expected: str = "") -> Column:
    """Type `table.headers[index]`. The region (ISO 3166) settles only what the column leaves open.

    `expected` is "number" or "date" where the column goes to a field that is known to hold those.
    """
    header = table.headers[index]
    problems = {row.line: problem for row in table.rows if (problem := _problem(row.cells[index], header))}
    cells = ["" if row.problem or row.line in problems else row.cells[index] for row in table.rows]
    if header_words.names_phones(header) or header_words.names_codes(header):
        column = _code_column(table, header, cells, region)
    else:
        column = _typed(table, header, cells, habits_of(region), expected or _kind_named(header))
    column.problems |= problems
    return column


def read_boolean(text: str) -> bool | None:
    return _BOOLEANS.get(text.lower())


def shortened_problem(header: str) -> str:
    return _(
        "A spreadsheet shortened the number in “%(column)s” (as in 6,4E+08), and its last digits are lost. "
        "Format the column as text and type it again."
    ) % {"column": header}


def _problem(cell: Cell, header: str) -> str:
    if not isinstance(cell, str) or isinstance(cell, Verbatim):
        return ""
    if _FORMULA_ERROR.fullmatch(cell):
        problem = _("A formula in “%(column)s” gives an error. Correct it, or empty the cell.")
        return problem % {"column": header}
    return shortened_problem(header) if _SHORTENED_ID.fullmatch(cell) else ""


def _kind_named(header: str) -> str:
    return (
        "date" if header_words.names_dates(header) else "number" if header_words.names_money(header) else ""
    )


def _typed(table: Table, header: str, cells: list[Cell], habits: Habits, expected: str) -> Column:
    if expected == "date" or not table.has_header:
        cells = _numbers_as_dates(cells, is_expected=expected == "date")
    column = Column("text", [cell_text(cell) or None for cell in cells], [None] * len(cells))
    distinct = _distinct([cell for cell in cells if cell != ""])
    if not expected and all(_kind(cell) == "text" for cell in islice(distinct, _TEXTS_LOOKED_AT)):
        return column
    kinds = {(type(cell), cell): _kind(cell) for cell in _distinct(cells)}
    found = [kinds[type(cell), cell] for cell in cells]
    kind = _main_kind(header, cells, found, expected)
    texts = [cell for (_type, cell), each in kinds.items() if each == kind and isinstance(cell, str)]
    if kind == "text":
        return column
    if (typing := _read_as(kind, texts, habits)) is None:
        notice = _("The column “%(column)s” was kept as text: some dates start with the day, some the month.")
        column.notice = notice % {"column": header}
        return column

    column.kind, zone = kind, header_words.zone_named(header) if kind == "date" else ""
    usual_sign = _sign_named(f"{header} {table.units.get(header, '')}", habits) if kind == "number" else ""
    for at, cell in enumerate(cells):
        if found[at] == kind:
            value = typing.by_text[cell] if isinstance(cell, str) else _native_value(cell)
            column.values[at] = _in_zone(str(value), zone) if zone else value
            sign = cell.sign if isinstance(cell, Amount) else typing.signs.get(cell_text(cell)) or usual_sign
            column.currencies[at] = currency_code(sign, habits) if sign else None
    misfits = [row.line for row, each in zip(table.rows, found, strict=True) if each not in (kind, None)]
    column.notice = " ".join(_notices(header, typing, misfits))
    return column


def _distinct(cells: list[Cell]) -> Iterable[Cell]:
    """To Python 1 and true are equal, and so are a text and the same text marked as such."""
    return {(type(cell), cell): cell for cell in cells}.values()


def _kind(cell: Cell) -> Kind | None:
    if isinstance(cell, Verbatim) and cell:
        return "text"
    return "boolean" if type(cell) is str and read_boolean(cell) is not None else kind_of(cell)


def _main_kind(header: str, cells: list[Cell], found: list[Kind | None], expected: str) -> Kind:
    counts = Counter(filter(None, found))
    if not counts:
        return "text"
    kind: Kind = "date" if counts["date"] >= counts["number"] else "number"
    if not (2 * counts[kind] > counts.total() or (kind == expected and counts[kind])):
        (kind, *others) = counts
        return "text" if others or any(isinstance(cell, Text) for cell in cells) else kind
    if kind == "number" and expected != "number" and _are_codes(header, cells, found):
        return "text"
    return kind


def _are_codes(header: str, cells: list[Cell], found: list[Kind | None]) -> bool:
    """Whether a column that reads as numbers would lose something by it."""
    numbers = [cell for cell, kind in zip(cells, found, strict=True) if kind == "number"]
    written = {cell for cell in numbers if isinstance(cell, str)}
    readings = {text: reading for text in written if (reading := read_number(text))}
    if any(isinstance(cell, Amount) for cell in numbers) or any(each.sign for each in readings.values()):
        return False
    if 2 * sum(isinstance(cell, Text) for cell in numbers) > len(numbers):
        return True
    if written and all(map(_YEAR_AND_RANK.fullmatch, map(cell_text, numbers))):
        # Amounts would have two decimals.
        return any(len(text.partition(".")[2]) != 2 for text in written) or header_words.names_references(
            header
        )
    if any(map(is_amount, _distinct(numbers))):
        return bool(written) and header_words.names_references(header)
    odd = (cell_text(cell) for cell, kind in zip(cells, found, strict=True) if kind not in ("number", None))
    return any(character.isdecimal() for text in odd for character in text)  # 01400, or 12 bis


def _numbers_as_dates(cells: list[Cell], *, is_expected: bool) -> list[Cell]:
    """In a column with no name, only 20270131 is plain enough."""
    texts = {cell_text(cell) for cell in cells if cell != "" and not isinstance(cell, Verbatim)}
    dates = {text: day for text in texts if (day := spelled_out(text)) != text and is_date(day)}
    if not is_expected and not all(text in dates and text[:4] == dates[text][:4] for text in texts):
        return cells
    if any(is_amount(text) and text not in dates for text in texts):
        return cells
    return [cell if isinstance(cell, Verbatim) else dates.get(cell_text(cell), cell) for cell in cells]


def _sign_named(label: str, habits: Habits) -> str:
    """The currency of “Price ($)”, where it is not the region's own: a field's name won't keep the sign."""
    named = _NAMED_CURRENCY.search(label)
    return named[0] if named and currency_code(named[0], habits) != habits.currency else ""


def _in_zone(moment: str, zone: str) -> str:
    return moment + zone if "T" in moment and not datetime.fromisoformat(moment).tzinfo else moment


def _notices(header: str, typing: _Typing, misfits: list[int]) -> Iterable[str]:
    if example := typing.assumed_for:
        notice = _("In the column “%(column)s”, %(text)s was read as %(value)s. Check that this is right.")
        value = typing.by_text[example]
        # Only the month's name shows which figure was taken for the day.
        worded = date_format(datetime.fromisoformat(value)) if isinstance(value, str) else value
        yield notice % {"column": header, "text": example, "value": worded}
    if len(misfits) == 1:
        notice = _("In the column “%(column)s”, line %(line)d holds no number or date, and stays text.")
        yield notice % {"column": header, "line": misfits[0]}
    elif misfits:
        lines = ", ".join(map(str, misfits[:_LINES_NAMED])) + "…" * (len(misfits) > _LINES_NAMED)
        notice = _("In the column “%(column)s”, lines %(lines)s hold no number or date, and stay text.")
        yield notice % {"column": header, "lines": lines}


def _code_column(table: Table, header: str, cells: list[Cell], region: str) -> Column:
    """Postcodes, phones and the like are text, even when none starts with a zero."""
    texts = [cell_text(cell) for cell in cells]
    problems = {
        row.line: shortened_problem(header)
        for row, text in zip(table.rows, texts, strict=True)
        if "+" in text and SHORTENED.fullmatch(text)
    }
    if header_words.names_phones(header):
        texts = [_with_leading_zero(text, region) for text in texts]
    return Column("text", [text or None for text in texts], [None] * len(texts), problems)


def _with_leading_zero(text: str, region: str) -> str:
    if not re.fullmatch(r"[1-9][0-9]{7,9}", text):
        return text
    import phonenumbers

    number = phonenumbers.PhoneNumber(phonenumbers.country_code_for_region(region.upper()), int(text))
    national = phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.NATIONAL)
    return f"0{text}" if national.startswith("0") and phonenumbers.is_possible_number(number) else text


def _read_as(kind: Kind, texts: list[str], habits: Habits) -> _Typing | None:
    if kind == "number":
        return _as_numbers(texts, habits)
    if kind == "date":
        return _as_dates(texts, habits) if texts else _Typing({})
    return _Typing({text: read_time(text) if kind == "time" else read_boolean(text) for text in texts})


def _read_all(texts: list[str], read: Callable[[str], T | None]) -> dict[str, T]:
    """Empty unless every text can be read."""
    values = {}
    for text in texts:
        if (value := read(text)) is None:
            return {}
        values[text] = value
    return values


def _as_numbers(texts: list[str], habits: Habits) -> _Typing:
    readings = _read_all(texts, read_number)
    marks_seen = {
        mark for r in readings.values() if len(r.by_decimal_mark) == 1 for mark in r.by_decimal_mark
    }
    typing = _Typing({}, {text: reading.sign for text, reading in readings.items()})
    # Three decimals would not be padded with zeros ("1,200") in a column that also has "3".
    has_whole = any(text.isdecimal() for text in texts)
    padded = [text for text, r in readings.items() if r.is_ambiguous and text.endswith("0") and has_whole]
    for text, reading in readings.items():
        if not reading.is_ambiguous:
            (mark, *_others) = reading.by_decimal_mark
        elif len(marks_seen) == 1:
            (mark,) = marks_seen
        else:
            mark = ("." if "," in text else ",") if padded else usual_decimal_mark(text, reading, habits)
            typing.assumed_for = typing.assumed_for or text
        typing.by_text[text] = reading.by_decimal_mark[mark]
    return typing


def _as_dates(texts: list[str], habits: Habits) -> _Typing | None:
    usual = _read_all(texts, lambda text: read_date(text, day_first=habits.day_first))
    other = _read_all(texts, lambda text: read_date(text, day_first=not habits.day_first))
    assumed_for = next((text for text in usual if other and usual[text] != other[text]), "")
    return _Typing(dict(usual or other), assumed_for=assumed_for) if usual or other else None


def _native_value(cell: Cell) -> Value:
    if isinstance(cell, Amount):
        return cell.number
    return cell if isinstance(cell, int | float) else cell_text(cell)
