from collections.abc import Sequence

from office.actors import require_scope
from office.company import current_company
from office.models import Actor
from office.models.actors import Scope
from people.details import Details
from people.formats import PersonRow, write_people
from people.queries import search_people


def export_people(
    *, actor: Actor, file_format: str, search: str = "", tag: str = "", ids: Sequence[str] = ()
) -> bytes:
    """A file with ids and versions, so that it can be edited and imported back."""
    require_scope(actor, Scope.PEOPLE)
    rows = (
        PersonRow(id=str(person.id), version=person.version, **Details.of(person).as_dict())
        for person in search_people(search, tag, ids).iterator()
    )
    return write_people(rows, file_format=file_format, region=current_company().region)
