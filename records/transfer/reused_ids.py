"""Some programs number each export from 1, so that one key comes to name two unrelated things."""

import re
from collections.abc import Sequence
from functools import cached_property

from records.models import Record
from records.transfer.destination import Destination
from records.transfer.erased import has_a_mark
from records.transfer.rows import RecordRow, canonical

# 12, F-0012 or 2027/12, but not an id drawn at random.
_COUNTER = re.compile(r"\D{0,12}(?:\d{2,4}\D)?\d{1,6}")
_RECORDS_LOOKED_AT = 200


class KeyClashes:
    def __init__(self, destination: Destination, *, region: str) -> None:
        self.destination, self.region = destination, region

    def ids_restart(self, rows: Sequence[RecordRow]) -> bool:
        """Whether most of the rows whose key is known are about something else than its record."""
        keyed = self.destination.known_keys
        clashes = [self.is_unrelated(row, keyed[row.key]) for row in rows if row.key in keyed and not row.id]
        return 2 * sum(clashes) > len(clashes)

    def is_unrelated(self, row: RecordRow, record: Record) -> bool:
        """An edit leaves most of what tells a record from the others."""
        if row.problem or not _COUNTER.fullmatch(row.key):
            return False
        shared = [name for name in row.data if name in record.data and not has_a_mark(record.data[name])]
        same = {name for name in shared if row.says(name, record.data[name], region=self.region)}
        return len(shared) - len(same) > max(len(same - self._common_fields), 1)

    @cached_property
    def _common_fields(self) -> set[str]:
        """Such as a currency or a status, which unrelated records share."""
        sample = [record.data for record in self.destination.known_keys.values()][-_RECORDS_LOOKED_AT:]
        columns = {name: [data[name] for data in sample if name in data] for name in self.destination.fields}
        return {
            name for name, values in columns.items() if 2 * len(set(map(canonical, values))) <= len(values)
        }
