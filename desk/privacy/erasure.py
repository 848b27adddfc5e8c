"""Erasing a person for good. It is the one change that rewrites history, and nothing undoes it."""

from collections.abc import Collection
from typing import Any
from uuid import UUID

from django.db.models import Max
from django.utils.translation import gettext as _

from desk.privacy.mentions import Place, Row, find_places
from desk.privacy.traces import Traces
from office.activity import log_event
from office.actors import require_owner
from office.admin.uploads import drop_old_uploads
from office.models import Actor, Event
from office.registry.subjects import subjects
from office.registry.text import Holds, text_tables
from office.transactions import flush_deleted_text, writing
from people.models import Person
from people.queries import get_person
from people.versions import check_version

# Leaves room for what keeps an erased key unique.
_KEY_KEPT = 180
_MOST_KEYS_A_QUERY = 30_000


def erase_person(*, actor: Actor, id: str | UUID, base_version: int, also: Collection[str] = ()) -> None:
    """`also` holds the ids of the places whose doubtful mentions are this person too."""
    require_owner(actor)
    note = _("A person was erased")
    survey = Survey(get_person(id, or_deleted=True))
    with writing():
        person = get_person(id, or_deleted=True)
        check_version(person, base_version)
        traces = Traces(person)
        rewritten = [place for place in survey.places_now(traces) if _rewrite(place, traces, also)]
        for kind, subject in subjects().items():
            subject.renew(actor, [place.key for place in rewritten if place.kind == kind], note, traces.rows)
        _drop_passing_mentions(traces)
        _delete_rows(traces)
        log_event(actor, Event.Action.ERASED, Event.Kind.PERSON, person.id)
    flush_deleted_text()
    drop_old_uploads()


class Survey:
    """Reads every table before the erasure takes its turn to write, as that is seconds on a long list."""

    def __init__(self, person: Person) -> None:
        self.last_event = Event.objects.aggregate(last=Max("id", default=0))["last"]
        self.traces = Traces(person)
        self.keys = {place.key for place in find_places(self.traces)}

    def places_now(self, traces: Traces) -> list[Place]:
        """Reads again what the survey found, and whatever was written since it began."""
        keys = self.keys.union(Event.objects.filter(id__gt=self.last_event).values_list("key", flat=True))
        still_holds = traces.sought == self.traces.sought and len(keys) <= _MOST_KEYS_A_QUERY
        return find_places(traces, among=keys if still_holds else None)


def _rewrite(place: Place, traces: Traces, also: Collection[str]) -> bool:
    eraser = traces.own if place.is_own else traces.possible if place.id in also else traces.certain
    changes = [(row, row.without(eraser, certain=traces.certain)) for row in place.rows]
    for row, values in changes:
        for name in filter(values.get, row.table.holding(Holds.KEY)):
            values[name] = f"{values[name][:_KEY_KEPT]}-{place.key[-12:]}"
        _store(row, values)
    return any(values for _row, values in changes)


def _store(row: Row, values: dict[str, Any]) -> None:
    # The mark may be longer than the name that it replaces.
    limits = {name: row.table.model._meta.get_field(name).max_length for name in values}
    fitted = {name: value[: limits[name]] for name, value in values.items() if limits[name]}
    row.table.model._base_manager.filter(pk=row.pk).update(**values | fitted)


def _drop_passing_mentions(traces: Traces) -> None:
    for table in text_tables():
        rows = table.model._base_manager
        for name in table.holding(Holds.DISPOSABLE, Holds.HINT):
            ids = [pk for pk, text in rows.values_list("pk", name) if traces.certain.spans(text)]
            if table.fields[name] is Holds.HINT:
                rows.filter(pk__in=ids).update(**{name: ""})
            else:
                rows.filter(pk__in=ids).delete()


def _delete_rows(traces: Traces) -> None:
    # A deletion writes one more history row, which needs its version number free.
    Person.history.filter(id__in=traces.ids).delete()
    Person.objects.filter(id__in=traces.ids).delete()
    Person.history.filter(id__in=traces.ids).delete()
    Person.history.filter(merged_into__in=traces.ids).update(merged_into=None)
    Event.objects.filter(kind=Event.Kind.PERSON, key__in=[str(id) for id in traces.ids]).delete()
