"""Learns a module's fields while its records go by for another purpose, which saves reading them twice."""

from collections import Counter
from collections.abc import Iterable, Iterator

from records.fields import MOST_FIELDS, type_of
from records.models import Data


class FieldTypes:
    def __init__(self, sample: Iterable[tuple[int, Data]]) -> None:
        uses = Counter((name, type_of(value)) for _serial, data in sample for name, value in data.items())
        # Each field's most frequent type in the sample, else the first that it is seen with.
        self.types: dict[str, str] = {}
        for (name, kind), _count in uses.most_common():
            self._note(name, kind)

    def watching(self, rows: Iterable[tuple[int, Data]]) -> Iterator[tuple[int, Data]]:
        known = self.types.keys()
        for serial, data in rows:
            if not data.keys() <= known:
                for name in [name for name in data if name not in known]:
                    self._note(name, type_of(data[name]))
            yield serial, data

    def _note(self, name: str, kind: str) -> None:
        if kind and len(self.types) < 10 * MOST_FIELDS:
            self.types.setdefault(name, kind)
