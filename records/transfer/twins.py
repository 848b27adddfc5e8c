"""Finds the record that a row with neither id nor key already became."""

from collections import defaultdict, deque
from collections.abc import Container
from functools import cached_property
from itertools import islice
from uuid import UUID

from office.tables import cell_text
from records.models import Data, Record
from records.transfer.destination import Destination
from records.transfer.rows import RecordRow, canonical

Likeness = tuple[str, frozenset[tuple[str, str]]]

_MOST_COMPARED = 100


class Twins:
    """Each record stands for one row, so two identical rows need two records. Archived ones count."""

    def __init__(self, destination: Destination, *, region: str) -> None:
        self.records, self.region = destination.known, region
        self.current: dict[Likeness, deque[Record]] = defaultdict(deque)
        self.original: dict[Likeness, deque[Record]] = defaultdict(deque)
        for record in self.records.values():
            _index(self.current, record, record.data)
        edited = Record.objects.filter(module__in=destination.modules, version__gt=1).values("id")
        for id, data in Record.history.filter(id__in=edited, version=1, purged=False).values_list(
            "id", "data"
        ):
            if id in self.records:
                _index(self.original, self.records[id], data)

    def same_now(self, row: RecordRow, taken: Container[UUID | str]) -> Record | None:
        return _find(self.current, row, taken)

    def same_at_first(self, row: RecordRow, taken: Container[UUID | str]) -> Record | None:
        return _find(self.original, row, taken)

    def same_but_for_spelling(self, row: RecordRow, taken: Container[UUID | str]) -> Record | None:
        """Looked for among the records that share one of the row's two rarest values."""
        if not self._holders or row.person:
            return None
        lists = sorted(filter(None, map(self._holders.get, _likeness(row.data, "")[1])), key=len)
        free = (record for records in lists[:2] for record in records if record.id not in taken)
        return next((record for record in islice(free, _MOST_COMPARED) if self._says(row, record.data)), None)

    def _says(self, row: RecordRow, data: Data) -> bool:
        # An amount that was left as text gave no currency.
        names = [*row.cells, *(name for name in row.data | data if name != "currency" or row.is_json)]
        currencies = {str(each["currency"]) for each in (row.data, data) if "currency" in each}
        return (
            all(row.says(name, data.get(name), region=self.region) for name in names) and len(currencies) < 2
        )

    @cached_property
    def _holders(self) -> dict[tuple[str, str], list[Record]]:
        holders: dict[tuple[str, str], list[Record]] = defaultdict(list)
        for (person, facts), records in self.current.items():
            for fact in () if person else facts:
                holders[fact] += records
        return holders


def _index(index: dict[Likeness, deque[Record]], record: Record, data: Data) -> None:
    for person in {"", str(record.person_id or "")}:
        index[_likeness(data, person)].append(record)


def _find(
    index: dict[Likeness, deque[Record]], row: RecordRow, taken: Container[UUID | str]
) -> Record | None:
    written = {name: cell_text(cell) for name, cell in row.cells.items()}
    # Also as it was typed, since an earlier state of the file may have left a column as text.
    for data in (row.data, written if not row.is_json else row.data | written):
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
