"""Tells each destination what the activity log has gained since it was last told."""

import logging
from datetime import timedelta

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from desk.notices.channels import Notice, send
from desk.notices.destinations import newest_event_id, note_outcome
from desk.notices.models import Destination, Failure
from desk.notices.news import gather_news
from office.company import company_locale, current_company
from office.models import Event
from office.transactions import writing

logger = logging.getLogger(__name__)

# A burst has this long to finish before its notice, and what comes after waits for the next one.
GATHERING = timedelta(seconds=10)
QUIET = timedelta(minutes=1)
# Longer than any sending: past it, the server that claimed the destination is taken to have died.
CLAIM = timedelta(minutes=3)
FIRST_RETRY = timedelta(seconds=30)
LONGEST_RETRY = timedelta(hours=1)


def deliver_due() -> None:
    """One read when there is nothing to tell."""
    for id in _due().values_list("id", flat=True):
        with writing():
            destination = _due().filter(id=id).first()
            if destination is None:
                continue
            destination.not_before = timezone.now() + CLAIM
            destination.save(update_fields=["not_before"])
        _deliver(destination)


def _due() -> QuerySet[Destination]:
    now = timezone.now()
    untold = Event.objects.filter(id__gt=OuterRef("last_event_id"), at__lte=now - GATHERING)
    return Destination.objects.filter(Exists(untold), not_before__lte=now).order_by("id")


def _deliver(destination: Destination) -> None:
    newest = newest_event_id()
    events = Event.objects.filter(id__gt=destination.last_event_id, id__lte=newest)
    with company_locale(current_company()):
        notice, warned_modules = gather_news(events, destination.warned_modules)
    progress = {"last_event_id": newest, "warned_modules": warned_modules}
    if notice is None:
        with writing():
            Destination.objects.filter(pk=destination.pk).update(not_before=timezone.now(), **progress)
    elif failure := _send(destination, notice):
        wait = min(FIRST_RETRY * 2 ** min(destination.failures_in_a_row, 10), LONGEST_RETRY)
        note_outcome(destination, failure, not_before=timezone.now() + wait)
    else:
        note_outcome(destination, None, not_before=timezone.now() + QUIET, **progress)


def _send(destination: Destination, notice: Notice) -> Failure | None:
    try:
        return send(destination, notice)
    except Exception as error:
        # One faulty plugin must not hold up the other destinations. Its message may quote the address.
        logger.error("A notice to destination %d raised %s.", destination.pk, type(error).__name__)
        return Failure.REFUSED
