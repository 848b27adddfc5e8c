"""The places that a module's records take."""

from collections import Counter
from collections.abc import Sequence
from datetime import date, time
from functools import lru_cache

from django.utils import timezone

from records.models import Data, Module
from records.places.slots import Slot, Slots, when
from records.reading import stream_module
from records.shapes.queries import shape_of, shape_of_rows
from records.values import company_zone

_COUNTS_KEPT = 50


def has_places(module: Module) -> bool:
    return bool(module.source.shape.get("capacity"))


class Occupancy:
    """Of a module that `has_places`. `coming` are rows about to be written, which may bring a new status."""

    def __init__(self, module: Module, coming: Sequence[Data] = ()) -> None:
        self.slots = Slots(module, shape_of_rows(coming, module=module) if coming else shape_of(module))
        self.taken: Counter[Slot] = Counter()
        for each in module.source.with_archives():
            self.taken.update(_taken(each.id, each.revision, self.slots))

    def left(self, slot: Slot) -> int | None:
        """Negative where the slot is overfilled, and None where it has no limit."""
        limit = self.slots.limit(slot)
        return None if limit is None else limit - self.taken[slot]

    def to_come(self) -> list[tuple[Slot, int]]:
        """The limited slots that have a record, soonest first, each with its places left."""
        now = timezone.now().astimezone(company_zone())
        starts = {slot: _start(slot) for slot in self.taken}
        return [
            (slot, left)
            for slot in sorted(starts, key=lambda slot: (starts[slot], [value.key for value in slot]))
            if starts[slot] >= (now.date(), now.time()) and (left := self.left(slot)) is not None
        ]


def _start(slot: Slot) -> tuple[date, time]:
    day, hour = when(slot)
    return day or date.max, hour or time.max


@lru_cache(maxsize=_COUNTS_KEPT)
def _taken(module_id: int, revision: str, slots: Slots) -> Counter[Slot]:
    taken: Counter[Slot] = Counter()
    for _serial, data in stream_module(module_id):
        if claim := slots.claim(data):
            taken[claim.slot] += claim.places
    return taken
