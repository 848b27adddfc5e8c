"""The owner's words for the places where a person is mentioned."""

from django.utils.translation import gettext as _

from approvals.models import Proposal
from desk.privacy.mentions import Kind, Place
from office.models import Task
from people.models import Person
from records.formatting import record_label
from records.models import Record


def titled(places: list[Place]) -> list[tuple[str, Place]]:
    return [(_title(place), place) for place in places]


def _title(place: Place) -> str:
    match place.kind:
        case Kind.RECORD:
            record = Record.objects.select_related("module").get(id=place.key)
            return f"{record.module.label} · {record_label(record)}"
        case Kind.PERSON:
            return f"{_('People')} · {Person.objects.get(id=place.key)}"
        case Kind.TASK:
            return f"{_('Tasks')} · {Task.objects.get(id=place.key)}"
        case Kind.PROPOSAL:
            return f"{_('Proposals')} · {Proposal.objects.get(id=place.key)}"
    return f"{_('Activity')} · {place.key}"
