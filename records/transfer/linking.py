"""Links a file's rows to the people list, by its columns of names, e-mail addresses or phones."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from uuid import UUID

from office.actors import require_scope
from office.chunks import in_chunks
from office.company import current_company
from office.models import Actor
from office.models.actors import Scope
from office.phones import parse_phone
from people.addresses import normalise_email, split_name
from people.formats import PersonRow
from people.identity import notes_hold_an_address
from people.lookup import name_key
from people.models import Handle
from people.names import names_agree
from records.reading import ROWS_AT_A_TIME
from records.shapes.guessing import USUAL_NAMES
from records.transfer.erased import has_a_mark
from records.transfer.rows import RecordRow
from records.values import looks_like_a_date

_ROWS_LOOKED_AT = 30
_MOST_OFFERED = 30

# By kind and value, the name and the notes of each person who has it.
Holders = dict[tuple[str, str], dict[UUID, tuple[str, str]]]


@dataclass
class Links:
    """By line. A row is `doubtful` where it could be several people."""

    people: dict[int, UUID] = field(default_factory=dict)
    unknown: dict[int, PersonRow] = field(default_factory=dict)
    doubtful: list[int] = field(default_factory=list)


def find_links(*, actor: Actor, rows: Sequence[RecordRow], fields: Sequence[str]) -> Links:
    links = Links()
    if not fields:
        return links
    require_scope(actor, Scope.PEOPLE)
    region = current_company().region
    wanted = [_named_in(row, fields, region) for row in rows if not (row.problem or row.person)]
    wanted = [person for person in wanted if person.name or person.emails or person.phones]
    holders = _holders(wanted)
    for person in wanted:
        match _candidates(person, holders):
            case []:
                links.unknown[person.line] = person
            case [id]:
                links.people[person.line] = id
            case _:
                links.doubtful.append(person.line)
    return links


def fields_that_may_name_people(rows: Sequence[RecordRow]) -> list[str]:
    region, sample = current_company().region, [row for row in rows[:_ROWS_LOOKED_AT] if not row.problem]

    def may_name_someone(row: RecordRow, name: str) -> bool:
        person = _named_in(row, [name], region)
        return bool(
            person.emails or person.phones or (person.name and not any(map(str.isdigit, person.name)))
        )

    names = dict.fromkeys(name for row in sample for name in row.data)
    others = {*USUAL_NAMES["currency"], *USUAL_NAMES["status"]}
    found = (
        name for name in names if name not in others and any(may_name_someone(row, name) for row in sample)
    )
    return list(islice(found, _MOST_OFFERED))


def _named_in(row: RecordRow, fields: Sequence[str], region: str) -> PersonRow:
    person, names = PersonRow(line=row.line), []
    for value in (row.data.get(name) for name in fields):
        text = str(value) if isinstance(value, str | int) and not has_a_mark(value) else ""
        if looks_like_a_date(text):
            continue
        if email := normalise_email(text):
            person.emails.append(email)
            person.name = person.name or split_name(text)[0]
        elif phone := parse_phone(text, region):
            person.phones.append(phone)
        elif isinstance(value, str) and "@" not in text and any(map(str.isalpha, text)):
            names.append(text)
    person.name = " ".join(names) or person.name
    return person


def _holders(wanted: Sequence[PersonRow]) -> Holders:
    values = {value for each in wanted for value in [*each.emails, *each.phones, name_key(each.name)]}
    holders: Holders = defaultdict(dict)
    kinds = [Handle.Kind.EMAIL, Handle.Kind.PHONE, Handle.Kind.NAME]
    for chunk in in_chunks(values, ROWS_AT_A_TIME):
        handles = Handle.objects.filter(kind__in=kinds, value__in=chunk)
        columns = ("kind", "value", "person", "person__name", "person__notes")
        for kind, value, id, name, notes in handles.values_list(*columns):
            holders[kind, value][id] = name, notes
    return holders


def _candidates(person: PersonRow, holders: Holders) -> list[UUID]:
    """A name counts only where the row has no contact details, which would tell a namesake apart."""
    namesakes = holders[Handle.Kind.NAME, name_key(person.name)]
    if not (person.emails or person.phones):
        return list(namesakes)
    by_email = {id for email in person.emails for id in holders[Handle.Kind.EMAIL, email]}
    if by_email.isdisjoint(namesakes):
        sharers = {
            id for id, (_name, notes) in namesakes.items() if notes_hold_an_address(notes, person.emails)
        }
        by_email = sharers or by_email
    by_phone = {
        id
        for phone in person.phones
        for id, (name, _notes) in holders[Handle.Kind.PHONE, phone].items()
        if names_agree(person.name, name)
    }
    return list(by_email or by_phone)
