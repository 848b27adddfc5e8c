"""Turns what a visitor sent into a person and a record. Every refusal here is worded for the visitor."""

from dataclasses import astuple, replace
from datetime import timedelta

from django.utils.translation import gettext as _

from dossier.models import Site
from office.company import current_company
from office.models import Actor, Event
from office.models.actors import Scope
from office.phones import parse_phone
from office.refusals import Refusal, invalid_argument
from office.repeats import sendings
from office.repeats.models import Sending
from office.throttle import throttle
from office.transactions import writing
from people.addresses import normalise_email
from people.visitors import match_or_create
from records.content import checked_content
from records.models import Record
from records.storing import Addition, store_records
from sites.fields import Submission
from sites.models import SiteForm
from sites.services import get_form

# For all visitors together, so that robots with many addresses can't fill a module overnight.
MOST_AN_HOUR = 200
# A site's form has no token, so the same fields within this time are taken for one request.
SAME_REQUEST = timedelta(seconds=30)


def submit(*, form: SiteForm, sent: Submission) -> Record | Sending:
    """Gives the new record, or the earlier sending that this one repeats."""
    _check_person(sent)
    try:
        throttle(f"form {form.id}", limit=MOST_AN_HOUR, seconds=3600)
        return _store(form, sent)
    except Refusal as refusal:
        raise for_a_visitor(refusal) from None


def for_a_visitor(refusal: Refusal) -> Refusal:
    """The services' own messages and details are for insiders: they name modules, people and findings."""
    match refusal.code:
        case "secret_found":
            message = _("Please don’t send a password, a key or a card number. Take it out and send again.")
        case "invalid_data" | "invalid_arguments" | "too_large":
            message = _(
                "What you sent is too long, or holds a character that we can’t keep. "
                "Please shorten it and send again."
            )
        case "rate_limited":
            message = _("Too many requests have just been sent. Please try again a little later.")
            return Refusal(refusal.code, message, **refusal.details)
        case _:
            return Refusal("unavailable", _("We can’t take requests just now. Please contact us directly."))
    return Refusal(refusal.code, message)


def _check_person(sent: Submission) -> None:
    if not (sent.name or sent.email or sent.phone):
        raise invalid_argument("name", _("Please give your name, e-mail address or phone number."))
    if sent.email and not normalise_email(sent.email):
        message = _("Your e-mail address seems mistyped. It should look like name@example.com.")
        raise invalid_argument("email", message)
    if sent.phone and not parse_phone(sent.phone, current_company().region):
        message = _(
            "Your phone number seems mistyped. Check its digits, and start a foreign number "
            "with + and its country code."
        )
        raise invalid_argument("phone", message)


def _store(form: SiteForm, sent: Submission) -> Record | Sending:
    visitor, module = _visitor_of(form.site), form.module.name
    data = {"name": sent.name, **sent.rest} if sent.name else sent.rest
    # A newsletter's form asks for an address alone, and a record can't be empty.
    content = checked_content(actor=visitor, module=module, data=data or {"site": form.site.name})
    key = sendings.digest("visitor", [form.id, astuple(sent)]).hex()
    with writing():
        # In the record's own transaction: a refusal or a crash leaves the visitor free to try again.
        if earlier := sendings.claim(key, lasting=SAME_REQUEST):
            return earlier
        notify = get_form(form.site, module).notify
        person = match_or_create(actor=visitor, name=sent.name, email=sent.email, phone=sent.phone)
        addition = Addition(replace(content, person_id=person.id))
        [record] = store_records(actor=visitor, module=module, additions=[addition])
        event = Event.objects.get(kind=Event.Kind.RECORD, key=str(record.id))
        event.details |= {"site": form.site.name, "notify": notify}
        event.save(update_fields=["details"])
    return record


def _visitor_of(site: Site) -> Actor:
    """One actor stands for all of a site's visitors, so that the activity log names none of them."""
    with writing():
        return Actor.objects.get_or_create(
            kind=Actor.Kind.VISITOR,
            name=_("Visitor (%(site)s)") % {"site": site.name},
            defaults={"scopes": [Scope.RECORDS, Scope.PEOPLE]},
        )[0]
