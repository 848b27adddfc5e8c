import logging
from collections.abc import Callable

from django.conf import settings
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import render
from django.utils import translation

from api.http import declared_length, refusal_response, unavailable
from office.admin.uploads import UPLOAD_LIMIT
from office.company import company_locale, find_company
from office.transactions import is_outage

logger = logging.getLogger(__name__)

# These set the language themselves, once they know the caller, or need none.
MACHINE_PATHS = ("/api/v1/", "/mcp", "/healthz")
# An upload, with room for the rest of its form.
LARGEST_FORM = UPLOAD_LIMIT + 2 * 1024 * 1024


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
                return self._page(request)
        picked = settings.LANGUAGE_COOKIE_NAME in request.COOKIES
        with company_locale(company), translation.override(readers_language if picked else company.language):
            return self._page(request)

    def _page(self, request: HttpRequest) -> HttpResponse:
        # Django would write an upload of any size to the disk, before it knows who sends it.
        if declared_length(request) > LARGEST_FORM:
            return render(None, "413.html", status=413)
        if request.method == "POST" and request.path.startswith("/admin/"):
            # Otherwise the CSRF check receives the form, out of the reach of `process_exception`.
            try:
                request.FILES  # noqa: B018
            except OSError as error:
                return self.process_exception(request, error) or HttpResponseBadRequest()
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not is_outage(exception):
            return None
        logger.error("The database or the disk is unavailable: %s", exception)
        if request.path.startswith(MACHINE_PATHS):
            return refusal_response(unavailable())
        return render(None, "503.html", status=503)
