"""Finds the record that a row was before someone edited it, in a running file that has no ids.

Only a record that no row matched is considered, and only where other rows did match: in next month's file,
a row that is much like an old record is simply a new one.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from uuid import UUID

from office.tables.header_words import names_references
from records.models import Data, Record
from records.transfer.destination import Destination
from records.transfer.erased import has_a_mark, was_erased
from records.transfer.rows import RecordRow, canonical
from records.values import looks_like_a_date

_FEWEST_FIELDS = 3
_names_references = lru_cache(maxsize=1024)(names_references)


def edited_records(
    rows: Sequence[RecordRow], destination: Destination, lines: Mapping[UUID | str, int], *, region: str
) -> dict[int, Record]:
    """By line, among `rows`, which match no record. `lines` has the line of each record that one did."""
    rows = [row for row in rows if not (row.id or row.key)]
    if not (rows and (missing := _missing(destination, lines))):
        return {}
    records = sorted(destination.known.values(), key=lambda record: record.serial)
    hemmed_in = _hemmed_in(records, lines)
    found: dict[int, Record] = {}
    for row, record in _with_the_same_reference(rows, records, missing):
        differing = _differing(row, record, region)
        if 2 * len(differing) < len(row.data) and not _is_of_another_day(row, record, differing):
            found[row.line] = record
    for row, record in _in_the_same_place(rows, records, lines):
        differing = _differing(row, record, region)
        # A row with a reference of its own is another record.
        is_a_correction = len(differing) == 1 and not names_references(differing[0])
        is_telling = len(record.data) >= _FEWEST_FIELDS and not was_erased(record)
        # Next month's rent also differs by its date alone, and may fall next to where last month's was.
        is_sure = (row.line, record.id) in hemmed_in or not _is_of_another_day(row, record, differing)
        if is_a_correction and is_telling and is_sure:
            found.setdefault(row.line, record)
    first_lines = {record: line for line, record in reversed(found.items())}
    return {line: record for record, line in first_lines.items()}


def possible_doubles(
    rows: Sequence[RecordRow], destination: Destination, lines: Mapping[UUID | str, int]
) -> list[int]:
    """The lines, among these new rows, that are one cell away from a record that the file lacks."""
    rows = [row for row in rows if not (row.id or row.key)]
    missing = _missing(destination, lines) if rows else []
    stored = {mark for record in missing for mark in _marks(record.data)}
    return [row.line for row in rows if stored and not stored.isdisjoint(_marks(row.data))]


def _missing(destination: Destination, lines: Mapping[UUID | str, int]) -> list[Record]:
    missing = [record for record in destination.known.values() if record.id not in lines]
    return missing if len(missing) < len(destination.known) else []


def _marks(data: Data) -> set[int]:
    """A hash of the whole, and of what is left without each field but a reference."""
    hashes = {name: hash((name, canonical(value))) for name, value in data.items()}
    whole = sum(hashes.values())
    return {whole, *(whole - each for name, each in hashes.items() if not _names_references(name))} - {0}


def _hemmed_in(records: list[Record], lines: Mapping[UUID | str, int]) -> set[tuple[int, UUID]]:
    """Each record with the one line that both its neighbours leave it, or its only neighbour does."""
    places = set()
    for index, record in enumerate(records):
        neighbours = [(records[index + side], side) for side in (-1, 1) if 0 <= index + side < len(records)]
        meant = {lines[each.id] - side if each.id in lines else 0 for each, side in neighbours}
        if len(meant) == 1:
            places.add((meant.pop(), record.id))
    return places


def _with_the_same_reference(
    rows: Sequence[RecordRow], records: list[Record], missing: list[Record]
) -> list[tuple[RecordRow, Record]]:
    """Such as an invoice's number, where one record alone and one row alone have it."""
    pairs = []
    for name in filter(names_references, dict.fromkeys(name for row in rows for name in row.data)):
        stored = Counter(str(record.data[name]) for record in records if name in record.data)
        given = Counter(str(row.data[name]) for row in rows if name in row.data)
        holders = {str(record.data[name]): record for record in missing if name in record.data}
        pairs += [
            (row, holders[text])
            for row in rows
            if (text := str(row.data.get(name))) in holders and stored[text] == given[text] == 1
        ]
    return pairs


def _in_the_same_place(
    rows: Sequence[RecordRow], records: list[Record], lines: Mapping[UUID | str, int]
) -> list[tuple[RecordRow, Record]]:
    """Records keep the order of their rows, so a matched neighbour tells where one stood."""
    by_line = {row.line: row for row in rows}
    pairs = []
    for step, ordered in [(1, records), (-1, records[::-1])]:
        line = None
        for record in ordered:
            line = lines.get(record.id, line and line + step)
            if line in by_line and record.id not in lines:
                pairs.append((by_line[line], record))
    return pairs


def _differing(row: RecordRow, record: Record, region: str) -> list[str]:
    return [
        name
        for name in dict.fromkeys([*row.cells, *row.data])
        if not row.says(name, record.data.get(name), region=region) and not has_a_mark(record.data.get(name))
    ]


def _is_of_another_day(row: RecordRow, record: Record, differing: list[str]) -> bool:
    """A date that is filled in later, such as that of the payment, doesn't tell."""
    return any(looks_like_a_date(record.data.get(name)) and name in row.data for name in differing)
