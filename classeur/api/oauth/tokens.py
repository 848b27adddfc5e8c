"""An access token stands for an agent, never for the owner who allowed it."""

from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import get_random_string

from classeur.api.oauth.addresses import is_our_resource
from classeur.api.oauth.models import Connection
from office.agents import token_digest
from office.models import Agent

# The guard knows this shape.
PREFIX = "clsr_oauth_"
SCOPE = "agent"


def new_token(request: object) -> str:
    return PREFIX + get_random_string(40)


def agent_for_access_token(token: str, request: HttpRequest) -> Agent | None:
    if not token.startswith(PREFIX):
        return None
    connection = (
        Connection.objects.live()
        .filter(
            client__accesstoken__token_checksum=token_digest(token),
            client__accesstoken__user=F("owner"),
            client__accesstoken__scope=SCOPE,
            client__accesstoken__expires__gt=timezone.now(),
        )
        .annotate(audience=F("client__accesstoken__resource"))
        .select_related("agent")
        .first()
    )
    if connection is None:
        return None
    audience: list[str] = connection.audience  # type: ignore[attr-defined]
    # The toolkit would let a token with no audience in everywhere.
    return connection.agent if any(is_our_resource(resource, request) for resource in audience) else None
