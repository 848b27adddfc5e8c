"""Fields of a person's own records that only the owner can tell are personal, such as a postal address."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from django.utils.text import Truncator

from desk.privacy.traces import Traces
from office.registry.redacting import Redactor, redacted, texts_in
from office.registry.searching import Row
from records.formatting import field_label, format_value
from records.models import Record
from records.subjects import RecordSubject

EXAMPLES_SHOWN = 3
# A shorter value, such as "2" or "Paris", could be any word of a note.
_SHORTEST_QUOTED = 6


@dataclass
class FieldGroup:
    """The linked records of one module, or one record that is no longer linked and may be someone else's."""

    id: str
    record: RecordSubject
    is_linked: bool
    count: int = 0
    examples: dict[str, list[str]] = field(default_factory=dict)

    @property
    def choices(self) -> list[tuple[str, str, str]]:
        """Each field as a form sends it, its label and some of its values."""
        return [
            (f"{self.id}:{name}", field_label(name), " · ".join(seen)) for name, seen in self.examples.items()
        ]


def field_groups(traces: Traces) -> list[FieldGroup]:
    """With the fields that only old versions have."""
    records = RecordSubject.rows.filter(id__in=RecordSubject.belonging_to(traces.ids)).order_by("-serial")
    groups: dict[str, FieldGroup] = {}
    group_of = {}
    for record in records:
        id = _group_id(record, traces)
        group_of[record.id] = groups.setdefault(
            id, FieldGroup(id, RecordSubject(record), bool(record.person_id))
        )
        groups[id].count += 1
    versions = Record.history.filter(id__in=group_of).order_by("-history_id").values_list("id", "data")
    for record_id, data in versions.iterator():
        for name, value in data.items():
            if _is_filled(value):
                seen = group_of[record_id].examples.setdefault(name, [])
                if (
                    len(seen) < EXAMPLES_SHOWN
                    and (text := Truncator(format_value(value)).chars(60)) not in seen
                ):
                    seen.append(text)
    return sorted(groups.values(), key=lambda group: not group.is_linked)


class ChosenFields(Redactor):
    """Erases them from one record. Their values also go from its key and its notes, which may quote them."""

    def __init__(self, record_id: str, chosen: Collection[str], traces: Traces) -> None:
        record = Record.objects.select_related("module").get(id=record_id)
        prefix = f"{_group_id(record, traces)}:"
        self.mark = traces.own.mark
        self._names = {each.removeprefix(prefix) for each in chosen if each.startswith(prefix)}
        versions = record.history.values_list("data", flat=True)
        values = [data[name] for data in versions for name in self._names & data.keys()]
        quoted = {text for text in texts_in(values, with_names=False) if len(text) >= _SHORTEST_QUOTED}
        longest_first = sorted(quoted - {self.mark}, key=len, reverse=True)
        self._quoted = re.compile("|".join(map(re.escape, longest_first)) or "(?!)", re.IGNORECASE)

    def spans(self, text: str) -> list[tuple[int, int]]:
        return [match.span() for match in self._quoted.finditer(text)]

    def erased_from(self, row: Row) -> dict[str, Any]:
        """The new value of each field that changes."""
        new = {
            name: self._data(value) if name == "data" else redacted(row.table.fields[name], value, self)
            for name, value in row.values.items()
        }
        return {name: value for name, value in new.items() if value != row.values[name]}

    def _data(self, data: dict[str, Any]) -> dict[str, Any]:
        return data | {name: self.mark for name in self._names if _is_filled(data.get(name))}


def _group_id(record: Record, traces: Traces) -> str:
    return str(record.module_id if record.person_id in traces.ids else record.id)


def _is_filled(value: Any) -> bool:
    return value not in (None, "", [], {})
