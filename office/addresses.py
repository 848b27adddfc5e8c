"""Where Classeur is, and where a request comes from."""

from django.conf import settings
from django.http import HttpRequest


def absolute_url(path: str) -> str:
    return f"{settings.CLASSEUR_URL}{path}"


def client_address(request: HttpRequest) -> str:
    """Behind the HTTPS proxy, the address that the proxy added; earlier ones are the client's own claims."""
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.SECURE_PROXY_SSL_HEADER else ""
    return forwarded.rpartition(",")[2].strip() or str(request.META.get("REMOTE_ADDR", ""))
