"""Finds the record that a row with neither id nor key already became."""

from collections import defaultdict, deque
from collections.abc import Container
from uuid import UUID

from office.tables import cell_text
from records.models import Data, Record
from records.transfer.destination import Destination
from records.transfer.rows import RecordRow, canonical

Likeness = tuple[str, frozenset[tuple[str, str]]]


class Twins:
    """Each record stands for one row, so two identical rows need two records."""

    def __init__(self, destination: Destination) -> None:
        self.current: dict[Likeness, deque[Record]] = defaultdict(deque)
        self.original: dict[Likeness, deque[Record]] = defaultdict(deque)
        for record in destination.by_id.values():
            _index(self.current, record, record.data)
        edited = [record.id for record in destination.by_id.values() if record.version > 1]
        firsts = Record.history.filter(id__in=edited, version=1, purged=False)
        for id, data in firsts.values_list("id", "data"):
            _index(self.original, destination.by_id[id], data)

    def same_now(self, row: RecordRow, taken: Container[UUID | str]) -> Record | None:
        return _find(self.current, row, taken)

    def same_at_first(self, row: RecordRow, taken: Container[UUID | str]) -> Record | None:
        return _find(self.original, row, taken)


def _index(index: dict[Likeness, deque[Record]], record: Record, data: Data) -> None:
    for person in {"", str(record.person_id or "")}:
        index[_likeness(data, person)].append(record)


def _find(
    index: dict[Likeness, deque[Record]], row: RecordRow, taken: Container[UUID | str]
) -> Record | None:
    # Also as it was typed, since an earlier state of the file may have left a column as text.
    for data in (row.data, {name: cell_text(cell) for name, cell in row.cells.items()}):
        candidates = index.get(_likeness(data, row.person or ""))
        while candidates:
            if (record := candidates.popleft()).id not in taken:
                return record
    return None


def _likeness(data: Data, person: str) -> Likeness:
    return person, frozenset(
        (name, value if isinstance(value, str) else canonical(value))
        for name, value in data.items()
        if value not in (None, "")
    )
