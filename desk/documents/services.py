"""Fills a file of `templates/` from a record. Nothing that is filled is stored."""

from desk.documents.values import values_for
from dossier.models import File
from dossier.reading import files_below, no_such_file
from dossier.sharing.queries import shared_files
from dossier.templating.filling import Filled, active_wording, fill, is_template
from office.actors import require_department, require_scope
from office.company import company_locale, current_company
from office.models import Actor
from office.models.actors import Scope
from people.models import Person
from records.models import Record
from records.reading import get_record


def templates_for(actor: Actor) -> list[File]:
    files = files_below("templates") if actor.is_owner else files_below("templates") & shared_files()
    files = files.select_related("entry").defer("body", "entry__terms", "entry__words")
    return [file for file in files if is_template(file.key)]


def get_template(actor: Actor, path: str) -> File:
    for file in templates_for(actor):
        if file.key == path.lower():
            return file
    raise no_such_file()


def readable_record(actor: Actor, id: str) -> Record:
    require_scope(actor, Scope.RECORDS)
    record = get_record(id)
    require_department(actor, record.module.department_id)
    return record


def recipient_of(actor: Actor, record: Record) -> Person | None:
    person = record.person if Scope.PEOPLE in actor.scopes else None
    return None if person is None or person.deleted else person


def fill_template(*, actor: Actor, record: Record, template: File) -> Filled:
    """In the company's language, whatever the reader's. A refusal is in the reader's."""
    with company_locale(current_company()):
        values, wording = values_for(record, recipient_of(actor, record)), active_wording()
    return fill(template.path, template.body, values, wording)
