"""What the owner looks for first: today's bookings, and the requests that came from the site."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import time, timedelta

from django.utils import timezone

from desk.dashboard.agenda import TODAY_SHOWN, Dated
from desk.dashboard.cards import Card
from office.models import Actor, Event
from records.formatting import record_label
from records.models import Module, Record

REQUESTS_SHOWN = 3
NEW_FOR = timedelta(days=7)
# Under the limit that SQLite puts on a query's values.
MOST_REQUESTS = 10_000


@dataclass(frozen=True)
class Today:
    bookings: list[Dated]
    count: int


@dataclass(frozen=True)
class Requests:
    latest: list[tuple[Record, str]]
    count: int

    @property
    def modules(self) -> list[Module]:
        return list(dict.fromkeys(record.module for record, _label in self.latest))


def todays_bookings(cards: Sequence[Card]) -> Today:
    agendas = [card.agenda for card in cards]
    bookings = sorted((each for one in agendas for each in one.today), key=lambda each: each.time or time.max)
    now = timezone.localtime().time()
    over = sum((each.time or time.max) < now for each in bookings)
    count = sum(len(agenda.todays_serials) for agenda in agendas)
    return Today(bookings[: over + TODAY_SHOWN][-TODAY_SHOWN:], count)


def new_requests() -> Requests:
    """A request stays new until someone changes its record, or for a week."""
    sent = Event.objects.filter(
        actor__in=Actor.objects.filter(kind=Actor.Kind.VISITOR),
        action=Event.Action.CREATED,
        at__gte=timezone.now() - NEW_FOR,
    )
    # The kind is tested here, or the database would walk every record's events by that index.
    latest_sent = sent.order_by("-id").values_list("kind", "key")[:MOST_REQUESTS]
    ids = [key for kind, key in latest_sent if kind == Event.Kind.RECORD]
    untouched = Record.objects.filter(id__in=ids, version=1)
    latest = untouched.select_related("module", "person").order_by("-serial")[:REQUESTS_SHOWN]
    return Requests([(record, record_label(record)) for record in latest], untouched.count())
