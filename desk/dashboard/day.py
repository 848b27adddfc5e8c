"""A day at the counter: its bookings by time and slot, and the statuses that one tap gives them."""

from dataclasses import dataclass, field
from datetime import date, time
from functools import cached_property

from django.utils.translation import pgettext

from office.company import company_locale, current_company
from office.models import Actor
from office.text import fold
from people.noted import address_of
from records.briefs import Brief
from records.formatting import status_label
from records.habits import latest_rows, values_in_use
from records.models import Data, Module
from records.modules import visible_modules
from records.places.queries import Occupancy, has_places
from records.places.slots import Slot, when
from records.reading import stream
from records.shapes.guessing import USUAL_NAMES, is_about_payment
from records.shapes.queries import holds_bookings, reader_for, shape_of
from records.shapes.statuses import Meaning, calls_off, meaning_of, says_attended, status_key, status_text

# Beside “attended” and “cancelled”.
OTHER_STATUSES = 3
MOST_BOOKINGS = 300


@dataclass(frozen=True)
class Choice:
    value: str
    is_current: bool

    @property
    def label(self) -> str:
        return status_label(self.value)

    @property
    def calls_off(self) -> bool:
        return calls_off(self.value)


@dataclass(frozen=True)
class Booking:
    brief: Brief
    choices: list[Choice]
    places: int

    @property
    def email(self) -> str:
        return address_of(person) if (person := self.brief.record.person) else ""

    @property
    def has_other_status(self) -> bool:
        """One that no button shows."""
        return not any(choice.is_current and choice.label == self.brief.status for choice in self.choices)


@dataclass
class Group:
    module: Module
    time: time | None
    label: str
    left: int | None
    bookings: list[Booking] = field(default_factory=list)


def booking_modules(actor: Actor) -> list[Module]:
    return [module for module in visible_modules(actor).filter(archived=False) if _has_a_diary(module)]


def _has_a_diary(module: Module) -> bool:
    if holds_bookings(module):
        return True
    shape = shape_of(module)
    return bool(shape.date and shape.time and not shape.has_amounts)


class Diary:
    """The bookings of one module."""

    def __init__(self, module: Module) -> None:
        self.module, self.shape = module, shape_of(module)
        self.reader = reader_for(self.shape)
        self.occupancy = Occupancy(module) if has_places(module) else None

    @cached_property
    def serials_by_day(self) -> dict[date, list[int]]:
        days: dict[date, list[int]] = {}
        for serial, data in stream(self.module.live_records().order_by("serial")):
            if day := self.reader.read(data).day or when(self._slot(data))[0]:
                days.setdefault(day, []).append(serial)
        return days

    def groups(self, day: date) -> list[Group]:
        serials = self.serials_by_day.get(day, [])[:MOST_BOOKINGS]
        records = self.module.live_records().filter(serial__in=serials).select_related("person")
        slots = self.occupancy.slots if self.occupancy else None
        shown = [*slots.per, slots.size or ""] if slots else []
        groups: dict[tuple[time | None, Slot], Group] = {}
        for record in records.order_by("serial"):
            claim = slots.claim(record.data) if slots else None
            without = [self.status_field(record.data), *(shown if claim else ())]
            brief = Brief.of(record, self.reader, without=without)
            slot = claim.slot if claim else ()
            hour = brief.entry.time or when(slot)[1]
            label = " · ".join(value.text for value in slot if not (value.day or value.hour))
            left = self.occupancy.left(slot) if self.occupancy and slot else None
            group = groups.setdefault((hour, slot), Group(self.module, hour, label, left))
            group.bookings.append(Booking(brief, self._choices(brief), claim.places if claim else 1))
        return _with_untimed_in_their_slot(groups)

    def status_field(self, data: Data) -> str:
        """The booking's own status, where the shape's is that of its payment."""
        own = self.shape.fields_for("status")
        if not own or is_about_payment(own[0]):
            own = [name for name in self.shape.overrides if fold(name) in USUAL_NAMES["status"]] or ["status"]
        return next((name for name in own if name in data), own[0])

    @cached_property
    def _statuses(self) -> list[str]:
        """In the same order for every booking, so that a thumb learns where each is."""
        used = values_in_use(row.get(self.status_field(row)) for row in latest_rows(self.module))
        with company_locale(current_company()):
            attended = next(filter(says_attended, used), pgettext("booking status", "attended"))
            called_off = (status for status in used if meaning_of(status) is Meaning.CALLED_OFF)
            cancelled = next(called_off, pgettext("booking status", "cancelled"))
        others: dict[str, str] = {}
        for status in used:
            if not (says_attended(status) or calls_off(status)):
                others.setdefault(status_key(status), status)
        return [attended, *list(others.values())[:OTHER_STATUSES], cancelled]

    def _choices(self, brief: Brief) -> list[Choice]:
        name = self.status_field(brief.record.data)
        current = status_key(status_text(brief.record.data.get(name)))
        # In a field that also says “unpaid”, checking someone in would write their debt off.
        keeps_a_debt = brief.entry.is_unpaid and name in self.shape.fields_for("status")
        return [
            Choice(status, status_key(status) == current)
            for status in self._statuses
            if not (keeps_a_debt and says_attended(status))
        ]

    def _slot(self, data: Data) -> Slot:
        claim = self.occupancy.slots.claim(data) if self.occupancy else None
        return claim.slot if claim else ()


def _with_untimed_in_their_slot(groups: dict[tuple[time | None, Slot], Group]) -> list[Group]:
    """A site's form may ask for a class and a day alone. Where that slot has one time, they come at it."""
    for slot in [slot for hour, slot in groups if slot and hour is None]:
        timed = [group for (hour, other), group in groups.items() if other == slot and hour is not None]
        if len(timed) == 1:
            timed[0].bookings += groups.pop((None, slot)).bookings
    return list(groups.values())
