"""JSON in and out of HTTP."""

import json
from collections.abc import Mapping
from typing import Any

from django.http import HttpRequest, HttpResponse, UnreadablePostError
from django.utils.translation import gettext as _

from office.addresses import absolute_url
from office.jsontext import MOST_VALUES, TooManyValues, parse_json
from office.refusals import Refusal
from office.transactions import is_outage


def is_chunked(environ: Mapping[str, Any]) -> bool:
    return "chunked" in environ.get("HTTP_TRANSFER_ENCODING", "").lower()


def declared_length(request: HttpRequest) -> int:
    declared = request.META.get("CONTENT_LENGTH") or ""
    return int(declared) if declared.isdecimal() else 0


def read_body(request: HttpRequest, limit: int) -> bytes:
    """Refuses on the declared length before reading anything, and chunks as soon as they pass the limit."""
    check_size(declared_length(request), limit)
    try:
        body = (request.META["wsgi.input"] if is_chunked(request.META) else request).read(limit + 1)
    except UnreadablePostError as error:
        if is_outage(error):
            raise
        message = _("The request was cut short. Send it again.")
        raise Refusal("invalid_arguments", message, fields={}) from None
    check_size(len(body), limit)
    return body


def check_size(size: int, limit: int) -> None:
    if size > limit:
        message = _("The request is over %(size)d MiB. Send less at a time.") % {"size": limit // 2**20}
        raise Refusal("too_large", message, limit=limit)


def json_or_none(body: bytes) -> Any:
    try:
        return parse_json(body)
    except TooManyValues:
        message = _("The request holds too many values. Send less at a time.")
        raise Refusal("invalid_arguments", message, fields={}, limit=MOST_VALUES) from None
    except ValueError:
        return None


def json_object(body: bytes) -> dict[str, Any]:
    value = json_or_none(body) if body.strip() else {}
    if not isinstance(value, dict):
        message = _("Send the arguments as one JSON object in UTF-8, nested 64 levels at most.")
        raise Refusal("invalid_arguments", message, fields={})
    return value


def unavailable() -> Refusal:
    return Refusal("unavailable", _("Classeur can’t reach its data just now. Try again in a moment."))


def json_response(value: Any, status: int = 200) -> HttpResponse:
    # A refusal may name an argument that holds a lone surrogate; this writes it as a JSON escape.
    body = json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")
    return HttpResponse(body, "application/json", status, headers={"Cache-Control": "no-store"})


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
