"""Where Classeur decides otherwise than the toolkit."""

# mypy: allow-untyped-calls
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from oauth2_provider.models import AccessToken, RefreshToken
from oauth2_provider.oauth2_validators import OAuth2Validator
from oauth2_provider.settings import oauth2_settings
from oauthlib.oauth2.rfc6749.errors import InvalidGrantError

from api.oauth.models import Connection
from api.oauth.tokens import SCOPE
from office.agents import token_digest
from office.transactions import writing

GRACE = timedelta(seconds=30)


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

    def validate_refresh_token(
        self, refresh_token: str, client: Any, request: Any, *args: Any, **kwargs: Any
    ) -> bool:
        # Or a refresh that ended between the two checks would make this one look like a theft.
        with writing():
            again = _just_spent().filter(application=client, token_checksum=token_digest(refresh_token))
            if spent := again.first():
                request.user, request.refresh_token_instance = spent.user, spent
                return True
            return bool(super().validate_refresh_token(refresh_token, client, request, *args, **kwargs))

    def save_bearer_token(self, token: Any, request: Any, *args: Any, **kwargs: Any) -> None:
        with writing():
            if not Connection.objects.live().filter(client=request.client, owner=request.user).exists():
                raise InvalidGrantError(request=request)
            if offered := getattr(request, "refresh_token_instance", None):
                usable = RefreshToken.objects.filter(revoked=None) | _just_spent()
                if not usable.filter(pk=offered.pk).exists():
                    raise InvalidGrantError(request=request)
                # The toolkit would repeat its earlier answer, of which only hashes are left.
                AccessToken.objects.filter(source_refresh_token=offered).update(source_refresh_token=None)
            super().save_bearer_token(token, request, *args, **kwargs)


def _just_spent() -> QuerySet[RefreshToken]:
    """Refresh tokens that may serve again for a moment.

    When its access token runs out, a client refreshes once for each call that it has under way. To take
    that for a theft would send the owner back to the consent page several times a day. A token that is
    still young has no such excuse.
    """
    now = timezone.now()
    spent: QuerySet[RefreshToken] = RefreshToken.objects.filter(
        revoked__gt=now - GRACE,
        created__lt=now - timedelta(seconds=oauth2_settings.ACCESS_TOKEN_EXPIRE_SECONDS / 2),
        # Neither revoked by the client nor overtaken by a later refresh.
        refreshed_access_token__isnull=False,
    )
    return spent
