"""Turns what a visitor sent into a person and a record. Every refusal here is worded for the visitor."""

import re
from dataclasses import astuple, replace
from datetime import timedelta

from django.utils.text import capfirst
from django.utils.translation import gettext as _

from dossier.models import Site
from office.company import current_company
from office.guard import Policy, scan_secrets
from office.models import Actor, Event
from office.models.actors import Scope
from office.phones import parse_phone
from office.refusals import Refusal, invalid_argument
from office.repeats import sendings
from office.repeats.models import Sending
from office.screening import findings_in
from office.text import is_storable
from office.throttle import throttle
from office.transactions import writing
from people.addresses import normalise_email
from people.visitors import match_or_create
from records.content import as_lines, checked_content
from records.models import Record
from records.storing import Addition, store_records
from sites.fields import Submission
from sites.models import SiteForm
from sites.places import check_slot, no_place_for_a_visitor
from sites.services import get_form

# For all visitors together, so that robots with many addresses can't fill a module overnight.
MOST_AN_HOUR = 200
# A site's form has no token, so the same fields within this time are taken for one request.
SAME_REQUEST = timedelta(seconds=30)
LONGEST_LABEL = 60
_UNFIT = ("invalid_data", "invalid_arguments", "too_large")


def submit(*, form: SiteForm, sent: Submission) -> Record | Sending:
    """Gives the new record, or the earlier sending that this one repeats."""
    _check_person(sent)
    check_slot(form.module, sent.data)
    try:
        throttle(f"form {form.id}", limit=MOST_AN_HOUR, seconds=3600)
        return _store(form, sent)
    except Refusal as refusal:
        raise _naming_the_field(for_a_visitor(refusal), sent) from None


def for_a_visitor(refusal: Refusal) -> Refusal:
    """The services' own messages and details are for insiders: they name modules, people and findings."""
    match refusal.code:
        case "secret_found":
            message = _("Please don’t send a password, a key or a card number. Take it out and send again.")
        case code if code in _UNFIT:
            message = _(
                "What you sent is too long, or holds a character that we can’t keep. "
                "Please shorten it and send again."
            )
        case "slot_full":
            return no_place_for_a_visitor(refusal)
        case "rate_limited":
            message = _("Too many requests have just been sent. Please try again a little later.")
            return Refusal(refusal.code, message, **refusal.details)
        case _:
            return Refusal("unavailable", _("We can’t take requests just now. Please contact us directly."))
    return Refusal(refusal.code, message)


def _naming_the_field(refusal: Refusal, sent: Submission) -> Refusal:
    fields = {_("Name"): sent.name, **sent.rest}
    lines = {field: as_lines({field: value}) for field, value in fields.items()}
    if refusal.code == "secret_found":
        at_fault = [field for field, _finding in findings_in(lines, Policy(), scan_secrets)]
    elif refusal.code in _UNFIT:
        at_fault = [field for field, text in lines.items() if not is_storable(text)]
        # Past a record's limit it is `invalid_data`; any other limit is that of the person's name.
        longest = max(lines, key=lambda field: len(lines[field]))
        at_fault.append(longest if refusal.code == "invalid_data" else _("Name"))
    else:
        at_fault = []
    if not at_fault:
        return refusal
    label = capfirst(re.sub(r"[\W_]+", " ", at_fault[0]).strip()[:LONGEST_LABEL])
    message = _("Look at the field “%(field)s”. %(problem)s") % {"field": label, "problem": refusal.message}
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
    # A newsletter's form asks for an address alone, and a record can't be empty.
    content = checked_content(actor=visitor, module=module, data=sent.data or {"site": form.site.name})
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
