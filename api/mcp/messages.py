"""What a client posted, with a tool's arguments set apart from the envelope that the SDK reads."""

import json
from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest

from api.catalogue import OPERATIONS
from api.http import check_size, json_or_none, read_body
from office.catalogue.operation import REQUEST_LIMIT

LARGEST_REQUEST = max(operation.request_limit for operation in OPERATIONS.values())


@dataclass(frozen=True)
class Message:
    envelope: bytes
    size: int
    # None unless a tool is called.
    arguments: dict[str, Any] | None = None
    # The envelope of that call, parsed.
    call: dict[str, Any] | None = None


def read_message(request: HttpRequest) -> Message:
    """Arguments are parsed as REST parses them, so both doors refuse the same input with the same code.

    The SDK would call a lone surrogate or deep nesting a parse error, and copy a deploy several times.
    """
    body = read_body(request, LARGEST_REQUEST)
    match posted := json_or_none(body):
        case {"method": "tools/call", "id": _, "params": dict(params)}:
            arguments = params.pop("arguments", None)
            if arguments is None or isinstance(arguments, dict):
                return Message(json.dumps(posted).encode(), len(body), arguments or {}, posted)
    check_size(len(body), REQUEST_LIMIT)
    return Message(body, len(body))
