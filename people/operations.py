from typing import Any

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from office.catalogue.answers import AnswerSerializer, Paged
from office.catalogue.arguments import Arguments, Text, Version, cursor_field
from office.catalogue.operation import Answer, Created, Operation, register
from office.models import Actor
from office.models.actors import Scope
from office.paging import decode_cursor, encode_cursor
from office.refusals import invalid_argument
from people.details import Details
from people.models import Person
from people.queries import count_people, find_person, parse_person_id, search_people, survivor_of
from people.services import create_person, update_person

PAGE_SIZE = 50
LARGEST_PAGE = 200


class FindPeopleArguments(Arguments):
    search = Text(required=False, help_text=_("Part of a name, organisation, e-mail or phone."))
    id = Text(required=False)
    tag = Text(required=False)
    limit = serializers.IntegerField(required=False, min_value=1)
    cursor = cursor_field()


class SavePersonArguments(Arguments):
    id = Text(required=False)
    base_version = Version(required=False)
    replace = serializers.BooleanField(required=False, help_text=_("The lists sent replace the old ones."))
    name = Text(required=False)
    emails = serializers.ListField(child=Text(), required=False)
    phones = serializers.ListField(child=Text(), required=False)
    organisation = Text(required=False)
    tags = serializers.ListField(child=Text(), required=False)
    notes = Text(required=False)


class PersonSerializer(AnswerSerializer):
    id = serializers.CharField()
    version = serializers.IntegerField()
    name = serializers.CharField()
    emails = serializers.ListField(child=serializers.CharField())
    phones = serializers.ListField(child=serializers.CharField())
    organisation = serializers.CharField()
    tags = serializers.ListField(child=serializers.CharField())
    notes = serializers.CharField()


class PeopleSerializer(Paged):
    people = PersonSerializer(many=True)
    total = serializers.IntegerField()


def find_people(
    actor: Actor, search: str = "", id: str = "", tag: str = "", limit: int = PAGE_SIZE, cursor: str = ""
) -> Answer:
    # By id rather than name, so that someone renamed between two pages still comes once.
    people = search_people(search, tag).order_by("id")
    if id:
        known = find_person(id)
        people = people.filter(id=survivor_of(known).id) if known else people.none()
    size = min(limit, LARGEST_PAGE)
    rest = people.filter(id__gt=parse_person_id(decode_cursor(cursor, _is_id))) if cursor else people
    page = list(rest[: size + 1])
    has_more = len(page) > size
    total = len(page)
    if cursor or has_more:
        total = people.count() if id or search else count_people(tag)
    return {
        "people": [_answer(person) for person in page[:size]],
        "total": total,
        "next_cursor": encode_cursor(str(page[size - 1].id)) if has_more else None,
    }


def _is_id(position: Any) -> bool:
    return parse_person_id(position) is not None


def save_person(
    actor: Actor, id: str = "", base_version: int | None = None, replace: bool = False, **typed: Any
) -> Answer:
    if not id:
        if base_version:
            raise invalid_argument("id", _("To change someone, send their id with base_version."))
        return Created(_answer(create_person(actor=actor, **typed)))
    if base_version is None:
        raise invalid_argument("base_version", _("Send the version that find_people gave as base_version."))
    return _answer(update_person(actor=actor, id=id, base_version=base_version, replace=replace, **typed))


def _answer(person: Person) -> Answer:
    return {"id": str(person.id), "version": person.version, **Details.of(person).as_dict()}


register(
    Operation(
        name="find_people",
        method="GET",
        route="/people",
        description=_("Search the people list, where customers’ contact details belong. Look before adding."),
        arguments=FindPeopleArguments,
        answer=PeopleSerializer,
        handler=find_people,
        scopes=(Scope.PEOPLE,),
    ),
    Operation(
        name="save_person",
        method="POST",
        route="/people",
        description=_(
            "Add a person (a name, e-mail or phone at least), or change one with id and base_version. Lists "
            "are added to. After duplicate_person, change the person whose id it gives."
        ),
        arguments=SavePersonArguments,
        answer=PersonSerializer,
        handler=save_person,
        scopes=(Scope.PEOPLE,),
        creates=True,
        destructive=True,
    ),
    order=70,
)
