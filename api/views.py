from contextlib import ExitStack
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from rest_framework.request import Request
from rest_framework.views import APIView

from api.http import refusal_response
from office.company import company_locale, find_company
from office.refusals import Refusal


class AgentView(APIView):
    """Speaks the company's language from the token's check to the answer."""

    # DRF would add `Allow` to every answer.
    default_response_headers = property(lambda view: {})

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        with ExitStack() as self.until_answered:
            return super().dispatch(request, *args, **kwargs)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        if company := find_company():
            self.until_answered.enter_context(company_locale(company))
        super().initial(request, *args, **kwargs)

    def refuse(self, refusal: Refusal) -> HttpResponse:
        return refusal_response(refusal)
