"""Who is calling, for REST and MCP alike."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext as _

from api.oauth.tokens import agent_for_access_token
from office.agents import agent_for_token, note_call
from office.company import company_locale, find_company
from office.models import Agent
from office.refusals import Refusal
from office.throttle import throttle
from office.transactions import is_outage

logger = logging.getLogger(__name__)


@contextmanager
def calling_agent(request: HttpRequest) -> Iterator[Agent]:
    """Admits the caller and speaks the company's language meanwhile. An outage becomes `unavailable`."""
    with ExitStack() as stack:
        try:
            if company := find_company():
                stack.enter_context(company_locale(company))
            yield _admit(request)
        except Exception as error:
            if not is_outage(error):
                raise
            logger.error("The database or the disk is unavailable: %s", error)
            raise unavailable() from None


def unavailable() -> Refusal:
    return Refusal("unavailable", _("Classeur can’t reach its data just now. Try again in a moment."))


def _admit(request: HttpRequest) -> Agent:
    scheme, _space, token = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
    token = token.strip()
    agent = None
    if scheme.lower() == "bearer" and token:
        agent = agent_for_token(token) or agent_for_access_token(token, request)
    if agent is None or agent.status == Agent.Status.REVOKED:
        message = _("Send a valid token, as “Authorization: Bearer …”. The owner makes one in the admin.")
        raise Refusal("unauthenticated", message)
    if agent.status == Agent.Status.PAUSED:
        raise Refusal("unauthenticated", _("The owner has paused this agent. Ask them to resume it."))
    throttle(f"agent {agent.token_digest}", limit=settings.CLASSEUR_RATE_LIMIT)
    note_call(agent)
    return agent
