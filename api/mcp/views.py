"""/mcp: admits the caller as REST does, and leaves the protocol to the SDK."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt

from api.callers import calling_agent
from api.http import challenge, refusal_response
from api.mcp.messages import Message, read_message
from api.mcp.tools import call_tool, list_tools, tool_error
from api.oauth.addresses import issuer
from office.catalogue.operation import Operation
from office.refusals import Refusal


@csrf_exempt
def endpoint(request: HttpRequest) -> HttpResponse:
    message = None
    try:
        _check_origin(request)
        with calling_agent(request) as agent:
            message = posted = read_message(request)
            return _relay(
                request, posted, lambda tool: call_tool(agent, tool, posted) if tool else list_tools(agent)
            )
    except Refusal as refusal:
        if refusal.code in ("rate_limited", "unavailable"):
            return _try_later(request, message, refusal)
        response = refusal_response(refusal)
        if refusal.code == "unauthenticated":
            response["WWW-Authenticate"] = challenge(issuer(request))
        return response


def _check_origin(request: HttpRequest) -> None:
    """A page of another site must not reach a Classeur on the visitor's own network."""
    origin = request.META.get("HTTP_ORIGIN")
    if origin and origin.lower() not in (settings.CLASSEUR_URL.lower(), issuer(request).lower()):
        raise Refusal("forbidden", _("Pages of other sites may not call Classeur. Send no Origin header."))


def _try_later(request: HttpRequest, message: Message | None, refusal: Refusal) -> HttpResponse:
    """As a tool error where a tool was called: a model reads those, and never sees an HTTP status."""
    plain = refusal_response(refusal)
    try:
        message = message or read_message(request)
    except Refusal:
        return plain
    if message.arguments is None:
        return plain
    response = _relay(request, message, lambda tool: tool_error(refusal))
    if "Retry-After" in plain:
        response["Retry-After"] = plain["Retry-After"]
    return response


def _relay(
    request: HttpRequest, message: Message, respond: Callable[[Operation | None], dict[str, Any]]
) -> HttpResponse:
    # The SDK takes most of a second to import, which every command would pay if the URLconf did it.
    from api.mcp.bridge import borrowed_bridge

    with borrowed_bridge() as bridge:
        return bridge.exchange(request, message.envelope, respond)
