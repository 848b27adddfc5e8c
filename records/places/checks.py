"""Refuses what would overfill a slot. Inside `writing()`, the answer holds until the commit."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from office.refusals import Refusal, warning
from records.formatting import field_label
from records.models import Data, Module, Record
from records.places.queries import Occupancy, has_places
from records.places.slots import Claim, Slot, Slots, slot_label, whole_size
from records.shapes.queries import shape_of


class Move(NamedTuple):
    """A record's data before and after a write. None where it does not exist."""

    before: Data | None
    after: Data | None


def refused_moves(
    module: Module | None, moves: Mapping[int, Move], *, restoring: bool = False, in_order: bool = False
) -> dict[int, Refusal]:
    """By the moves' own numbers. The first ones get the places, and the others can be stored together.

    What is being restored keeps whatever size it had. Moves `in_order` count on no later one for room.
    """
    if module is None or not has_places(module):
        return {}
    coming = [move.after for move in moves.values() if move.after]
    occupancy = Occupancy(module, coming)
    slots = occupancy.slots
    refused = {
        number: _unreadable_size(slots)
        for number, (before, after) in moves.items()
        if not restoring
        and whole_size(size := slots.written_size(after)) is None
        and size != slots.written_size(before)
    }
    claims = {
        number: (slots.claim(before), slots.claim(after))
        for number, (before, after) in moves.items()
        if number not in refused
    }
    return refused | _overfilling(occupancy, claims, in_order)


def require_places(module: Module, moves: list[Move], *, restoring: bool = False) -> None:
    for refusal in refused_moves(module, dict(enumerate(moves)), restoring=restoring).values():
        raise refusal


def slot_warnings(record: Record) -> list[dict[str, str]]:
    """A record in no slot is stored even when the one that was meant is full, so its writer is told."""
    module = record.module
    if not has_places(module):
        return []
    slots = _slots_at(module, module.revision, module.source.version)
    missing = [name for name, value in zip(slots.per, slots.values(record.data), strict=True) if not value]
    if not missing:
        return []
    message = _(
        "Without “%(fields)s”, this record is in no slot: it takes no place, and none is kept for it."
    )
    return [warning("no_slot", message % {"fields": ", ".join(missing)})]


@lru_cache(maxsize=1)
def _slots_at(module: Module, revision: str, version: int) -> Slots:
    """A batch asks once for each of its rows."""
    return Slots(module, shape_of(module))


def _overfilling(
    occupancy: Occupancy, claims: dict[int, tuple[Claim | None, Claim | None]], in_order: bool
) -> dict[int, Refusal]:
    """Only a record that asks for more can be refused, so those of an overfilled slot stay editable."""
    changes = {number: _change(*pair) for number, pair in claims.items()}
    if not in_order:
        together: Counter[Slot] = Counter()
        for change in changes.values():
            together.update(change)
        # Two records may swap their places in two full slots.
        if all(_fits(occupancy, slot, together[slot]) for change in changes.values() for slot in +change):
            return {}
        changes = dict(sorted(changes.items(), key=lambda each: bool(+each[1])))
    refused = {}
    for number, change in changes.items():
        if full := [slot for slot, more in (+change).items() if not _fits(occupancy, slot, more)]:
            refused[number] = _slot_full(occupancy, full[0])
        else:
            occupancy.taken.update(change)
    return refused


def _change(before: Claim | None, after: Claim | None) -> Counter[Slot]:
    change = Counter({after.slot: after.places} if after else {})
    change.subtract({before.slot: before.places} if before else {})
    return change


def _fits(occupancy: Occupancy, slot: Slot, more: int) -> bool:
    left = occupancy.left(slot)
    return left is None or more <= left


def _slot_full(occupancy: Occupancy, slot: Slot) -> Refusal:
    places, taken = occupancy.slots.limit(slot) or 0, occupancy.taken[slot]
    if (left := places - taken) > 0:
        message = ngettext(
            "“%(slot)s” has only %(left)d place left, out of %(places)d.",
            "“%(slot)s” has only %(left)d places left, out of %(places)d.",
            left,
        )
    else:
        message = _("“%(slot)s” is full (%(taken)d out of %(places)d).")
    figures = {"slot": slot_label(slot), "left": left, "places": places, "taken": taken}
    return Refusal("slot_full", message % figures, places=places, taken=taken)


def _unreadable_size(slots: Slots) -> Refusal:
    message = _("“%(field)s” says how many places are taken. Give a whole number, 1 or more.")
    return Refusal("invalid_data", message % {"field": field_label(slots.size or "")})
