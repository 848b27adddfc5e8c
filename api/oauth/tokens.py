"""An access token stands for an agent, never for the owner who allowed it."""

from datetime import datetime

from django.db.models import F, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import get_random_string

from api.oauth.addresses import is_our_resource
from api.oauth.models import Connection
from office.agents import token_digest
from office.models import Agent
from office.prepared import Prepared

# The guard knows this shape.
PREFIX = "clsr_oauth_"
SCOPE = "agent"


def new_token(request: object) -> str:
    return PREFIX + get_random_string(40)


def agent_for_access_token(token: str, request: HttpRequest) -> Agent | None:
    if not token.startswith(PREFIX):
        return None
    granted = _grant.first(token_digest(token))
    if granted is None:
        return None
    agent_id, expires, audience = granted
    # The toolkit would let a token with no audience in everywhere.
    if expires > timezone.now() and any(is_our_resource(resource, request) for resource in audience):
        return _agent.first(agent_id)
    return None


@Prepared
def _grant(digest: str) -> QuerySet[Connection, tuple[int, datetime, list[str]]]:
    return (
        Connection.objects.live()
        .filter(
            client__accesstoken__token_checksum=digest,
            client__accesstoken__user=F("owner"),
            client__accesstoken__scope=SCOPE,
        )
        .values_list("agent_id", "client__accesstoken__expires", "client__accesstoken__resource")
    )


@Prepared
def _agent(id: int) -> QuerySet[Agent]:
    return Agent.objects.filter(id=id)
