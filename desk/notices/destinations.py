"""The owner's list of places where notices go."""

from typing import Any

from django.conf import settings
from django.db.models import F, Max
from django.utils import timezone
from django.utils.translation import gettext as _

from desk.notices.channels import Notice, apprise_service, send
from desk.notices.models import Destination, Failure
from office.accounts import checked_email
from office.activity import log_event
from office.actors import require_owner
from office.addresses import absolute_url
from office.models import Actor, Event
from office.refusals import Refusal, invalid_argument
from office.transactions import writing

MOST_DESTINATIONS = 20


def add_destination(*, actor: Actor, address: str) -> Destination:
    """It hears of what happens from now on."""
    require_owner(actor)
    destination = _checked(address.strip())
    with writing():
        if Destination.objects.filter(address=destination.address).exists():
            raise invalid_argument("address", _("Notices already go to this address."))
        if Destination.objects.count() >= MOST_DESTINATIONS:
            message = _("Notices go to at most %(limit)d addresses. Remove one first.")
            raise Refusal("limit_reached", message % {"limit": MOST_DESTINATIONS}, limit=MOST_DESTINATIONS)
        destination.last_event_id = newest_event_id()
        destination.save()
        _log(actor, destination, Event.Action.CREATED)
    return destination


def remove_destination(*, actor: Actor, destination: Destination) -> None:
    require_owner(actor)
    with writing():
        _log(actor, destination, Event.Action.DELETED)
        destination.delete()


def try_destination(*, actor: Actor, destination: Destination) -> None:
    require_owner(actor)
    body = _("Notices from Classeur will arrive here.") + "\n" + absolute_url("/admin/")
    failure = send(destination, Notice(_("A test from Classeur"), body))
    note_outcome(destination, failure)
    if failure:
        raise Refusal("unavailable", failure.label)


def note_outcome(destination: Destination, failure: Failure | None, **progress: Any) -> None:
    outcome: dict[str, Any] = {"sent_at": timezone.now(), "failures_in_a_row": 0}
    if failure:
        outcome = {
            "failed_at": timezone.now(),
            "failure": failure,
            "failures_in_a_row": F("failures_in_a_row") + 1,
        }
    with writing():
        Destination.objects.filter(pk=destination.pk).update(**outcome, **progress)


def newest_event_id() -> int:
    return Event.objects.aggregate(newest=Max("id"))["newest"] or 0


def _checked(address: str) -> Destination:
    if "://" in address or "@" not in address:
        return Destination(address=address, service=str(apprise_service(address).service_name))
    if not settings.EMAIL_HOST:
        message = _("This Classeur has no mail server. Use ntfy or another service instead.")
        raise invalid_argument("address", message)
    return Destination(address=checked_email(address))


def _log(actor: Actor, destination: Destination, action: str) -> None:
    target = _("Notices by %(service)s") % {"service": destination.service or _("e-mail")}
    log_event(actor, action, Event.Kind.ACCOUNT, f"notices-{destination.pk}", target=target)
