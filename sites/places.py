"""What a visitor may know of a module's places, and what their form must say to take one."""

from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from office.refusals import Refusal, invalid_argument
from office.screening import holds_contacts
from office.text import fold
from people.addresses import normalise_email
from records.formatting import field_label
from records.models import Data, Module
from records.places.queries import Occupancy, has_places
from records.places.slots import Slot, Slots, whole_size
from records.shapes.queries import shape_of, shape_of_rows, survey_of
from records.shapes.reader import as_time
from sites.fields import role_of


def public_places(module: Module) -> dict[str, Any]:
    """A slot that is made of someone's name or contact details would tell who booked, and is left out."""
    if not has_places(module):
        return {"slots": [], "places": None}
    occupancy = Occupancy(module)
    per = occupancy.slots.per
    coming = [] if any(map(role_of, per)) else occupancy.to_come()
    private = _private_texts(module, [slot for slot, _left in coming])
    slots = [
        {"values": {name: value.text for name, value in zip(per, slot, strict=True)}, "left": max(left, 0)}
        for slot, left in coming
        if private.isdisjoint(value.text for value in slot)
    ]
    return {"slots": slots, "places": occupancy.slots.places}


def check_slot(module: Module, data: Data) -> None:
    """A request in no slot would take no place, and be thanked all the same."""
    if not has_places(module):
        return
    shape, columns = shape_of(module), survey_of(module).columns
    slots = Slots(module, shape if module.count else shape_of_rows([data], module=module))
    for name, value in zip(slots.per, slots.values(data), strict=True):
        label = {"field": field_label(name)}
        if value is None:
            raise invalid_argument(name, _("Please fill in “%(field)s”, with one choice.") % label)
        needs_a_day = name in columns and columns[name].holds_dates
        needs_a_time = name == shape.time and name in columns and all(map(as_time, columns[name].texts))
        if (needs_a_day and not value.day) or (needs_a_time and not as_time(value.text)):
            raise invalid_argument(name, _("We could not read “%(field)s”. Please check it.") % label)
    if slots.size and whole_size(slots.written_size(data)) is None:
        message = _("Please give “%(field)s” as a whole number, 1 or more.")
        raise invalid_argument(slots.size, message % {"field": field_label(slots.size)})


def no_place_for_a_visitor(refusal: Refusal) -> Refusal:
    if (left := refusal.details["places"] - refusal.details["taken"]) <= 0:
        return Refusal(refusal.code, _("Sorry, this slot is full. Please choose another."))
    message = ngettext(
        "Sorry, this slot is nearly full: only %(count)d place is left.",
        "Sorry, this slot is nearly full: only %(count)d places are left.",
        left,
    )
    return Refusal(refusal.code, message % {"count": left})


def _private_texts(module: Module, slots: list[Slot]) -> set[str]:
    texts = {value.text for slot in slots for value in slot if not (value.day or value.hour)}
    if not texts:
        return set()
    people = module.live_records().filter(person__name__gt="").values_list("person__name", flat=True)
    names = set(map(fold, people.distinct()))
    return {text for text in texts if fold(text) in names or normalise_email(text) or holds_contacts(text)}
