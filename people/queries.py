"""Finding people."""

import re
from collections.abc import Sequence
from uuid import UUID

from django.db.models import Count, Min, Q, QuerySet
from django.utils.translation import gettext as _

from office.company import current_company
from office.paging import parse_uuid
from office.phones import parse_phone
from office.refusals import Refusal
from office.text import fold
from people.addresses import normalise_email
from people.lookup import tag_key, words_of
from people.models import Handle, Listing, Person

MOST_WORDS = 12
MANY_MATCHES = 500
MOST_TAGS_OFFERED = 200
_PART_OF_A_PHONE = re.compile(r"[\d\s+()./-]*\d[\d\s+()./-]*")


def search_people(search: str = "", tag: str = "", ids: Sequence[str] = ()) -> QuerySet[Person]:
    """Live people by name, among `ids` if there are any."""
    people = Person.objects.filter(matching(search), tagged(tag), listing__isnull=False)
    if ids:
        people = people.filter(pk__in=map(parse_person_id, ids))
    return people.order_by("listing__sort_key", "id")


def tagged(tag: str) -> Q:
    return Q(handles__kind=Handle.Kind.TAG, handles__value=tag_key(tag)) if tag.strip() else Q()


def count_people(tag: str = "") -> int:
    """Those on the list, or those with this tag. From one index, where a count of people joins tables."""
    if tag.strip():
        return Handle.objects.filter(kind=Handle.Kind.TAG, value=tag_key(tag)).count()
    return Listing.objects.count()


def matching(search: str) -> Q:
    """Each word must be in the name, organisation, tags, e-mails or phones.

    A few matches are found first, in one pass. Asked for a sorted page of them, the database would
    look everyone up in that order, which takes ten times as long.
    """
    if not (search := search.strip()):
        return Q()
    has_the_words = _with_words(search)
    ids = list(Person.objects.filter(has_the_words).values_list("id", flat=True)[:MANY_MATCHES])
    return Q(id__in=ids) if len(ids) < MANY_MATCHES else has_the_words


def _with_words(search: str) -> Q:
    if email := normalise_email(search):
        return Q(listing__words__contains=fold(email))
    words = words_of(search)[:MOST_WORDS]
    if phone := parse_phone(search, current_company().region):
        return Q(listing__words__contains=phone) | Q(listing__words__contains="".join(words).lstrip("0"))
    if _PART_OF_A_PHONE.fullmatch(search) and (digits := "".join(words).lstrip("0")):
        return Q(listing__words__contains=digits)
    # Beside a name too, a number may be typed with the 0 that its stored form lacks.
    sought = [word.lstrip("0") or word if word.isdecimal() else word for word in words]
    return Q(*(("listing__words__contains", word) for word in sought)) if words else Q(pk__in=[])


parse_person_id = parse_uuid


def find_person(id: str | UUID) -> Person | None:
    """Also one who was merged or taken off the list."""
    key = parse_person_id(id)
    return Person.objects.filter(pk=key).first() if key else None


def get_person(id: str | UUID, *, or_deleted: bool = False) -> Person:
    person = find_person(id)
    if person and (or_deleted or not person.deleted):
        return person
    if person and person.merged_into_id:
        message = _("This person was merged into another (%(id)s). Use that one.")
        kept = str(survivor_of(person).id)
        raise Refusal("not_found", message % {"id": kept}, merged_into=kept)
    raise Refusal("not_found", _("Nobody on the people list has this id. Search by name or e-mail address."))


def survivor_of(person: Person) -> Person:
    """The person themself, or the one into whom they were last merged."""
    while person.merged_into:
        person = person.merged_into
    return person


def tags_in_use() -> list[tuple[str, int]]:
    """The commonest tags in alphabetical order, each as someone spelled it, with how many people have it."""
    rows = list(
        Handle.objects.filter(kind=Handle.Kind.TAG)
        .values_list("value")
        .annotate(count=Count("*"), example=Min("id"))
        .order_by("-count")[:MOST_TAGS_OFFERED]
    )
    examples = Person.objects.filter(handles__in=[example for _key, _count, example in rows])
    spellings = {tag_key(tag): tag for person in examples for tag in person.tags}
    return [(spellings.get(key, key), count) for key, count, _example in sorted(rows)]
