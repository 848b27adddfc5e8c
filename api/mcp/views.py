"""/mcp: admits the caller as REST does, and leaves the protocol to the SDK."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.functional import cached_property
from django.utils.translation import gettext as _
from rest_framework.request import Request

from api.http import challenge
from api.mcp.messages import Message, read_message
from api.mcp.methods import Question, answer
from api.mcp.tools import tool_error
from api.oauth.addresses import issuer
from api.views import AgentView
from office.refusals import Refusal


class McpView(AgentView):
    schema = None

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        self.accepted_origin = _accepted_origin(request)
        if not self.accepted_origin:
            return super().dispatch(request, *args, **kwargs)
        # Before a page may call, its browser asks, with no token.
        if request.method == "OPTIONS":
            asked = request.headers.get("Access-Control-Request-Headers", "")
            response: HttpResponseBase = HttpResponse(headers={"Access-Control-Allow-Headers": asked})
        else:
            response = super().dispatch(request, *args, **kwargs)
        response["Access-Control-Allow-Origin"] = self.accepted_origin
        response["Access-Control-Expose-Headers"] = "WWW-Authenticate, Retry-After"
        return response

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        # A page of another site must not reach a Classeur on the visitor's own network.
        if request.META.get("HTTP_ORIGIN") and not self.accepted_origin:
            message = _(
                "This origin may not call Classeur. Add it to CLASSEUR_ALLOWED_ORIGINS, or send none."
            )
            raise Refusal("forbidden", message)
        super().initial(request, *args, **kwargs)

    def post(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        agent = request.user
        return self._relay(lambda question: answer(agent, question, self.message))

    # The SDK answers the other methods too.
    options = http_method_not_allowed = post

    def refuse(self, refusal: Refusal) -> HttpResponse:
        response = super().refuse(refusal)
        if refusal.code == "unauthenticated":
            response["WWW-Authenticate"] = challenge(issuer(self.request))
        # As a tool error where a tool was called: a model reads those, and never sees an HTTP status.
        with suppress(Refusal):
            if refusal.code in ("rate_limited", "unavailable") and self.message.arguments is not None:
                response = self._relay(lambda question: tool_error(refusal))
                if refusal.code == "rate_limited":
                    response["Retry-After"] = refusal.details["retry_after"]
        return response

    # Not the one in functools: on Python 3.11, one stalled body would hold its lock against all requests.
    @cached_property
    def message(self) -> Message:
        return read_message(self.request)

    def _relay(self, respond: Callable[[Question], dict[str, Any]]) -> HttpResponse:
        # The SDK takes most of a second to import, which every command would pay if the URLconf did it.
        from api.mcp.bridge import borrowed_bridge
        from api.mcp.shortcut import answer_tool_call

        message = self.message
        if message.call and (response := answer_tool_call(self.request, message.call, respond)):
            return response
        with borrowed_bridge() as bridge:
            return bridge.exchange(self.request, message.envelope, respond)


def _accepted_origin(request: HttpRequest) -> str | None:
    origin = request.META.get("HTTP_ORIGIN", "").lower()
    if not origin:
        return None
    ours = (settings.CLASSEUR_URL.lower(), issuer(request).lower())
    return origin if origin in ours or origin in settings.CLASSEUR_ALLOWED_ORIGINS else None
