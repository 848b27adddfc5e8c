"""All that is held on one person, for them to read or take elsewhere."""

from typing import Any
from uuid import UUID

from django.utils import timezone

from desk.privacy.mentions import files_mentioning, find_places
from desk.privacy.traces import Traces
from office.actors import require_owner
from office.company import current_company
from office.models import Actor, Event
from people.details import Details
from people.models import Person, Suggestion
from people.queries import get_person
from records.models import Record
from records.subjects import RecordSubject


def data_held_on(*, actor: Actor, id: str | UUID) -> dict[str, Any]:
    """Their own records come whole. Of the rest, which is about others too, only the words round them."""
    require_owner(actor)
    person = get_person(id, or_deleted=True)
    traces = Traces(person)
    records = RecordSubject.rows.filter(id__in=RecordSubject.belonging_to(traces.ids)).order_by("serial")
    versions = Person.history.filter(id__in=traces.ids).order_by("history_id")
    suggestions = Suggestion.objects.filter(person__in=traces.ids)
    return {
        "held_by": current_company().name,
        "made_at": timezone.now(),
        "person": {"id": person.id, **Details.of(person).as_dict()},
        "history": [{"id": row.id, **_version(row), **Details.of(row).as_dict()} for row in versions],
        "given_in_site_forms": list(suggestions.values("at", "name", "email", "phone")),
        "records": [_record(record) for record in records],
        "mentions": [
            {"in": place.kind, "id": place.key, "words": place.certain}
            for place in find_places(traces)
            if place.certain and not (place.is_own and place.kind == Event.Kind.RECORD)
        ],
        "files_that_name_them": [file.path for file, _is_current in files_mentioning(traces)],
    }


def _record(record: Record) -> dict[str, Any]:
    versions = record.history.order_by("version")
    return {
        "id": record.id,
        "module": record.module.label,
        "key": record.key,
        "data": record.data,
        "deleted": record.deleted,
        "history": [{**_version(row), "key": row.key, "data": row.data} for row in versions],
    }


def _version(row: Any) -> dict[str, Any]:
    return {"version": row.version, "at": row.history_date, "note": row.history_change_reason or ""}
