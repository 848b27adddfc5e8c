"""The toolkit's endpoints that anyone can reach: rate-limited, and narrowed to what MCP needs."""

import json
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST
from oauth2_provider.settings import oauth2_settings
from oauth2_provider.views.base import RevokeTokenView, TokenView
from oauth2_provider.views.dynamic_client_registration import DynamicClientRegistrationView

from api.http import json_object, json_response
from api.oauth.addresses import is_our_resource
from api.oauth.connections import clear_unused
from api.oauth.metadata import MetadataError, narrowed
from office.addresses import client_address
from office.refusals import Refusal
from office.throttle import throttle
from office.transactions import writing

View = Callable[..., HttpResponse]
REGISTRATIONS_AN_HOUR = 30
TOKEN_CALLS_AN_HOUR = 600
LARGEST_BODY = 16 * 1024


def open_to_anyone(*, calls_an_hour: int) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @csrf_exempt
        @require_POST
        @wraps(view)
        def limited(request: HttpRequest) -> HttpResponse:
            try:
                throttle(
                    f"oauth {view.__name__} {client_address(request)}", limit=calls_an_hour, seconds=3600
                )
            except Refusal as refusal:
                response = _error(refusal.code, "Too many requests. Try again later.", refusal.status)
                response["Retry-After"] = refusal.details["retry_after"]
                return response
            if len(request.body) > LARGEST_BODY:
                return _error("invalid_request", "The request is over 16 KiB.", 413)
            if any("\0" in value for value in request.POST.values()):
                return _error("invalid_request", "A parameter holds a NUL character.")
            # The toolkit writes outside our queue, where its wait would hold up other requests.
            with writing():
                pass
            return view(request)

        return limited

    return decorate


@open_to_anyone(calls_an_hour=REGISTRATIONS_AN_HOUR)
def register(request: HttpRequest) -> HttpResponse:
    try:
        asked = json_object(request.body)
        granted = narrowed(asked)
    except Refusal:
        return _error("invalid_client_metadata", "Send one JSON object.")
    except MetadataError as error:
        return _error(error.code, str(error))
    clear_unused()
    granted["token_endpoint_auth_method"] = asked.get("token_endpoint_auth_method") or "client_secret_basic"
    request._body = json.dumps(granted).encode()
    response = _toolkit(DynamicClientRegistrationView, request)
    registered = json.loads(response.content)
    if "client_secret" not in registered:
        return response
    # RFC 7591 requires the expiry, 0 for never. The toolkit names Basic whatever was asked.
    return json_response({**registered, **granted, "client_secret_expires_at": 0}, response.status_code)


@open_to_anyone(calls_an_hour=TOKEN_CALLS_AN_HOUR)
def token(request: HttpRequest) -> HttpResponse:
    if request.POST.get("grant_type") not in oauth2_settings.OAUTH2_GRANT_TYPES_SUPPORTED:
        return _error("unsupported_grant_type", "Post a form with authorization_code or refresh_token.")
    if all(is_our_resource(resource, request) for resource in request.POST.getlist("resource")):
        # The toolkit wants it spelt as at consent, trailing slash and all. Given none, it keeps that one.
        form = request.POST.copy()
        form.pop("resource", None)
        request.POST = form  # type: ignore[assignment]
    response = _toolkit(TokenView, request)
    if response.status_code == 200:
        clear_unused()
    return response


@open_to_anyone(calls_an_hour=TOKEN_CALLS_AN_HOUR)
def revoke(request: HttpRequest) -> HttpResponse:
    return _toolkit(RevokeTokenView, request)


def _toolkit(view: Any, request: HttpRequest) -> HttpResponse:
    response: HttpResponse = view.as_view()(request)
    response["Content-Type"] = "application/json"
    response["Cache-Control"] = "no-store"
    return response


def _error(code: str, description: str, status: int = 400) -> HttpResponse:
    """In English, since OAuth allows only ASCII here."""
    return json_response({"error": code, "error_description": description}, status)
