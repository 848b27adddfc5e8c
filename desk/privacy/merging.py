from uuid import UUID

from django.utils.translation import gettext as _

from office.activity import grouped_events
from office.models import Actor
from office.transactions import writing
from people.duplicates import absorb_person
from people.models import Person
from people.queries import get_person
from records.services import relink_records


def merge_people(
    *, actor: Actor, id: str | UUID, base_version: int, other_id: str | UUID, other_version: int
) -> Person:
    """`id` stays, with the details and the records of both."""
    with writing(), grouped_events():
        other = get_person(other_id)
        kept = absorb_person(
            actor=actor, id=id, base_version=base_version, other_id=other_id, other_version=other_version
        )
        relink_records(actor=actor, person=other, to=kept, note=_("Two people were merged"))
    return kept
