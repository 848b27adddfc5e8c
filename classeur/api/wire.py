"""JSON in and out of HTTP."""

import json
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from office.addresses import absolute_url
from office.jsontext import parse_json
from office.refusals import Refusal


def read_body(request: HttpRequest, limit: int) -> bytes:
    """Refuses on the declared length, before reading anything."""
    declared = request.META.get("CONTENT_LENGTH") or "0"
    check_size(int(declared) if declared.isdecimal() else 0, limit)
    return request.read(limit)


def check_size(size: int, limit: int) -> None:
    if size > limit:
        message = _("The request is over %(size)d MiB. Send less at a time.") % {"size": limit // 2**20}
        raise Refusal("too_large", message, limit=limit)


def json_object(body: bytes) -> dict[str, Any]:
    try:
        value = parse_json(body) if body.strip() else {}
    except ValueError:
        value = None
    if not isinstance(value, dict):
        message = _("Send the arguments as one JSON object in UTF-8, nested 64 levels at most.")
        raise Refusal("invalid_arguments", message, fields={})
    return value


def to_json(value: Any) -> bytes:
    # A refusal may name an argument that holds a lone surrogate; this writes it as a JSON escape.
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")


def json_response(value: Any, status: int = 200) -> HttpResponse:
    return HttpResponse(
        to_json(value), status=status, content_type="application/json", headers={"Cache-Control": "no-store"}
    )


def refusal_response(refusal: Refusal) -> HttpResponse:
    response = json_response(refusal.as_json(), refusal.status)
    if refusal.code == "unauthenticated":
        response["WWW-Authenticate"] = challenge(absolute_url(""))
    if refusal.code == "rate_limited":
        response["Retry-After"] = refusal.details["retry_after"]
    return response


def challenge(origin: str) -> str:
    """Tells a client that has only the address where to learn how to get a token (RFC 9728)."""
    return f'Bearer resource_metadata="{origin}/.well-known/oauth-protected-resource/mcp"'
