"""What a visitor gets: a site's files, its forms, and the few pages that Classeur adds to them."""

import re
from collections.abc import Iterable
from datetime import timedelta
from functools import partial

from django.core.exceptions import BadRequest, SuspiciousOperation
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed, HttpResponseRedirect, JsonResponse
from django.http.multipartparser import MultiPartParserError
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _

from dossier.models import Site
from dossier.sites.reading import find_site
from dossier.sites.serving import live_file, redirect_to_folder, serve
from office.addresses import client_address
from office.company import company_locale, current_company, find_company
from office.refusals import Refusal
from office.repeats.models import Sending
from office.throttle import throttle
from sites.drafts import open_drafts
from sites.fields import HONEYPOT, sort_fields
from sites.places import public_places
from sites.previews import previewed_file
from sites.services import get_form
from sites.submissions import for_a_visitor, submit

FORM_LIMIT = 64 * 1024
MOST_FROM_AN_ADDRESS = 20
ADDRESS_WINDOW = 600
# A repeat that comes later than this may be meant, so the visitor is told that it counted once.
DOUBLE_TAP = timedelta(seconds=3)
ENCODINGS = ("application/x-www-form-urlencoded", "multipart/form-data")

# Below any folder, so that one relative action works from every page, on either host.
_FORM_PATH = re.compile(r"(?:.*/)?forms/([^/]+)/?")
_PLACES_PATH = re.compile(r"(?:.*/)?forms/([^/]+)/places/?")


def on_shared_host(request: HttpRequest, address: str) -> HttpResponse:
    name, slash, path = address.partition("/")
    site = find_site(name)
    # A service worker would outlive its page, and answer for Classeur's own origin.
    if site is None or "Service-Worker" in request.headers:
        return _not_found()
    if site.online and not slash:
        return redirect_to_folder(request)
    return answer(request, site, path, home=f"/{site.folder}/", sandboxed=True)


def answer(request: HttpRequest, site: Site, path: str, *, home: str, sandboxed: bool) -> HttpResponse:
    if not site.online:
        return _not_found()
    form_path = _FORM_PATH.fullmatch(path)
    if form_path and request.method == "POST":
        return _receive(request, site, form_path[1], home)
    if request.method not in ("GET", "HEAD"):
        return HttpResponseNotAllowed(["GET", "HEAD"])
    if form_path and "sent" in request.GET:
        with company_locale(current_company()):
            return _page(_("Thank you"), _thanks(request.GET["sent"]), home=home)
    response = _places(site, path) or serve(request, path, partial(live_file, site))
    if response is None:
        return _not_found(home)
    if sandboxed:
        # In the sandbox, a page's own modules, fonts and data come from another origin.
        response["Access-Control-Allow-Origin"] = "*"
    return response


def preview(request: HttpRequest, secret: str, slash: str, path: str) -> HttpResponse:
    """The site as a yes would leave it, online or not. Its forms store nothing."""
    draft = open_drafts().filter(secret=secret).first()
    if draft is None or "Service-Worker" in request.headers:
        return _not_found()
    if not slash:
        return redirect_to_folder(request)
    if request.method == "POST" and _FORM_PATH.fullmatch(path):
        with company_locale(current_company()):
            text = _("Nothing was sent. A form takes requests only on the published site.")
            return _page(_("This is a preview"), text, home=draft.home)
    if request.method not in ("GET", "HEAD"):
        return HttpResponseNotAllowed(["GET", "HEAD"])
    response = (
        _places(find_site(draft.site), path)
        or serve(request, path, partial(previewed_file, draft))
        or _not_found(draft.home)
    )
    response["Access-Control-Allow-Origin"] = "*"
    response["X-Robots-Tag"] = "noindex, nofollow"
    return response


def _places(site: Site | None, path: str) -> HttpResponse | None:
    """None for any other address, and for a form that is not open."""
    if site is None or not (found := _PLACES_PATH.fullmatch(path)):
        return None
    try:
        module = get_form(site, found[1]).module
    except Refusal:
        return None
    return JsonResponse(public_places(module), headers={"Access-Control-Allow-Origin": "*"})


def _receive(request: HttpRequest, site: Site, module: str, home: str) -> HttpResponse:
    outcome = None
    with company_locale(current_company()):
        try:
            form = get_form(site, module)
            _admit(request)
            posted = _posted(request)
            # A robot is thanked like anyone, so that it learns nothing.
            if not any(request.POST.getlist(HONEYPOT)):
                outcome = submit(form=form, sent=sort_fields(posted))
        except Refusal as refusal:
            title = _("Your request was not sent")
            response = _page(title, refusal.message, home=home, status=refusal.status, refused=True)
            if "retry_after" in refusal.details:
                response["Retry-After"] = refusal.details["retry_after"]
            return response
    is_late_repeat = isinstance(outcome, Sending) and timezone.now() - outcome.at > DOUBLE_TAP
    # Reloading the thank-you page then books nothing twice.
    return HttpResponseRedirect(f"{home}{form.action}?sent{'=again' if is_late_repeat else ''}", status=303)


def _thanks(sent: str) -> str:
    if sent == "again":
        return _(
            "We had just received this same request, so it counts once. "
            "If you mean to make a second one, wait a minute and send it again."
        )
    return _("We have received your request.")


def _admit(request: HttpRequest) -> None:
    try:
        throttle(f"visitor {client_address(request)}", limit=MOST_FROM_AN_ADDRESS, seconds=ADDRESS_WINDOW)
    except Refusal as refusal:
        raise for_a_visitor(refusal) from None
    length = request.headers.get("Content-Length", "")
    if length.isdecimal() and int(length) > FORM_LIMIT:
        message = _("What you sent is too large. Please shorten it, attach no file, and send again.")
        raise Refusal("too_large", message)


def _posted(request: HttpRequest) -> Iterable[tuple[str, list[str]]]:
    unreadable = Refusal("invalid_arguments", _("We could not read this form. Please contact us directly."))
    if request.content_type not in ENCODINGS:
        raise unreadable
    try:
        fields, files = request.POST, request.FILES
    except (MultiPartParserError, SuspiciousOperation, BadRequest):
        raise unreadable from None
    if files:
        raise Refusal("invalid_arguments", _("This form takes no attachment. Please send it without one."))
    return fields.lists()


def _not_found(home: str = "") -> HttpResponse:
    company = find_company()
    if company is None:
        return HttpResponse(status=404)
    with company_locale(company):
        return _page(_("Page not found"), _("There is nothing at this address."), home=home, status=404)


def _page(title: str, text: str, *, home: str, status: int = 200, refused: bool = False) -> HttpResponse:
    """Rendered with no request: nothing of a signed-in reader can reach it."""
    context = {"title": title, "text": text, "home": home, "refused": refused}
    return render(None, "sites/visitor.html", context, status=status)
