"""Where a person is mentioned: every table that holds text typed by people or agents."""

import json
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet, Value

from desk.privacy.traces import Eraser, Traces
from dossier.models import File
from office.diffs import by_field
from office.models import Event
from office.registry.subjects import Subject, subject_of, subjects
from office.registry.text import Holds, Table, text_tables

_REWRITTEN = (Holds.PROSE, Holds.NAME, Holds.KEY, Holds.ADDRESS, Holds.ARGUMENTS, Holds.TAGS, Holds.CONTACTS)
# In an event's details and a proposal's change, these name a file, a module or a site.
_ADDRESSES = {"path", "to", "from", "about", "module", "site"}


@dataclass(frozen=True)
class Row:
    table: Table
    pk: Any
    values: dict[str, Any]

    def without(self, eraser: Eraser, *, certain: Eraser) -> dict[str, Any]:
        """The new value of each field that changes."""
        erased = {
            name: _without(self.table.fields[name], value, eraser, certain)
            for name, value in self.values.items()
        }
        return {name: value for name, value in erased.items() if value != self.values[name]}


def _without(holds: Holds, value: Any, eraser: Eraser, certain: Eraser) -> Any:
    eraser = certain if holds in (Holds.NAME, Holds.CONTACTS) else eraser
    if holds in (Holds.CONTACTS, Holds.TAGS):
        return [item for item in value if not eraser.spans(item)]
    erased = eraser.value(value)
    if erased == value or (holds is Holds.ADDRESS and _leads_somewhere(value)):
        return value
    if holds is Holds.ARGUMENTS:
        erased |= {part: value[part] for part in _ADDRESSES & value.keys() if _leads_somewhere(value[part])}
        if "changes" in value:
            erased["changes"] = [_without(holds, item, eraser, certain) for item in value["changes"]]
    return erased


def _leads_somewhere(address: object) -> bool:
    """An address stays as long as what it names. Only a path can name nothing: that of a file proposed."""
    is_path = isinstance(address, str) and "." in address
    return not is_path or bool(subject_of(Event.Kind.FILE, str(address).lower()))


@dataclass
class Place:
    """One record, task, proposal, person or file, with its history and its activity."""

    kind: str
    key: str
    is_own: bool
    rows: list[Row] = field(default_factory=list)
    # A few words round what will be erased, and round what might be someone else.
    certain: str = ""
    doubtful: str = ""

    @property
    def id(self) -> str:
        return f"{self.kind}:{self.key}"

    @property
    def title(self) -> str:
        subject = subject_of(self.kind, self.key) if self.kind in subjects() else None
        return subject.title if subject else f"{Subject.section} · {self.key}"


def find_places(traces: Traces, *, among: Collection[str] | None = None) -> list[Place]:
    own = {key for kind in subjects().values() for key in kind.belonging_to(traces.ids)}
    places: dict[tuple[str, str], Place] = {}
    for kind, key, row in _candidates(traces, own, among):
        place = places.setdefault((kind, key), Place(kind, key, is_own=key in own))
        surely = traces.own if place.is_own else traces.certain
        certain = row.without(surely, certain=traces.certain)
        possible = certain if place.is_own else row.without(traces.possible, certain=traces.certain)
        if certain or possible:
            place.rows.append(row)
        if certain and not place.certain:
            place.certain = _excerpt(row.values, certain, surely)
        if possible != certain and not place.doubtful:
            place.doubtful = _excerpt({**row.values, **certain}, possible, traces.possible)
    return [place for place in places.values() if place.rows]


def files_mentioning(traces: Traces) -> list[tuple[File, bool]]:
    """Each dossier file that names the person, and whether it does so now or only in an old version."""
    versions: dict[int, set[int]] = {}
    for id, version, path, body in File.history.values_list("id", "version", "path", "body").iterator(100):
        text = f"{path}\n{body}"
        if traces.may_be_in(text) and traces.possible.spans(text):
            versions.setdefault(id, set()).add(version)
    files = File.objects.filter(id__in=versions).defer("body").order_by("key")
    return [(file, file.current_version in versions[file.id]) for file in files]


def _candidates(
    traces: Traces, own: Collection[str], among: Collection[str] | None
) -> Iterator[tuple[str, str, Row]]:
    themselves = {str(id) for id in traces.ids}
    for table in text_tables():
        if not (fields := table.holding(*_REWRITTEN)):
            continue
        its_kind = table.subject.kind if table.subject else table.model._meta.model_name
        # An event says itself what it is about.
        columns = ["pk", table.via, "kind" if table.model is Event else Value(its_kind), *fields]
        for pk, key, kind, *values in _rows(table, among).order_by().values_list(*columns).iterator():
            key = str(key)
            if key not in themselves and (
                key in own or traces.may_be_in(json.dumps(values, ensure_ascii=False))
            ):
                yield kind, key, Row(table, pk, dict(zip(fields, values, strict=True)))


def _rows(table: Table, among: Collection[str] | None) -> QuerySet[Any]:
    """`among` holds keys, and narrows a long table to the rows about those."""
    rows: QuerySet[Any] = table.model._base_manager.all()
    if table.model is Event:
        rows = rows.exclude(kind__in=[Event.Kind.AGENT, Event.Kind.ACCOUNT])
    if among is None or not table.is_long:
        return rows
    keys = []
    for key in among:
        with suppress(ValidationError):
            keys.append(table.model._meta.get_field(table.via).to_python(key))
    return rows.filter(**{f"{table.via}__in": keys})


def _excerpt(values: dict[str, Any], erased: dict[str, Any], eraser: Eraser) -> str:
    before = by_field({name: values[name] for name in erased})
    after = by_field(erased)
    changed = (text for name, text in before.items() if after.get(name) != text)
    return " · ".join(eraser.excerpt(text) for text in list(dict.fromkeys(changed))[:3]) or "…"
