"""/mcp: admits the caller as REST does, and leaves the protocol to the SDK."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any

from django.conf import settings
from django.http import HttpResponse
from django.utils.translation import gettext as _
from rest_framework.request import Request

from api.http import challenge
from api.mcp.messages import Message, read_message
from api.mcp.tools import call_tool, list_tools, tool_error
from api.oauth.addresses import issuer
from api.views import AgentView
from office.catalogue.operation import Operation
from office.refusals import Refusal


class McpView(AgentView):
    schema = None

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        # A page of another site must not reach a Classeur on the visitor's own network.
        origin = request.META.get("HTTP_ORIGIN")
        if origin and origin.lower() not in (settings.CLASSEUR_URL.lower(), issuer(request).lower()):
            raise Refusal(
                "forbidden", _("Pages of other sites may not call Classeur. Send no Origin header.")
            )
        super().initial(request, *args, **kwargs)

    def post(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        agent = request.user
        return self._relay(lambda tool: call_tool(agent, tool, self.message) if tool else list_tools(agent))

    # The SDK answers the other methods too.
    options = http_method_not_allowed = post

    def refuse(self, refusal: Refusal) -> HttpResponse:
        response = super().refuse(refusal)
        if refusal.code == "unauthenticated":
            response["WWW-Authenticate"] = challenge(issuer(self.request))
        # As a tool error where a tool was called: a model reads those, and never sees an HTTP status.
        with suppress(Refusal):
            if refusal.code in ("rate_limited", "unavailable") and self.message.arguments is not None:
                response = self._relay(lambda tool: tool_error(refusal))
                if refusal.code == "rate_limited":
                    response["Retry-After"] = refusal.details["retry_after"]
        return response

    @cached_property
    def message(self) -> Message:
        return read_message(self.request)

    def _relay(self, respond: Callable[[Operation | None], dict[str, Any]]) -> HttpResponse:
        # The SDK takes most of a second to import, which every command would pay if the URLconf did it.
        from api.mcp.bridge import borrowed_bridge

        envelope = self.message.envelope
        with borrowed_bridge() as bridge:
            return bridge.exchange(self.request, envelope, respond)
