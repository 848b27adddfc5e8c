"""Where a person is mentioned: every table that holds text typed by people or agents."""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Q, QuerySet

from approvals.models import Proposal
from desk.privacy.traces import Eraser, Traces
from dossier.models import Deploy, File
from office.diffs import by_field
from office.models import Event, Task
from people.models import Person
from records.content import parse_uuid
from records.models import Record

Kind = Event.Kind
REASON = "history_change_reason"
# In other people's rows these are their own, whatever they have in common with the person.
_IDENTITY = {"name", "emails", "phones"}
# In an event's details and a proposal's change, these name a file, a module or a site.
_ADDRESSES = {"path", "to", "from", "about", "module", "site"}


@dataclass(frozen=True)
class Table:
    rows: QuerySet[Any]
    fields: tuple[str, ...]
    # Which place a row belongs to: its kind (none if the row says) and the field that holds its key.
    kind: str | None
    key: str = "id"


def tables(among: Collection[str] | None = None) -> list[Table]:
    """`among` holds keys, and narrows the tables that can be very long to the rows about those."""
    ids = Q() if among is None else Q(id__in=[id for id in map(parse_uuid, among) if id])
    keys = Q() if among is None else Q(key__in=among)
    about_person = ("name", "emails", "phones", "organisation", "tags", "notes")
    events = Event.objects.filter(keys).exclude(kind__in=[Kind.AGENT, Kind.ACCOUNT])
    return [
        Table(Record.objects.filter(ids), ("data", "key"), Kind.RECORD),
        Table(Record.history.filter(ids), ("data", "key", REASON), Kind.RECORD),
        Table(Person.objects.filter(ids), about_person, Kind.PERSON),
        Table(Person.history.filter(ids), (*about_person, REASON), Kind.PERSON),
        Table(Task.objects.all(), ("title", "details"), Kind.TASK),
        Table(Proposal.objects.all(), ("note", "reply", "target", "change", "text"), Kind.PROPOSAL),
        Table(File.history.all(), (REASON,), Kind.FILE, key="key"),
        Table(Deploy.objects.all(), ("note",), Kind.SITE, key="site__name"),
        Table(events, ("note", "details"), None, key="key"),
    ]


@dataclass(frozen=True)
class Row:
    table: Table
    pk: Any
    values: dict[str, Any]

    def without(self, eraser: Eraser, *, certain: Eraser) -> dict[str, Any]:
        """The new value of each field that changes."""
        erased = {
            name: _without(name, value, certain if name in _IDENTITY else eraser)
            for name, value in self.values.items()
        }
        return {name: value for name, value in erased.items() if value != self.values[name]}


def _without(name: str, value: Any, eraser: Eraser) -> Any:
    if name in ("emails", "phones", "tags"):
        return [item for item in value if not eraser.spans(item)]
    erased = eraser.value(value)
    if erased == value or (name == "target" and _leads_somewhere(value)):
        return value
    if name in ("details", "change") and isinstance(value, dict):
        erased |= {part: value[part] for part in _ADDRESSES & value.keys() if _leads_somewhere(value[part])}
    return erased


def _leads_somewhere(address: object) -> bool:
    """An address stays as long as what it names. Only a path can name nothing: that of a file proposed."""
    is_path = isinstance(address, str) and "." in address
    return not is_path or File.objects.filter(key=str(address).lower()).exists()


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


def own_record_ids(traces: Traces) -> set[str]:
    """Records that are linked to the person, or that were and have been linked to nobody since."""
    once_linked = Record.history.filter(person__in=traces.ids).values("id")
    linked = Record.objects.filter(person__in=traces.ids) | Record.objects.filter(
        id__in=once_linked, person=None
    )
    return {str(id) for id in linked.values_list("id", flat=True)}


def find_places(traces: Traces, *, among: Collection[str] | None = None) -> list[Place]:
    own = own_record_ids(traces)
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
    for table in tables(among):
        columns = ["pk", table.key, "pk" if table.kind else "kind", *table.fields]
        for pk, key, kind, *values in table.rows.order_by().values_list(*columns).iterator():
            key = str(key)
            if key not in themselves and (
                key in own or traces.may_be_in(json.dumps(values, ensure_ascii=False))
            ):
                yield table.kind or kind, key, Row(table, pk, dict(zip(table.fields, values, strict=True)))


def _excerpt(values: dict[str, Any], erased: dict[str, Any], eraser: Eraser) -> str:
    before = by_field({name: values[name] for name in erased})
    after = by_field(erased)
    changed = (text for name, text in before.items() if after.get(name) != text)
    return " · ".join(eraser.excerpt(text) for text in list(dict.fromkeys(changed))[:3]) or "…"
