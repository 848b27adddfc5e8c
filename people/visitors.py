"""People who write in through a site's form. Anyone can type any address, so nothing known is overwritten."""

from dataclasses import replace
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from office.actors import require_scope
from office.models import Actor, Event
from office.models.actors import Scope
from office.refusals import Refusal
from office.transactions import writing
from people.details import Details, check_whole
from people.identity import Directory
from people.lookup import name_key
from people.models import Person, Suggestion
from people.services import screened, update_person
from people.versions import Change, assign, write_versions

MOST_SUGGESTIONS_A_PERSON = 20


def match_or_create(*, actor: Actor, name: str = "", email: str = "", phone: str = "") -> Person:
    """The person with these details, made if need be. What differs from a known one waits for staff."""
    details = screened(actor, Details(name=name, emails=[email], phones=[phone]))
    check_whole(details)
    with writing():
        directory = Directory().load([details])
        if person := directory.named_sharer(details):
            _suggest(person, replace(details, emails=[]))
        elif person := next(directory.same_as(details), None):
            _suggest(person, details)
        else:
            person = assign(Person(), details)
            write_versions([Change(person, Event.Action.CREATED)], actor=actor)
    return person


def waiting_suggestions() -> QuerySet[Suggestion]:
    return Suggestion.objects.filter(person__deleted=False).select_related("person")


def accept_suggestion(*, actor: Actor, id: int, base_version: int) -> Person:
    suggestion = _waiting(id)
    name = {"name": suggestion.name} if suggestion.name else {}
    with writing():
        dismiss_suggestion(actor=actor, id=id)
        return update_person(
            actor=actor,
            id=suggestion.person_id,
            base_version=base_version,
            replace=False,
            emails=[suggestion.email],
            phones=[suggestion.phone],
            **name,
        )


def dismiss_suggestion(*, actor: Actor, id: int) -> None:
    require_scope(actor, Scope.PEOPLE)
    with writing():
        _waiting(id).delete()


def _waiting(id: int) -> Suggestion:
    suggestion = waiting_suggestions().filter(id=id).first()
    if suggestion is None:
        raise Refusal("not_found", _("Someone has already dealt with these details."))
    return suggestion


def _suggest(person: Person, typed: Details) -> None:
    news: dict[str, Any] = {
        "name": typed.name if name_key(typed.name) != name_key(person.name) else "",
        "email": next((email for email in typed.emails if email not in person.emails), ""),
        "phone": next((phone for phone in typed.phones if phone not in person.phones), ""),
    }
    if any(news.values()) and person.suggestions.count() < MOST_SUGGESTIONS_A_PERSON:
        Suggestion.objects.get_or_create(person=person, **news)
