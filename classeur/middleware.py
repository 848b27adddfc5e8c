from collections.abc import Callable

from django.conf import settings
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation

from office.company import company_locale, find_company
from office.transactions import is_outage

# These set the language themselves, once they know the caller, or need none.
MACHINE_PATHS = ("/api/v1/", "/mcp", "/healthz")


class CompanyLocaleMiddleware:
    """Shows pages in the company's time zone, and in its language unless the reader picked another."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.path.startswith(MACHINE_PATHS):
            return self.get_response(request)
        readers_language = translation.get_language_from_request(request)
        try:
            company = find_company()
        except DatabaseError as error:
            with translation.override(readers_language):
                if page := self.process_exception(request, error):
                    return page
            raise
        if company is None:
            with translation.override(readers_language):
                return self.get_response(request)
        picked = settings.LANGUAGE_COOKIE_NAME in request.COOKIES
        with company_locale(company), translation.override(readers_language if picked else company.language):
            return self.get_response(request)

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        return render(None, "503.html", status=503) if is_outage(exception) else None
