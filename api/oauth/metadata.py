"""What a client says of itself: posted to register, or published at the address that is its id."""

# mypy: allow-untyped-calls
from typing import Any
from urllib.parse import urlsplit

from django.urls import reverse
from oauth2_provider.cimd import CIMDError, SafeMetadataFetcher

from api.oauth.addresses import is_safe_redirect


class MetadataError(CIMDError):
    def __init__(self, description: str, code: str = "invalid_client_metadata") -> None:
        super().__init__(description)
        self.code = code


def narrowed(asked: dict[str, Any]) -> dict[str, Any]:
    """The part that we grant. Clients list other grants too, for which the toolkit would turn them away."""
    redirects, name = asked.get("redirect_uris"), asked.get("client_name") or ""
    if not (redirects and isinstance(redirects, list) and all(map(is_safe_redirect, redirects))):
        raise MetadataError(
            "Give redirect_uris in ASCII, with plain http only to loopback.", "invalid_redirect_uri"
        )
    if not (isinstance(name, str) and name.isprintable()):
        raise MetadataError("client_name must be one line of visible text.")
    grants = asked.get("grant_types") or ["authorization_code"]
    if not (isinstance(grants, list) and "authorization_code" in grants):
        raise MetadataError("grant_types must include authorization_code.")
    return {"client_name": name, "redirect_uris": redirects}


class DocumentFetcher(SafeMetadataFetcher):
    """The toolkit's fetch: public addresses only, no redirect, bounded in time and size."""

    def fetch(self, client_id: str) -> tuple[dict[str, Any], int]:
        # The consent page shows its host, which must not pass for another.
        if not is_safe_redirect(client_id):
            raise MetadataError("The client_id must be an address in ASCII.")
        document, max_age = super().fetch(client_id)
        granted = {**document, **narrowed(document), "grant_types": ["authorization_code"]}
        # ChatGPT would rather sign its requests, but can do without.
        methods = document.get("token_endpoint_auth_methods_supported")
        if isinstance(methods, list) and "none" in methods:
            granted["token_endpoint_auth_method"] = "none"
        return granted, max_age


class OnlyForConsent:
    """That page needs a signed-in owner, so no stranger can make the server fetch an address."""

    def has_permission(self, request: Any, client_id: str) -> bool:
        return bool(urlsplit(request.uri).path == reverse("oauth2_provider:authorize"))
