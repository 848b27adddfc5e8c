"""Give a column one type, judged on all its cells. If one cell does not fit, the column stays text."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from typing import Literal, TypeVar

from django.utils.translation import gettext as _

from office.tables.cells import Amount, Cell, Row, Table, Verbatim, cell_text, plain_words
from office.tables.dates import read_date, read_time
from office.tables.numbers import SHORTENED, currency_code, read_number, usual_decimal_mark
from office.tables.regions import Habits, habits_of

Kind = Literal["text", "number", "date", "time", "boolean"]
Value = str | bool | int | float | None
T = TypeVar("T")

_BOOLEANS = dict.fromkeys(["true", "vrai", "yes", "oui"], True) | dict.fromkeys(
    ["false", "faux", "no", "non"], False
)
_PHONE_HEADER = re.compile(
    r"(?:(?:numero|no|n) (?:de )?)?(?:tel|telephone|phone|mobile|portable|gsm|fax)\b.*|.* phone"
)
_FORMULA_ERROR = re.compile(
    r"#(?:N/A|(?:DIV/0|REF|VALUE|VALEUR|NUM|NOMBRE|NULL?|SPILL|CALC)!|(?:NAME|NOM)\?)"
)
_SERIAL = re.compile(r"[1-5][0-9]{4}")
_EXCEL_EPOCH = date(1899, 12, 30)
_CODE_HEADER = re.compile(r"\b(?:code|codes|cp|npa|zip|postcode|postal|siret|siren|iban|ean|isbn|sku)\b")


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
    kind: Kind
    by_text: dict[str, Value]
    signs: dict[str, str] = field(default_factory=dict)
    assumed_for: str = ""


def type_column(table: Table, index: int, *, region: str) -> Column:
    """Type `table.headers[index]`. The region (ISO 3166) settles only what the column leaves open."""
    header = table.headers[index]
    errors = {row.line for row in table.rows if _is_formula_error(row.cells[index])}
    cells = ["" if row.problem or row.line in errors else row.cells[index] for row in table.rows]
    column = _typed(table, header, cells, region)
    problem = _("A formula in “%(column)s” gives an error. Correct it, or empty the cell.")
    column.problems |= dict.fromkeys(errors, problem % {"column": header})
    return column


def _is_formula_error(cell: Cell) -> bool:
    return type(cell) is str and bool(_FORMULA_ERROR.fullmatch(cell))


def _typed(table: Table, header: str, cells: list[Cell], region: str) -> Column:
    habits = habits_of(region)
    words = plain_words(header)
    if _PHONE_HEADER.fullmatch(words) or _CODE_HEADER.search(words):
        return _code_column(table, header, cells, region)
    if "date" in words.split():
        cells = _serials_as_dates(cells)
    typing = _find_typing(cells, habits)
    if typing is None:
        notice = _misfit_notice(table, header, cells)
        return Column("text", [cell_text(cell) or None for cell in cells], [None] * len(cells), notice=notice)

    signs = [cell.sign if isinstance(cell, Amount) else typing.signs.get(cell_text(cell)) for cell in cells]
    column = Column(
        typing.kind,
        [typing.by_text.get(cell) if isinstance(cell, str) else _native_value(cell) for cell in cells],
        [currency_code(sign, habits) if sign else None for sign in signs],
    )
    if example := typing.assumed_for:
        notice = _("In the column “%(column)s”, %(text)s was read as %(value)s. Check that this is right.")
        column.notice = notice % {"column": header, "text": example, "value": typing.by_text[example]}
    return column


def type_fitting_cells(table: Table, index: int, *, kind: str, region: str) -> Column:
    """For a column known to hold numbers or dates: a cell that does not fit stays text, but no other."""
    header, texts = table.headers[index], [cell_text(row.cells[index]) for row in table.rows]
    fits = read_number if kind == "number" else _is_date
    rows = [Row(row.line, [text if fits(text) else ""]) for row, text in zip(table.rows, texts, strict=True)]
    column = type_column(Table([header], rows), 0, region=region)
    for position, row in enumerate(rows):
        if texts[position] and not row.filled:
            column.values[position] = texts[position]
            notice = _("In the column “%(column)s”, line %(line)d holds no number or date, and stays text.")
            column.notice = column.notice or notice % {"column": header, "line": row.line}
    return column


def shortened_problem(header: str) -> str:
    return _(
        "A spreadsheet shortened the number in “%(column)s” (as in 6,4E+08), and its last digits are lost. "
        "Format the column as text and type it again."
    ) % {"column": header}


def _code_column(table: Table, header: str, cells: list[Cell], region: str) -> Column:
    """Postcodes, phones and the like are text, even when none starts with a zero."""
    texts = [cell_text(cell) for cell in cells]
    problems = {
        row.line: shortened_problem(header)
        for row, text in zip(table.rows, texts, strict=True)
        if "+" in text and SHORTENED.fullmatch(text)
    }
    if _PHONE_HEADER.fullmatch(plain_words(header)):
        texts = [_with_leading_zero(text, region) for text in texts]
    return Column("text", [text or None for text in texts], [None] * len(texts), problems)


def _with_leading_zero(text: str, region: str) -> str:
    if not re.fullmatch(r"[1-9][0-9]{7,9}", text):
        return text
    import phonenumbers

    number = phonenumbers.PhoneNumber(phonenumbers.country_code_for_region(region.upper()), int(text))
    national = phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.NATIONAL)
    return f"0{text}" if national.startswith("0") and phonenumbers.is_possible_number(number) else text


def _serials_as_dates(cells: list[Cell]) -> list[Cell]:
    """A date that lost its format shows as Excel's count of days: 46418 is 2027-01-31."""
    if not all(cell == "" or _SERIAL.fullmatch(cell_text(cell)) for cell in cells):
        return cells
    return [cell and _EXCEL_EPOCH + timedelta(days=int(cell_text(cell))) for cell in cells]


