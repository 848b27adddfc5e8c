"""Find the rows that are no records: totals, balances, and headings between the rows.

A word is never enough: Total is also a petrol station, and a “solde” the rest of an invoice. It takes
arithmetic, or a row with no date among rows that have one. Where the evidence is half there, the row is
refused with the reason.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise

from django.utils.translation import gettext as _

from office.tables.cells import Cell, Row, cell_text, plain_words
from office.tables.header_words import names_codes, names_dates, names_phones, names_references
from office.tables.kinds import has_values, kind_of, value_columns
from office.tables.numbers import read_number

_TOTAL = re.compile(
    r"\b(?:sub|sous|sub-)?tota(?:ls?|ux|le|les|al)\b|\b(?:somme|sum|suma|cumul|gesamt\w*|\w*summe)\b", re.I
)
_BALANCE = re.compile(r"\bsolde\b|\bbalance\b|saldo\b|kontostand|\bforward\b|\b[aà] nouveau\b", re.I)
# What only a statement says, once its dates and figures are taken off.
_STATED_BALANCE = re.compile(
    r"(?:ancien|nouveau) solde\b.*|(?:report )?a nouveau"
    r"|solde (?:initial|final|precedent|crediteur|debiteur|comptable|intermediaire|reporte|au"
    r"|(?:en|de) (?:debut|fin)|d ouverture|de cloture|de depart)(?: (?:au|de|du|periode|mois|journee))*"
    r"|(?:opening|closing|previous|new|starting|beginning|ending|start|end|final) balance(?: as| of| at| on)*"
    r"|(?:balance )?(?:brought|carried) forward|balance (?:[bc] [fd]|forward|as of|as at|on)"
    r"|saldo (?:inicial|iniziale|final|finale|anterior)|(?:anfangs|begin|end|eind|schluss)saldo"
    r"|(?:alter|neuer) (?:kontostand|saldo)"
)
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_TOLERANCE = 0.015
_MOST_COLUMNS = 30
_MOST_LEVELS = 40

# By column, the sums of all its figures, of the positive ones and of the negative ones.
_Sums = dict[int, tuple[float, float, float]]


def without_sums(headers: Sequence[str], rows: list[Row]) -> tuple[list[Row], list[str]]:
    """The other rows, and a notice for each that was left out. A doubtful row gets a `problem`."""
    if any(_UUID.fullmatch(cell_text(row.cells[0])) for row in rows[:1]) and "version" in headers:
        return rows, []  # Classeur's own export
    sheet = _Sheet(headers, rows)
    if sheet.amount_columns:
        sheet.find_headings()
        sheet.find_balances()
        sheet.find_totals()
        sheet.find_unnamed_balances()
    notices = [notice % {"line": rows[at].line} for at, notice in sorted(sheet.left_out.items())]
    return [row for at, row in enumerate(rows) if at not in sheet.left_out], notices


class _Sheet:
    def __init__(self, headers: Sequence[str], rows: list[Row]) -> None:
        self.rows = rows
        self.left_out: dict[int, str] = {}
        labels = [" ".join(cell for cell in row.cells if isinstance(cell, str)) for row in rows]
        self.says_total = {at for at, label in enumerate(labels) if _TOTAL.search(label)}
        self.says_balance = {at for at, label in enumerate(labels) if _BALANCE.search(label)}
        named = self.says_total | self.says_balance
        plain = [row for at, row in enumerate(rows) if at not in named] or rows
        columns = value_columns(plain)
        dates = [index for index, kind in columns.items() if kind == "date" or names_dates(headers[index])]
        self.amount_columns = [
            index for index in columns if index not in dates and not _names_no_amount(headers[index])
        ][:_MOST_COLUMNS]
        self.date_columns = [i for i in dates if 2 * sum(row.cells[i] != "" for row in plain) >= len(plain)]
        self.usual_width = sorted(row.filled for row in plain)[len(plain) // 2] if plain else 0

    @cached_property
    def amounts(self) -> dict[int, list[float]]:
        return {index: _numbers([row.cells[index] for row in self.rows]) for index in self.amount_columns}

    @cached_property
    def movements(self) -> list[list[float]]:
        """Each column, and each two that may be debit and credit as one."""
        pairs = [
            [credit - abs(debit) for debit, credit in zip(*pair, strict=True)]
            for pair in pairwise(self.amounts.values())
            if sum(all(both) for both in zip(*pair, strict=True)) <= len(self.says_total)
        ]
        return [*self.amounts.values(), *pairs]

    def is_undated(self, at: int) -> bool:
        cells = [self.rows[at].cells[index] for index in self.date_columns]
        return bool(cells) and all(cell == "" or _is_a_label(cell) for cell in cells)

    def is_bare(self, at: int) -> bool:
        return self.is_undated(at) if self.date_columns else self.rows[at].filled < self.usual_width

    def find_headings(self) -> None:
        for at, row in enumerate(self.rows):
            is_in_dates = row.filled == 1 and any(row.cells[index] != "" for index in self.date_columns)
            if is_in_dates and not row.problem and not has_values(row):
                self.left_out[at] = _("Line %(line)d is a heading or a note, and was left out.")

    def find_balances(self) -> None:
        found = {at for pair in pairwise(sorted(self.says_balance)) if self._carries(*pair) for at in pair}
        for at in self.says_balance - found:
            row = self.rows[at]
            is_stated = any(_states_a_balance(cell) for cell in row.cells)
            is_in_dates = any(_BALANCE.search(cell_text(row.cells[index])) for index in self.date_columns)
            is_set_apart = self.is_undated(at) and self._is_called_a_balance(at)
            if is_in_dates or is_set_apart or (is_stated and self._is_a_statement):
                found.add(at)
            elif is_stated:
                row.problem = row.problem or may_be_a_balance()
        self.left_out |= dict.fromkeys(found, _("Line %(line)d is a balance, and was left out."))

    def find_unnamed_balances(self) -> None:
        """In any language: the first figure and the movements make the last, which chance hardly does."""
        kept = [at for at in range(len(self.rows)) if at not in self.left_out]
        if len(kept) < 4 or not self.date_columns:
            return
        for values in self.movements:
            first, *between, last = (values[at] for at in kept)
            moved, sizes = sum(between), set(map(abs, between))
            is_telling = min(between) < 0 < max(between) and sizes.isdisjoint({abs(first), abs(last)})
            if first and last and is_telling and not _same(moved, 0) and _same(abs(last - first), abs(moved)):
                for at in (kept[0], kept[-1]):
                    self.rows[at].problem = self.rows[at].problem or may_be_a_balance()

    def find_totals(self) -> None:
        places = (at for at in range(len(self.rows)) if at not in self.left_out)
        suspects = {at for at in places if at in self.says_total or self.is_bare(at)}
        if not suspects:
            return
        sums = set(self._sums_above(suspects))
        if 0 in self.says_total and self._sums_the_rest(sums):
            sums.add(0)
        is_a_pattern = len(sums) > 1 and all(at in sums for at in suspects if self.is_bare(at))
        for at in suspects:
            row = self.rows[at]
            has_no_label = not any(map(_is_a_label, row.cells))
            if at in sums and (at in self.says_total or has_no_label or (is_a_pattern and self.date_columns)):
                self.left_out[at] = _("Line %(line)d adds up the others, and was left out.")
            elif at in sums or (self.is_undated(at) and self._is_called_a_total(at)):
                row.problem = row.problem or _(
                    "This row may be a total. If it is, delete it; if it is a record, fill its empty cells."
                )

    def _sums_above(self, suspects: set[int]) -> Iterator[int]:
        """The suspects that add up the rows since the top or an earlier total."""
        running: _Sums = dict.fromkeys(self.amounts, (0.0, 0.0, 0.0))
        starts, count = [(0, running)], 0
        for at in (at for at in range(len(self.rows)) if at not in self.left_out):
            figures = {index: values[at] for index, values in self.amounts.items()}
            if at in suspects and self._adds_up(at, running, count, starts):
                yield at
                starts = [starts[0], *starts[1:][-_MOST_LEVELS:], (count, running)]
            elif not (at in self.says_total and self.is_bare(at)):
                count += 1
                running = {
                    index: (
                        every + figures[index],
                        up + max(figures[index], 0),
                        down + min(figures[index], 0),
                    )
                    for index, (every, up, down) in running.items()
                }

    def _adds_up(self, at: int, running: _Sums, count: int, starts: list[tuple[int, _Sums]]) -> bool:
        figures = {index: values[at] for index, values in self.amounts.items() if values[at]}
        is_named, is_bare = at in self.says_total, self.is_bare(at)
        if not figures or not (is_bare or self._is_called_a_total(at)):
            return False
        if not (is_named or self._could_be_an_unnamed_total(self.rows[at])):
            return False
        fewest = 1 if (is_named and is_bare) or len(starts) > 1 else 2
        sides = range(3 if is_named and is_bare else 1)
        for before, earlier in reversed(starts):
            fits = [
                any(_same(abs(figure), abs(running[index][side] - earlier[index][side])) for side in sides)
                for index, figure in figures.items()
            ]
            if count - before >= fewest and (any(fits) if is_named else all(fits)):
                return True
        return False

    def _could_be_an_unnamed_total(self, row: Row) -> bool:
        """An unpaid invoice may lack its date, but has all the rest."""
        labels = sum(map(_is_a_label, row.cells))
        return labels <= 1 if self.date_columns else row.cells[0] == ""

    def _sums_the_rest(self, totals: set[int]) -> bool:
        rest = [at for at in range(1, len(self.rows)) if at not in totals and at not in self.left_out]
        return len(rest) > 1 and any(
            values[0] and _same(values[0], sum(values[at] for at in rest)) for values in self.amounts.values()
        )

    def _is_called_a_total(self, at: int) -> bool:
        """The word starts a cell, or comes second as in “Grand total”."""
        texts = (" ".join(cell.split()[:2]) for cell in self.rows[at].cells if isinstance(cell, str))
        return any(map(_TOTAL.search, texts))

    def _is_called_a_balance(self, at: int) -> bool:
        """By a statement's own phrase, or by the word alone."""
        texts = [cell for cell in self.rows[at].cells if isinstance(cell, str)]
        return any(_states_a_balance(text) or _BALANCE.fullmatch(text) for text in texts)

    def _carries(self, first: int, last: int) -> bool:
        """Whether the movements between two rows lead from one's figure to the other's."""
        for values, before in zip(self.movements, self._moved_before, strict=True):
            moved = before[last] - before[first + 1]
            is_plain = not _same(moved, 0) and values[first] and values[last]
            if is_plain and _same(abs(values[last] - values[first]), abs(moved)):
                return self._is_a_statement or any(map(self._is_called_a_balance, (first, last)))
        return False

    @cached_property
    def _moved_before(self) -> list[list[float]]:
        totals = {at for at in self.says_total if self.is_bare(at)}
        return [
            [0, *accumulate(0 if at in totals else value for at, value in enumerate(values))]
            for values in self.movements
        ]

    @cached_property
    def _is_a_statement(self) -> bool:
        return any(min(values) < 0 for values in self.movements)


def may_be_a_balance() -> str:
    return _("This row may be a balance. If it is, delete it; if it is a record, add it by hand.")


def _names_no_amount(header: str) -> bool:
    return names_codes(header) or names_phones(header) or names_references(header)


def _is_a_label(cell: Cell) -> bool:
    return kind_of(cell) == "text"


def _states_a_balance(cell: Cell) -> bool:
    words = [word for word in plain_words(cell_text(cell)).split() if not word.isdecimal()]
    return bool(_STATED_BALANCE.fullmatch(" ".join(words)))


def _same(one: float, other: float) -> bool:
    return abs(one - other) < _TOLERANCE


def _numbers(cells: list[Cell]) -> list[float]:
    """0 where there is none. “1,234” takes the decimal mark that the rest of its column has."""
    readings = {text: read_number(text) for text in set(map(cell_text, cells))}
    known = {text: reading.by_decimal_mark for text, reading in readings.items() if reading}
    mark = next((mark for values in known.values() if len(values) == 1 for mark in values), "")
    numbers = {text: values.get(mark, max(values.values(), key=abs)) for text, values in known.items()}
    return [numbers.get(cell_text(cell), 0) for cell in cells]
