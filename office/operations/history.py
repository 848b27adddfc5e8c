from datetime import datetime

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from office.activity import events_for
from office.catalogue.answers import ActorSerializer, AnswerSerializer, Paged
from office.catalogue.arguments import Arguments, Moment, Text, cursor_field
from office.catalogue.operation import Answer, Operation, register, timestamp
from office.models import Actor, Event
from office.paging import LARGEST_ID, newest_first

PAGE_SIZE = 50
MANY_EVENTS = 2000


class HistoryArguments(Arguments):
    path = Text(required=False, help_text=_("Only this file."))
    record = Text(required=False, help_text=_("Only the record with this id."))
    since = Moment(required=False, help_text=_("Only after this time, such as 2027-03-01T00:00:00Z."))
    cursor = cursor_field()


class EventSerializer(AnswerSerializer):
    id = serializers.CharField()
    at = serializers.DateTimeField()
    actor = ActorSerializer()
    action = serializers.CharField()
    kind = serializers.CharField()
    target = serializers.CharField()
    version = serializers.IntegerField(allow_null=True)
    note = serializers.CharField()
    details = serializers.DictField()


class HistorySerializer(Paged):
    events = EventSerializer(many=True)


def history(
    actor: Actor, path: str = "", record: str = "", since: datetime | None = None, cursor: str = ""
) -> Answer:
    events = events_for(actor)
    if path:
        events = events.filter(kind=Event.Kind.FILE, key=path.lower())
    if record:
        events = events.filter(kind=Event.Kind.RECORD, key=record)
    if since:
        events = events.filter(at__gt=since, id__gte=_floor(since))
    page, next_cursor = newest_first(events, cursor=cursor, size=PAGE_SIZE)
    return {"events": [_event(event) for event in page], "next_cursor": next_cursor}


def _floor(since: datetime) -> int:
    """No later event has a lower id. Without it, a page that stays short is sought through the whole log.

    A clock can be set back, so the lowest id is not always that of the earliest event.
    """
    later = Event.objects.filter(at__gt=since).order_by("at")[:MANY_EVENTS]
    ids = list(later.values_list("id", flat=True))
    return min(ids, default=LARGEST_ID) if len(ids) < MANY_EVENTS else 0


def _event(event: Event) -> Answer:
    return {
        "id": str(event.id),
        "at": timestamp(event.at),
        "actor": event.actor.as_json(),
        "action": event.action,
        "kind": event.kind,
        "target": event.target,
        "version": event.version,
        "note": event.note,
        "details": event.details,
    }


register(
    Operation(
        name="history",
        method="GET",
        route="/history",
        description=_(
            "Who changed what and why, newest first. Use it to catch up, or to find an old version to read."
        ),
        arguments=HistoryArguments,
        answer=HistorySerializer,
        handler=history,
    ),
    order=30,
)