def _find_typing(cells: list[Cell], habits: Habits) -> _Typing | None:
    native_kinds = {_native_kind(cell) for cell in cells if not isinstance(cell, str)}
    texts = list(dict.fromkeys(cell for cell in cells if isinstance(cell, str) and cell))
    if len(native_kinds) > 1 or any(isinstance(cell, Verbatim) for cell in cells):
        return None
    if not texts:
        return _Typing(native_kinds.pop(), {}) if native_kinds else None
    typing = _as_numbers(texts, habits) or _as_dates(texts, habits) or _as_times(texts) or _as_booleans(texts)
    return typing if typing and native_kinds <= {typing.kind} else None


def _read_all(texts: list[str], read: Callable[[str], T | None]) -> dict[str, T]:
    """Empty unless every text can be read."""
    values = {}
    for text in texts:
        if (value := read(text)) is None:
            return {}
        values[text] = value
    return values


def _as_numbers(texts: list[str], habits: Habits) -> _Typing | None:
    readings = _read_all(texts, read_number)
    marks_seen = {
        mark for r in readings.values() if len(r.by_decimal_mark) == 1 for mark in r.by_decimal_mark
    }
    typing = _Typing("number", {}, {text: reading.sign for text, reading in readings.items()})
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
    return typing if readings else None


def _as_dates(texts: list[str], habits: Habits) -> _Typing | None:
    usual = _read_all(texts, lambda text: read_date(text, day_first=habits.day_first))
    other = _read_all(texts, lambda text: read_date(text, day_first=not habits.day_first))
    assumed_for = next((text for text in usual if other and usual[text] != other[text]), "")
    return _Typing("date", dict(usual or other), assumed_for=assumed_for) if usual or other else None


def _is_date(text: str) -> bool:
    return bool(read_date(text, day_first=True) or read_date(text, day_first=False))


def _as_times(texts: list[str]) -> _Typing | None:
    times = _read_all(texts, read_time)
    return _Typing("time", dict(times)) if times else None


def _as_booleans(texts: list[str]) -> _Typing | None:
    booleans = _read_all(texts, lambda text: _BOOLEANS.get(text.lower()))
    return _Typing("boolean", dict(booleans)) if booleans else None


def _native_kind(cell: Cell) -> Kind:
    match cell:
        case bool():
            return "boolean"
        case date():
            return "date"
        case time():
            return "time"
    return "number"


def _native_value(cell: Cell) -> Value:
    if isinstance(cell, Amount):
        return cell.number
    return cell if isinstance(cell, int | float) else cell_text(cell)


def _misfit_notice(table: Table, header: str, cells: list[Cell]) -> str:
    """Name the cell that kept a column of amounts or dates from being typed."""
    filled = [(row.line, cell_text(c)) for row, c in zip(table.rows, cells, strict=True) if c != ""]
    misfits = []
    for line, text in filled:
        if not (read_number(text) or _is_date(text)):
            misfits.append(line)
            if 3 * len(misfits) > len(filled) or len(misfits) > 100:
                return ""
    notice = _("The column “%(column)s” was kept as text, because line %(line)d holds no number or date.")
    return notice % {"column": header, "line": misfits[0]} if misfits else ""
