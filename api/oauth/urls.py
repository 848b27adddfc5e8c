from csp.decorators import csp_replace
from django.contrib.auth.decorators import login_required
from django.urls import include, path, re_path
from django.views.decorators.cache import never_cache
from oauth2_provider.views.dynamic_client_registration import DynamicClientRegistrationManagementView
from oauth2_provider.views.metadata import OAuthProtectedResourceMetadataView, OAuthServerMetadataView

from api.oauth import endpoints
from api.oauth.consent import Consent
from office.admin.access import restricted

# Browsers hold every redirect after a form to `form-action`, and the client's own may lead anywhere.
consent = csp_replace({"form-action": None})(never_cache(login_required(restricted(Consent.as_view()))))
# No PUT: a client that the owner allowed can't change its name or where it redirects.
registration = DynamicClientRegistrationManagementView.as_view(http_method_names=["get", "delete"])

# The toolkit finds these by its own names.
named = [
    path(
        ".well-known/oauth-authorization-server",
        OAuthServerMetadataView.as_view(),
        name="oauth-server-metadata",
    ),
    re_path(
        r"^\.well-known/oauth-protected-resource(?:/mcp/?)?$",
        OAuthProtectedResourceMetadataView.as_view(),
    ),
    path("oauth/authorize", consent, name="authorize"),
    path("oauth/token", endpoints.token, name="token"),
    path("oauth/revoke", endpoints.revoke, name="revoke-token"),
    path("oauth/register", endpoints.register, name="dcr-register"),
    path("oauth/register/<slug:client_id>", registration, name="dcr-register-management"),
]

urlpatterns = [path("", include((named, "oauth2_provider")))]
