"""DRF's policies for an agent's call, over REST and MCP alike. The settings name them."""

import logging
from typing import Any

from django.conf import settings
from django.http import HttpResponse
from django.utils.translation import gettext as _
from rest_framework import authentication, negotiation, parsers, permissions, throttling
from rest_framework.request import Request

from api.http import json_object, read_body, unavailable
from api.oauth.tokens import agent_for_access_token
from office.agents import agent_for_token, note_call
from office.models import Agent
from office.refusals import Refusal
from office.throttle import throttle
from office.transactions import is_outage

logger = logging.getLogger(__name__)


def require_active(agent: Agent) -> None:
    if agent.status == Agent.Status.PAUSED:
        raise Refusal("unauthenticated", _("The owner has paused this agent. Ask them to resume it."))
    if agent.status == Agent.Status.REVOKED:
        raise Refusal("unauthenticated", _("This agent was revoked for good. Create a new one."))


def count_call(agent: Agent) -> None:
    throttle(f"agent {agent.token_digest}", limit=settings.CLASSEUR_RATE_LIMIT)
    note_call(agent)


class TokenAuthentication(authentication.BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Agent, None]:
        scheme, _space, token = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() == "bearer" and (token := token.strip()):
            agent = agent_for_token(token) or agent_for_access_token(token, request)
            if agent and agent.status != Agent.Status.REVOKED:
                return agent, None
        message = _("Send a valid token, as “Authorization: Bearer …”. The owner makes one in the admin.")
        raise Refusal("unauthenticated", message)


class IsNotPaused(permissions.BasePermission):
    """Scopes are checked by `Operation.call`, since an MCP request names its operation in its body."""

    def has_permission(self, request: Any, view: object) -> bool:
        require_active(request.user)
        return True


class AgentThrottle(throttling.BaseThrottle):
    """DRF's own throttles would write to the database on every call."""

    def allow_request(self, request: Any, view: object) -> bool:
        count_call(request.user)
        return True


class AlwaysJson(negotiation.BaseContentNegotiation):
    """Whatever the headers say: `curl -d` calls its JSON a form."""

    def select_parser(self, request: Request, parsers: Any) -> Any:
        return parsers[0]

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


class BoundedJsonParser(parsers.BaseParser):
    def parse(self, stream: Any, media_type: str | None = None, parser_context: Any = None) -> dict[str, Any]:
        return json_object(read_body(stream, parser_context["limit"]))


def exception_handler(error: Exception, context: dict[str, Any]) -> HttpResponse | None:
    if is_outage(error):
        logger.error("The database or the disk is unavailable: %s", error)
        error = unavailable()
    return context["view"].refuse(error) if isinstance(error, Refusal) else None
