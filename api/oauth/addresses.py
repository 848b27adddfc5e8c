"""The addresses that a token is good for, and those to which a client may be sent back."""

import re
from typing import Any
from urllib.parse import urlsplit

from django.http import HttpRequest
from oauth2_provider.settings import oauth2_settings

LOOPBACK = ("127.0.0.1", "::1", "localhost")
# A domain name in reverse, which RFC 8252 has a native app take as its own scheme.
PRIVATE_SCHEME = re.compile(r"(?<!\S)([a-z][a-z\d-]*(?:\.[a-z\d-]+)+):/")


def issuer(request: HttpRequest) -> str:
    return str(oauth2_settings.oauth2_authorization_server_issuer(request))


def is_our_resource(resource: str, request: HttpRequest) -> bool:
    """REST and MCP are two doors to one resource, which clients name with or without its path."""
    return resource.lower().rstrip("/").removesuffix("/mcp") == issuer(request).lower()


def is_safe_redirect(uri: object) -> bool:
    """In ASCII, so that no host can pass for another on the consent page, and in clear only to loopback."""
    if not (isinstance(uri, str) and uri.isascii() and uri.isprintable()) or set(uri) & set(" \\"):
        return False
    try:
        address = urlsplit(uri)
        return address.port != 0 and "@" not in address.netloc and (address.scheme != "http" or is_local(uri))
    except ValueError:
        return False


def redirect_schemes(client: Any) -> list[str]:
    private = PRIVATE_SCHEME.findall(client.redirect_uris.lower())
    return [*oauth2_settings.ALLOWED_REDIRECT_URI_SCHEMES, *private]


def is_local(uri: str) -> bool:
    """Whether it leads to a program on the device that opens it."""
    address = urlsplit(uri)
    return address.scheme not in ("http", "https") or address.hostname in LOOPBACK
