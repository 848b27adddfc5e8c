"""Keeps sites and the admin apart.

This is the first middleware, and it answers for sites itself. So their requests meet no session, and
their responses get none of the admin's cookies, headers or language, whatever is added below it.
"""

from collections.abc import Callable
from typing import Any

from django.core.handlers.exception import response_for_exception
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.middleware.security import SecurityMiddleware
from django.shortcuts import render
from django.urls import resolve

from dossier.models import Site
from dossier.sites.hosting import is_classeurs_own
from office.transactions import is_outage
from sites.views import answer

# Without allow-same-origin, a page has an origin of its own and can't act as whoever is signed in.
# Pop-ups escape so that a link to another site works; they stay out of their opener's reach.
SANDBOX = (
    "sandbox allow-scripts allow-forms allow-popups allow-popups-to-escape-sandbox "
    "allow-modals allow-downloads"
)
HEADERS = {
    "X-Content-Type-Options": "nosniff",
    # Browsers ask again each time, with the ETag, so a deploy shows all at once.
    "Cache-Control": "no-cache",
    "Referrer-Policy": "strict-origin-when-cross-origin",
    # With the admin's same-origin policy, browsers refuse to show a sandboxed page.
    "Cross-Origin-Opener-Policy": "unsafe-none",
}


class SiteHostMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response
        # Classeur's host keeps its HTTPS redirect and HSTS. A site's own domain is not ours to pin.
        self.on_shared_host: Callable[[HttpRequest], Any] = SecurityMiddleware(_on_shared_host)

    def __call__(self, request: HttpRequest) -> HttpResponse:
        host, _port = split_domain_port(request.META.get("HTTP_HOST") or request.META["SERVER_NAME"])
        if not is_classeurs_own(host):
            return _on_own_host(request, host) or self.get_response(request)
        if not request.path_info.startswith("/sites/"):
            return self.get_response(request)
        response: HttpResponse = self.on_shared_host(request)
        response["Content-Security-Policy"] = SANDBOX
        return response


def _on_shared_host(request: HttpRequest) -> HttpResponse:
    try:
        route = resolve(request.path_info)
        return _finished(route.func(request, **route.kwargs))
    except Exception as error:
        return _finished(_failure(request, error))


def _on_own_host(request: HttpRequest, host: str) -> HttpResponse | None:
    """None for a host name that is no site's, which Django then refuses."""
    try:
        site = Site.objects.exclude(host="").filter(host=host).first()
        if site is None:
            return None
        # Links and forms written for the shared host keep working.
        path = request.path_info.removeprefix(f"/{site.folder}/").removeprefix("/")
        return _finished(answer(request, site, path, home="/", sandboxed=False))
    except Exception as error:
        return _finished(_failure(request, error))


def _failure(request: HttpRequest, error: Exception) -> HttpResponse:
    if is_outage(error):
        return render(None, "503.html", status=503)
    return response_for_exception(request, error)


def _finished(response: HttpResponse) -> HttpResponse:
    for name, value in HEADERS.items():
        response[name] = value
    if response.status_code != 304:
        response["Content-Length"] = len(response.content)
    return response
