"""Fields of a person's own records that only the owner can tell are personal, such as a postal address."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from django.utils.text import Truncator

from desk.privacy.quotes import Quotes
from desk.privacy.traces import Traces
from office.registry.places import Changes
from office.registry.redacting import redacted, texts_in
from office.registry.searching import Row
from records.formatting import field_label, format_value
from records.models import Record
from records.subjects import RecordSubject

EXAMPLES_SHOWN = 3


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


class ChosenFields:
    """Erases the ticked fields from the person's records, and their values where these records quote them."""

    def __init__(self, chosen: Collection[str], traces: Traces, *, known: Collection[str]) -> None:
        """`known` are the values of records that an earlier attempt has already rewritten."""
        self._chosen, self._traces = chosen, traces
        self.values = set(known)
        if chosen:
            records = Record.objects.filter(id__in=RecordSubject.belonging_to(traces.ids))
            names = {record.id: self._names_in(record) for record in records}
            for id, data in Record.history.filter(id__in=names).values_list("id", "data").iterator():
                self.values |= set(texts_in([data.get(name) for name in names[id]], with_names=False))
        self.values.discard(traces.own.mark)
        self._quotes = Quotes(self.values)

    def changes_to(self, record_id: str) -> Changes:
        record = Record.objects.get(id=record_id)
        names = self._names_in(record)
        # One that is no longer linked, and where nothing was ticked, may be someone else's.
        is_theirs = names or record.person_id in self._traces.ids
        return partial(self._erased_from, names) if is_theirs else lambda _row: {}

    def _names_in(self, record: Record) -> set[str]:
        prefix = f"{_group_id(record, self._traces)}:"
        return {each.removeprefix(prefix) for each in self._chosen if each.startswith(prefix)}

    def _erased_from(self, names: set[str], row: Row) -> dict[str, Any]:
        new = {
            name: self._data(names, value)
            if name == "data"
            else redacted(row.table.fields[name], value, self._quotes)
            for name, value in row.values.items()
        }
        return {name: value for name, value in new.items() if value != row.values[name]}

    def _data(self, names: set[str], data: dict[str, Any]) -> dict[str, Any]:
        ticked = {name: self._quotes.mark for name in names if _is_filled(data.get(name))}
        return dict(self._quotes.in_sentences(data)) | ticked


def _group_id(record: Record, traces: Traces) -> str:
    return str(record.module_id if record.person_id in traces.ids else record.id)


def _is_filled(value: Any) -> bool:
    return value not in (None, "", [], {})
