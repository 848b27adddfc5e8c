"""Which fields a record's form has, of which kinds, and the values that each offers."""

from functools import cached_property

from office.text import fold
from records.admin.inputs import input_kind, is_one_time
from records.briefs import NAME_FIELDS
from records.fields import fields_of
from records.habits import latest_rows, values_in_use
from records.models import Data, Module
from records.shapes.guessing import USUAL_NAMES
from records.shapes.queries import holds_bookings, shape_of

# What an empty module offers: the fields that the dashboard reads.
USUAL_FIELDS = {"label": "text", "date": "date", "amount": "number", "status": "text"}
RECORDS_FOR_KINDS = 20
MOST_OFFERED = 50


class Layout:
    def __init__(self, module: Module) -> None:
        self.module, self.shape = module, shape_of(module)

    @cached_property
    def rows(self) -> list[Data]:
        return latest_rows(self.module)

    def kinds(self, values: Data) -> dict[str, str]:
        """The fields of `values` come first."""
        known = fields_of(self.module) or USUAL_FIELDS
        kinds = {name: self._kind(name, kind) for name, kind in known.items()}
        if holds_bookings(self.module):
            kinds = self._with_a_time(kinds)
        if capacity := self.shape.capacity:
            for name in capacity["per"]:
                kinds.setdefault(name, "text")
            if "size" in capacity:
                kinds.setdefault(capacity["size"], "number")
        return {name: kinds.get(name, "text") for name in [*values, *kinds]}

    def in_use(self, name: str) -> list[str]:
        """Statuses, and the values of any field that mostly repeats itself."""
        uses = values_in_use(row.get(name) for row in self.rows)
        always = [*self.shape.fields_for("status"), *(self.shape.capacity or {}).get("per", ())]
        repeats = 2 * len(uses) <= sum(uses.values()) and fold(name) not in NAME_FIELDS
        return list(uses)[:MOST_OFFERED] if name in always or repeats else []

    def _kind(self, name: str, kind: str) -> str:
        """The latest records tell whether dates here have a time, and texts several lines."""
        values = [row[name] for row in self.rows[:RECORDS_FOR_KINDS] if row.get(name)]
        seen = list(map(input_kind, values))
        if kind == "date" and "moment" in seen:
            # Visitors' forms often ask for the day alone, and may outnumber the rest.
            is_booked_by_moment = holds_bookings(self.module) and self.shape.time is None
            return "moment" if is_booked_by_moment or 2 * seen.count("moment") >= len(seen) else kind
        if kind == "text" and name in self.shape.fields_for("time"):
            return "time" if 2 * sum(map(is_one_time, values)) >= len(values) else kind
        return "long_text" if kind == "text" and seen[:1] == ["long_text"] else kind

    def _with_a_time(self, kinds: dict[str, str]) -> dict[str, str]:
        if self.shape.time or "moment" in kinds.values() or set(map(fold, kinds)) & set(USUAL_NAMES["time"]):
            return kinds
        day = self.shape.date or "date"
        fields = list(kinds.items())
        after = list(kinds).index(day) + 1 if day in kinds else None
        return kinds if after is None else dict([*fields[:after], ("time", "time"), *fields[after:]])
