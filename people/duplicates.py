"""People who are probably listed twice, and making one of two."""

from collections.abc import Iterator
from itertools import combinations, groupby, islice
from operator import itemgetter
from uuid import UUID

from django.db.models import Count
from django.utils.translation import gettext as _

from office.actors import require_scope
from office.models import Actor, Event
from office.models.actors import Scope
from office.refusals import Refusal, invalid_argument
from office.transactions import writing
from people.completing import with_names_noted
from people.details import Details, check_whole
from people.identity import MOST_COMPARED, Directory
from people.models import DistinctPair, Handle, Person
from people.names import look_alike
from people.queries import get_person
from people.versions import Change, assign, check_version, write_versions

Named = tuple[UUID, str]


def likely_duplicates(*, limit: int) -> list[tuple[Person, Person]]:
    """Pairs, the older first: those with one phone and similar names, then those with one name."""
    settled = set(DistinctPair.objects.values_list("first", "second"))

    def unsettled() -> Iterator[tuple[UUID, UUID]]:
        for kind in (Handle.Kind.PHONE, Handle.Kind.NAME):
            for (first, one), (second, other) in _sharing(kind):
                if (first, second) not in settled and look_alike(one, other):
                    settled.add((first, second))
                    yield first, second

    pairs = list(islice(unsettled(), limit))
    people = Person.objects.in_bulk([id for pair in pairs for id in pair])
    return [(people[first], people[second]) for first, second in pairs]


def mark_distinct(*, actor: Actor, one: str | UUID, other: str | UUID) -> None:
    require_scope(actor, Scope.PEOPLE)
    with writing():
        first, second = sorted([get_person(one).id, get_person(other).id])
        DistinctPair.objects.get_or_create(first_id=first, second_id=second)


def merged_details(kept: Person, other: Person) -> Details:
    """A name or an organisation that has no room goes to the notes."""
    return Details.of(kept).plus(with_names_noted(Details.of(kept), Details.of(other)))


def absorb_person(
    *, actor: Actor, id: str | UUID, base_version: int, other_id: str | UUID, other_version: int
) -> Person:
    """The list's half of a merge: `id` takes all the details of `other_id`, who leaves the list."""
    require_scope(actor, Scope.PEOPLE)
    if actor.is_agent:
        raise Refusal("forbidden", _("Agents never merge people. Tell the owner about the duplicate."))
    with writing():
        kept, other = get_person(id), get_person(other_id)
        if kept == other:
            raise invalid_argument("other_id", _("Choose two different people."))
        check_version(kept, base_version)
        check_version(other, other_version)
        details = merged_details(kept, other)
        check_whole(details)
        other.deleted, other.merged_into = True, kept
        write_versions([Change(other, Event.Action.MERGED, {"into": str(kept.id)})], actor=actor)
        Directory().load([details]).refuse_twin(details, besides=kept.id)
        write_versions(
            [Change(assign(kept, details), Event.Action.MERGED, {"from": str(other.id)})], actor=actor
        )
        other.suggestions.update(person=kept)
    return kept


def _sharing(kind: str) -> Iterator[tuple[Named, Named]]:
    handles = Handle.objects.filter(kind=kind)
    shared = handles.values("value").annotate(holders=Count("*")).filter(holders__gt=1).values("value")
    rows = handles.filter(value__in=shared).order_by("value", "person_id")
    for _value, holders in groupby(
        rows.values_list("value", "person", "person__name").iterator(), itemgetter(0)
    ):
        yield from combinations([(id, name) for _value, id, name in islice(holders, MOST_COMPARED)], 2)
