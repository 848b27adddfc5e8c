"""Where Classeur decides otherwise than the toolkit."""

# mypy: allow-untyped-calls
from typing import Any

from oauth2_provider.models import RefreshToken
from oauth2_provider.oauth2_validators import OAuth2Validator
from oauthlib.oauth2.rfc6749.errors import InvalidGrantError

from classeur.api.oauth.models import Connection
from classeur.api.oauth.tokens import SCOPE
from office.transactions import writing


class Validator(OAuth2Validator):
    def validate_scopes(
        self, client_id: str, scopes: Any, client: Any, request: Any, *args: Any, **kwargs: Any
    ) -> bool:
        """Clients ask for scopes of their own invention. Each gets the only one there is."""
        request.scopes = [SCOPE]
        return True

    def is_within_original_scope(
        self, request_scopes: Any, refresh_token: str, request: Any, *args: Any, **kwargs: Any
    ) -> bool:
        request.scopes = [SCOPE]
        return True

    def save_bearer_token(self, token: Any, request: Any, *args: Any, **kwargs: Any) -> None:
        with writing():
            is_connected = (
                Connection.objects.live().filter(client=request.client, owner=request.user).exists()
            )
            # Of two refreshes at once, the toolkit would give the second a pair of blank tokens.
            spent = getattr(request, "refresh_token_instance", None)
            is_unspent = not spent or RefreshToken.objects.filter(pk=spent.pk, revoked=None).exists()
            if not (is_connected and is_unspent):
                raise InvalidGrantError(request=request)
            super().save_bearer_token(token, request, *args, **kwargs)
